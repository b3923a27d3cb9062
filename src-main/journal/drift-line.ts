// A drift record as a line of the log, and back.
import { z } from 'zod';
import { DRIFT_KINDS, SEVERITIES } from '../model/drift';
import type { LogEvent } from '../model/effects';
import type { DriftRecord } from './entries';

/** On every drift line and no other, for grep. */
export const DRIFT_TAG = 'WRR-DRIFT';

export function driftEvent({ at, lastAt, conn_id, kind, window, nativeId, ...rest }: DriftRecord): LogEvent {
  return { type: 'drift', tag: DRIFT_TAG, kind, label: window, hwnd: nativeId, window, ...rest, firstAt: at };
}

export const Rect = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const Evidence = z.object({ state: z.string(), bounds: Rect.optional() });
export const Time = z.string().refine((text) => !Number.isNaN(Date.parse(text)));

const DriftLine = z.object({
  at: Time,
  firstAt: Time,
  kind: z.enum(DRIFT_KINDS),
  severity: z.enum(SEVERITIES),
  label: z.string().nullable(),
  hwnd: z.number().nullable(),
  expected: Evidence,
  observed: Evidence,
  action: z.string(),
  outcome: z.enum(['adopted', 'pending', 'repaired', 'gave-up']),
  count: z.number(),
  id: z.string(),
  conn_id: z.string(),
  monitors: z.array(Rect),
});

/** Null for any other line, and for one that is damaged or from a release with kinds unknown to this one. */
export function parseDriftLine(line: unknown): DriftRecord | null {
  const parsed = DriftLine.safeParse(line);
  if (!parsed.success) return null;
  const { at, firstAt, label, hwnd, ...rest } = parsed.data;
  return { at: firstAt, window: label, nativeId: hwnd, ...rest, lastAt: at };
}
