import type { DriftRecord } from '../../src-main/journal/entries';
import { counted } from '../../src-main/shared/counted';

export interface Health {
  level: 'ok' | 'warn' | 'error';
  label: string;
}

/** A repair counts until the dashboard has shown it. A problem counts until it is resolved. */
export function healthOf(records: DriftRecord[], seenUpTo: string, problems: number): Health {
  const unseen = (outcome: DriftRecord['outcome']): number =>
    records.filter((record) => record.outcome === outcome && record.lastAt > seenUpTo).length;
  if (unseen('gave-up') > 0)
    return { level: 'error', label: `${counted(unseen('gave-up'), 'repair')} failed` };
  if (problems > 0) return { level: 'error', label: counted(problems, 'problem') };
  if (unseen('pending') > 0) return { level: 'warn', label: 'Repairing' };
  if (unseen('repaired') > 0) return { level: 'warn', label: `${unseen('repaired')} repaired` };
  return { level: 'ok', label: 'Healthy' };
}
