// What earlier runs left in the log. It is read when somebody asks, never at start-up.
import { MAX_RECORDS } from './drift-index';
import { DRIFT_TAG, recordIn } from './drift-line';
import type { DriftRecord } from './entries';
import { parseLine, readLog, type LogLine } from './log-reader';

/** The drift records of every run but `run`, each in its last form. An unreadable log has none. */
export async function earlierDrifts(file: string, run: string): Promise<DriftRecord[]> {
  const records = new Map<string, DriftRecord>();
  await scan(file, (text) => {
    const record = text.includes(DRIFT_TAG) ? recordIn(parseLine(text)) : null;
    if (record && record.conn_id !== run) records.set(`${record.conn_id} ${record.id}`, record);
  });
  return [...records.values()].slice(-MAX_RECORDS);
}

const TIME_OPENER = '{"at":"';

/** The lines logged between two ISO times. */
export async function linesBetween(file: string, from: string, to: string): Promise<LogLine[]> {
  const lines: LogLine[] = [];
  await scan(file, (text) => {
    // Every line opens with its time, so nearly all are passed over unparsed.
    const at = text.slice(TIME_OPENER.length, TIME_OPENER.length + from.length);
    const line = at >= from && at <= to ? parseLine(text) : null;
    if (line) lines.push(line);
  });
  return lines;
}

async function scan(file: string, visit: (text: string) => void): Promise<void> {
  try {
    for await (const lines of readLog(file)) lines.forEach(visit);
  } catch {
    // The writer reports a log that is out of order, and this run's records are still worth showing.
  }
}
