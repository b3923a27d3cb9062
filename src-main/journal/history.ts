// Reads earlier runs from the log: on demand, never at start-up.
import type { Move } from '../model/moves';
import { MAX_RECORDS } from './drift-index';
import { DRIFT_TAG, parseDriftLine } from './drift-line';
import type { DriftRecord } from './entries';
import { parseLine, readLog, type LogLine } from './log-reader';
import { MAX_MOVES } from './move-history';
import { MOVE_TYPE, parseMoveLine } from './move-line';

/** The drift records of every run but `run`, each in its last form. An unreadable log has none. */
export async function earlierDrifts(file: string, run: string): Promise<DriftRecord[]> {
  const records = new Map<string, DriftRecord>();
  await scan(file, (text) => {
    const record = text.includes(DRIFT_TAG) ? parseDriftLine(parseLine(text)) : null;
    if (record && record.conn_id !== run) records.set(`${record.conn_id} ${record.id}`, record);
  });
  return [...records.values()].slice(-MAX_RECORDS);
}

/** The latest moves of every run but `run`, oldest first. */
export async function earlierMoves(file: string, run: string): Promise<Move[]> {
  const lines: string[] = [];
  await scan(file, (text) => {
    if (text.includes(MOVE_TYPE) && !text.includes(`"conn_id":"${run}"`)) lines.push(text);
  });
  return lines.slice(-MAX_MOVES).flatMap((text) => parseMoveLine(parseLine(text)) ?? []);
}

const TIME_PREFIX = '{"at":"';

/** The lines logged between two ISO times. */
export async function linesBetween(file: string, from: string, to: string): Promise<LogLine[]> {
  const lines: LogLine[] = [];
  await scan(file, (text) => {
    // Every line starts with its time, so nearly all are skipped without parsing.
    const at = text.slice(TIME_PREFIX.length, TIME_PREFIX.length + from.length);
    const line = at >= from && at <= to ? parseLine(text) : null;
    if (line) lines.push(line);
  });
  return lines;
}

async function scan(file: string, visit: (text: string) => void): Promise<void> {
  try {
    for await (const lines of readLog(file)) lines.forEach(visit);
  } catch {
    // The writer reports a broken log, and this run's records are still worth showing.
  }
}
