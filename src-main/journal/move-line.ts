// A move as a line of the log, and back.
import { z } from 'zod';
import type { LogEvent } from '../model/effects';
import { CAUSES, type Move } from '../model/moves';
import { Rect, Time } from './drift-line';

export const MOVE_TYPE = 'windows.moved';

export function moveEvent({ at, conn_id, ...rest }: Move): LogEvent {
  return { type: MOVE_TYPE, ...rest };
}

const Place = z.object({
  bounds: Rect,
  fills: z.enum(['maximised', 'fullscreen']).optional(),
  desktop: z.int().nonnegative().optional(),
});

const Monitor = z.object({
  id: z.string(),
  label: z.string(),
  internal: z.boolean(),
  primary: z.boolean(),
  scale: z.number(),
  bounds: Rect,
  workArea: Rect,
});

const MoveLine = z.object({
  id: z.string(),
  at: Time,
  conn_id: z.string(),
  cause: z.enum(CAUSES),
  detail: z.string().optional(),
  windows: z.array(
    z.object({
      window: z.string(),
      task: z.string().optional(),
      foreign: z.literal(true).optional(),
      from: Place.nullable(),
      to: Place.nullable(),
      drift: z.string().optional(),
    }),
  ),
  monitors: z.array(Monitor),
  monitorsBefore: z.array(Monitor).optional(),
});

/** Null for any other line, and for one that is damaged or has a cause unknown to this release. */
export function parseMoveLine(line: unknown): Move | null {
  return MoveLine.safeParse(line).data ?? null;
}
