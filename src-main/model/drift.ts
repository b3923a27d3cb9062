import type { Rect } from './geometry';

export const DRIFT_KINDS = [
  'HiddenSinceOpen',
  'HwndWithoutBrowser',
  'MonitorChanged',
  'BoundsDiverged',
  'OffMonitor',
  'Unmapped',
  'OrphanDestroy',
  'FocusDiverged',
  'PoolStale',
] as const;
export type DriftKind = (typeof DRIFT_KINDS)[number];

export const SEVERITIES = ['info', 'warn', 'error'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** One side of a difference: a few words, and a rectangle where there is one to draw. */
export interface Evidence {
  state: string;
  bounds?: Rect;
}

/** A difference between the model and the operating system. A repeat keeps the id and raises the count. */
export interface Drift {
  id: string;
  kind: DriftKind;
  severity: Severity;
  /** Null for a spare or a stray. */
  window: string | null;
  nativeId: number | null;
  expected: Evidence;
  observed: Evidence;
  action: string;
  outcome: 'adopted' | 'pending' | 'repaired' | 'gave-up';
  count: number;
}

/** A recent drift, and how much of its repair budget is used. */
export interface Incident {
  drift: Drift;
  lastSeenAt: number;
  attempts: number;
  lastAttemptAt: number;
  /** How often the budget has run out. */
  exhaustedCount: number;
}
