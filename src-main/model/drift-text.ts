// Descriptions of drift, shared by the dashboard and the CLI.
import type { Drift, DriftKind } from './drift';
import { sameRect, type Rect } from './geometry';

export const OUTCOMES = ['adopted', 'pending', 'repaired', 'gave-up'] as const satisfies Drift['outcome'][];

export const OUTCOME_LABELS: Record<Drift['outcome'], string> = {
  adopted: 'accepted',
  pending: 'repairing',
  repaired: 'repaired',
  'gave-up': 'not repaired',
};

export const LABELS: Record<DriftKind, string> = {
  HiddenSinceOpen: 'Did not appear',
  HwndWithoutBrowser: 'Lost its content',
  MonitorChanged: 'Monitors changed',
  BoundsDiverged: 'Moved or resized',
  OffMonitor: 'Out of reach',
  Unmapped: 'Hidden',
  OrphanDestroy: 'Destroyed',
  FocusDiverged: 'Focus moved',
  PoolStale: 'Spare window failed',
};

export function describeRect({ x, y, width, height }: Rect): string {
  return `${width}×${height} at ${x}, ${y}`;
}

function changeOf(from: Rect | undefined, to: Rect | undefined): string {
  if (!from || !to || sameRect(from, to)) return 'moved';
  const moved = from.x !== to.x || from.y !== to.y;
  if (!moved) return `resized to ${to.width}×${to.height}`;
  const resized = from.width !== to.width || from.height !== to.height;
  return `moved to ${to.x}, ${to.y}${resized ? ' and resized' : ''}`;
}

/** `subject` is what to call the window, with a capital. */
export function describeDrift(
  { kind, window, expected, observed }: Drift,
  subject = `Window ${window}`,
): string {
  switch (kind) {
    case 'HiddenSinceOpen':
      return `${subject} was opened but did not appear (${observed.state})`;
    case 'HwndWithoutBrowser':
      return window
        ? `${subject} lost its content (${observed.state})`
        : 'A stray native window had no content';
    case 'MonitorChanged':
      return `${subject} was caught in a change of monitors`;
    case 'BoundsDiverged': {
      const by = observed.state.includes('window manager') ? 'by the window manager' : 'from outside';
      const pinned = expected.state === 'pinned' ? ' while pinned' : '';
      return `${subject} was ${changeOf(expected.bounds, observed.bounds)} ${by}${pinned}`;
    }
    case 'OffMonitor':
      return `${subject} had its title bar out of reach`;
    case 'Unmapped':
      return `${subject} was ${observed.state === 'frozen' ? 'frozen by the compositor' : 'hidden from outside'}`;
    case 'OrphanDestroy':
      return `${subject} was destroyed from outside`;
    case 'FocusDiverged':
      return `The model had ${expected.state}, but the system had ${observed.state}`;
    case 'PoolStale':
      return `${window ? `${subject} came from a stale pool window` : 'A pool window went stale'} (${observed.state})`;
  }
}

export function sentenceOf(drift: Drift, subject?: string): string {
  const unchecked = drift.outcome === 'pending' ? ', and has not yet confirmed that it worked' : '';
  return `${describeDrift(drift, subject)}; Mullion ${drift.action}${unchecked}.`;
}
