// A live terminal can be in only one window, and takes a frame or two to be drawn in the next. So while a tab is dragged
// within its strip, the next spare holds a still of it, already rasterised. A tear-off then has only to map that window.
import { nextSpare } from '../../src-main/model/actions/frames';
import { stripGeometryOf, tabRect } from '../../src-main/model/chrome';
import type { SharedState } from '../../src-main/model/queries';
import type { FrameId, TabId } from '../../src-main/model/state';
import { viewOf } from '../host/children';
import { sharedState, useSharedState } from '../host/shared-state';
import { tellMain } from '../host/port';

/** How far behind a busy terminal the still may fall. */
const REFRESH_MS = 120;

let still: HTMLElement | undefined;
let holder: FrameId | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** A window's only tab moves its window, and needs no spare. */
function mayTearOff({ drag, tabs, knowsPositions }: SharedState): boolean {
  return knowsPositions && drag !== null && drag.carrier === null && tabs[drag.tab]?.kind === 'terminal';
}

/** The live content replaces the still in the same task, so no frame shows neither. */
export function drawDragPreviews(): void {
  useSharedState.subscribe((now) => {
    if (mayTearOff(now)) {
      timer ??= setTimeout(refresh, 0, '');
    } else if (timer) {
      clearTimeout(timer);
      still?.remove();
      if (holder && now.frames[holder]?.window === null)
        tellMain({ type: 'backdrop', frame: holder, from: null });
      still = holder = timer = undefined;
    }
  });
}

function refresh(drawn: string): void {
  const { drag } = sharedState();
  const source = drag && viewOf(drag.origin.frame)?.document.querySelector<HTMLElement>('.shell');
  holder = nextSpare(sharedState())?.id;
  const spare = viewOf(holder ?? '');
  const content = (spare && source?.querySelector('main')?.innerHTML) ?? '';
  timer = setTimeout(refresh, REFRESH_MS, content);
  if (!drag || !source || !holder || !spare) return;
  // Not the first time, since a tab that was only just pressed may not be on screen yet.
  if (drawn) tellMain({ type: 'backdrop', frame: holder, from: drag.origin.frame });
  if (content === drawn) return;
  still?.remove();
  still = asOnlyTab(source.cloneNode(true) as HTMLElement, drag.tab, source.clientWidth);
  spare.document.body.prepend(still);
}

function asOnlyTab(shell: HTMLElement, tab: TabId, windowWidth: number): HTMLElement {
  const { x, width } = tabRect(stripGeometryOf({ tabs: [tab], firstShown: 0 }, windowWidth), 0);
  for (const other of shell.querySelectorAll(`.tab:not([data-tab="${tab}"]), .strip-overflow, .dock`))
    other.remove();
  shell.querySelector<HTMLElement>('.tab')?.style.setProperty('left', `${x}px`);
  shell.querySelector<HTMLElement>('.tab')?.style.setProperty('width', `${width}px`);
  shell.querySelector<HTMLElement>('.tab-list')?.style.setProperty('width', `${x + width}px`);
  shell.dataset.focused = 'false';
  shell.inert = true;
  return shell;
}
