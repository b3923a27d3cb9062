import type { DriftRecord } from '../../src-main/journal/entries';
import { counted } from '../../src-main/shared/counted';
import type { DriftRow } from '../drift/rows';

export interface Health {
  level: 'ok' | 'warn' | 'error';
  label: string;
}

/** A repair counts until the dashboard has shown it. A problem counts until it is resolved. */
export function healthOf(rows: DriftRow[], seenUpTo: number, problems: number): Health {
  const unseen = (outcome: DriftRecord['outcome']): number =>
    rows.filter(({ record, revision }) => record.outcome === outcome && revision > seenUpTo).length;
  if (unseen('gave-up') > 0)
    return { level: 'error', label: `${counted(unseen('gave-up'), 'repair')} failed` };
  if (problems > 0) return { level: 'error', label: counted(problems, 'problem') };
  if (unseen('pending') > 0) return { level: 'warn', label: 'Repairing' };
  if (unseen('repaired') > 0) return { level: 'warn', label: `${unseen('repaired')} repaired` };
  return { level: 'ok', label: 'Healthy' };
}
