// Moves in plain words, shared by the dashboard and the CLI.
import { counted } from '../shared/counted';
import { inReadingOrder } from './arrange';
import { describeRect } from './drift-text';
import { sameRect } from './geometry';
import { monitorOf } from './monitors';
import { samePlace, type Cause, type Move, type Place, type WindowMove } from './moves';
import type { Monitor } from './state';

const CAUSE_TEXTS: Record<Cause, string> = {
  started: 'Mullion started',
  opened: 'A window opened',
  closed: 'A window closed',
  attached: "Another program's window was attached",
  detached: "Another program's window closed, or was detached",
  monitors: 'The monitors changed',
  arranged: 'Arranged',
  spread: 'Spread out',
  retiled: 'The tiling was kept',
  layout: 'A layout was applied',
  sent: 'Sent',
  command: 'Placed by a command or on the map',
  tabs: 'Tabs or panes were moved',
  undo: 'An arrangement was undone',
  'put-back': 'Put back',
  outside: 'Moved by you or another program',
  'window-manager': 'Placed by the window manager or its own program',
  renderer: 'The renderer died',
  repair: 'Repaired',
};

/** By cause and detail. */
const DETAILED_TEXTS: Partial<Record<string, string>> = {
  'arranged grid': 'Arranged in a grid',
  'arranged columns': 'Arranged in columns',
  'arranged main-stack': 'Arranged as main and stack',
  'sent left': 'Sent to the left half',
  'sent right': 'Sent to the right half',
  'sent top': 'Sent to the top half',
  'sent bottom': 'Sent to the bottom half',
  'sent next-monitor': 'Sent to the next monitor',
  'sent previous-monitor': 'Sent to the previous monitor',
  'repair moved': 'Moved while pinned, or as the monitors changed',
  'repair out-of-reach': 'A title bar was out of reach',
  'repair hidden': 'Hidden by another program',
  'repair destroyed': 'Destroyed by another program',
  'repair not-shown': 'A window did not appear',
  'repair empty': 'A window lost its content',
  'repair spare': 'A spare window failed',
};

/** The numbers of the monitors that `others` lacks. A name alone may be shared, or empty. */
function numbersMissingFrom(others: Monitor[], monitors: Monitor[]): number[] {
  const unmatched = inReadingOrder(monitors).map((monitor, index) => ({ monitor, number: index + 1 }));
  const tests: ((a: Monitor, b: Monitor) => boolean)[] = [
    (a, b) => a.id === b.id,
    (a, b) => a.label === b.label,
  ];
  let left = others;
  for (const isSame of tests) {
    left = left.filter((other) => {
      const index = unmatched.findIndex(({ monitor }) => isSame(monitor, other));
      if (index >= 0) unmatched.splice(index, 1);
      return index < 0;
    });
  }
  return unmatched.map(({ number }) => number);
}

function describeMonitorChange({ monitorsBefore: before, monitors: after, windows }: Move): string {
  // An attached window that was out of view follows its monitors only when it is next seen.
  if (!before && windows.some(({ from, to }) => !samePlace(from, to))) return 'The monitors had changed';
  if (!before) return 'The monitors changed and changed back';
  const clause = (numbers: number[], what: string): string[] => {
    const list = new Intl.ListFormat('en').format(numbers.map(String));
    return numbers.length === 0
      ? []
      : [numbers.length > 1 ? `monitors ${list} were ${what}` : `monitor ${list} was ${what}`];
  };
  const text = [
    ...clause(numbersMissingFrom(after, before), 'unplugged'),
    ...clause(numbersMissingFrom(before, after), 'plugged in'),
  ].join(', and ');
  if (text) return `M${text.slice(1)}`;
  const kept = (test: (a: Monitor, b: Monitor) => boolean): boolean =>
    after.every((monitor) => before.some((old) => test(old, monitor)));
  if (
    !kept(
      (a, b) =>
        a.scale === b.scale && a.bounds.width === b.bounds.width && a.bounds.height === b.bounds.height,
    )
  )
    return "A monitor's resolution or scale changed";
  if (!kept((a, b) => sameRect(a.bounds, b.bounds))) return 'The monitors were rearranged';
  return kept((a, b) => sameRect(a.workArea, b.workArea))
    ? CAUSE_TEXTS.monitors
    : 'A panel changed a work area';
}

export function describeCause(move: Move): string {
  if (move.cause === 'monitors') return describeMonitorChange(move);
  return DETAILED_TEXTS[`${move.cause} ${move.detail}`] ?? CAUSE_TEXTS[move.cause];
}

const VERBS = ['moved', 'restored', 'opened', 'attached', 'closed', 'detached'] as const;

function verbOf({ from, to, foreign }: WindowMove): (typeof VERBS)[number] {
  if (!from) return foreign ? 'attached' : 'opened';
  if (!to) return foreign ? 'detached' : 'closed';
  return samePlace(from, to) ? 'restored' : 'moved';
}

/** "Monitor 2 was unplugged: 3 windows moved". */
export function describeMove(move: Move): string {
  const counts = VERBS.flatMap((verb) => {
    const count = move.windows.filter((each) => verbOf(each) === verb).length;
    const isSaid = verb === move.cause && count === 1;
    return count === 0 || isSaid ? [] : [`${counted(count, 'window')} ${verb}`];
  });
  return counts.length > 0 ? `${describeCause(move)}: ${counts.join(', ')}` : describeCause(move);
}

function describePlace({ bounds, fills, desktop }: Place, monitors: Monitor[], withDesktop: boolean): string {
  const number = inReadingOrder(monitors).indexOf(monitorOf(monitors, bounds)) + 1;
  const shape = fills === 'fullscreen' ? 'full screen' : (fills ?? describeRect(bounds));
  const desktopText = withDesktop && desktop !== undefined ? `, desktop ${desktop + 1}` : '';
  return `${shape}${number > 0 ? ` on monitor ${number}` : ''}${desktopText}`;
}

export function describeWindowMove({ monitors, monitorsBefore = monitors }: Move, move: WindowMove): string {
  const { from, to } = move;
  const withDesktop = from?.desktop !== undefined && to !== null && from.desktop !== to.desktop;
  const was = from && describePlace(from, monitorsBefore, withDesktop);
  const is = to && describePlace(to, monitors, withDesktop);
  return {
    moved: `From ${was} to ${is}`,
    restored: `Restored to ${is}`,
    opened: `Opened ${is}`,
    attached: `Attached ${is}`,
    closed: `Closed; it was ${was}`,
    detached: `Closed or detached; it was ${was}`,
  }[verbOf(move)];
}
