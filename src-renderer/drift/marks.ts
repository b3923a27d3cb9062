// The timeline's marks. However many records there are, it draws at most one mark for each lane and column.
import { DRIFT_KINDS, SEVERITIES, type Severity } from '../../src-main/model/drift';
import { clamp } from '../../src-main/model/geometry';
import type { DriftRow, TimeSpan } from './rows';

export const COLUMNS = 90;
const SHORTEST_SPAN_MS = 20_000;

export interface TimelineMark {
  lane: number;
  column: number;
  /** The worst among its records. */
  severity: Severity;
  count: number;
}

/** From the oldest row to the newest, with a margin, and never so short that two events look far apart. */
export function timeSpanOf(rows: DriftRow[], now: number): TimeSpan {
  const [oldest, newest] = [rows.at(-1)?.time ?? now, rows[0]?.time ?? now];
  const length = Math.max(SHORTEST_SPAN_MS, newest - oldest);
  return { from: newest - length * 1.03, to: newest + length * 0.03 };
}

export function fractionOf(time: number, { from, to }: TimeSpan): number {
  return (time - from) / (to - from);
}

export function cellOf({ time, record }: DriftRow, span: TimeSpan): Pick<TimelineMark, 'lane' | 'column'> {
  return {
    lane: DRIFT_KINDS.indexOf(record.kind),
    column: clamp(Math.floor(fractionOf(time, span) * COLUMNS), 0, COLUMNS - 1),
  };
}

export function marksOf(rows: DriftRow[], span: TimeSpan): TimelineMark[] {
  const marks = new Map<number, TimelineMark>();
  for (const row of rows) {
    const { lane, column } = cellOf(row, span);
    const { severity, count } = row.record;
    const mark = marks.get(lane * COLUMNS + column);
    if (!mark) marks.set(lane * COLUMNS + column, { lane, column, severity, count });
    else {
      mark.count += count;
      if (SEVERITIES.indexOf(severity) > SEVERITIES.indexOf(mark.severity)) mark.severity = severity;
    }
  }
  return [...marks.values()];
}

/** The row nearest to a click in that lane, if it is within a few columns. */
export function rowNear(
  rows: DriftRow[],
  span: TimeSpan,
  lane: number,
  fraction: number,
): DriftRow | undefined {
  const distance = (row: DriftRow): number => Math.abs(fractionOf(row.time, span) - fraction);
  return rows
    .filter((row) => row.record.kind === DRIFT_KINDS[lane] && distance(row) < 3 / COLUMNS)
    .reduce<DriftRow | undefined>(
      (best, row) => (best && distance(best) <= distance(row) ? best : row),
      undefined,
    );
}
