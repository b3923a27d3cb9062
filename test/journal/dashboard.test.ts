import { expect, test } from 'vitest';
import type { DriftRecord } from '../../src-main/journal/entries';
import { healthOf } from '../../src-renderer/dock/health';
import { COLUMNS, marksOf, timeSpanOf } from '../../src-renderer/drift/marks';
import { NO_FILTERS, filterRows, rowOf, withChanges } from '../../src-renderer/drift/rows';

function record(second: number, more: Partial<DriftRecord> = {}): DriftRecord {
  const at = new Date(second * 1000).toISOString();
  const facts = {
    expected: { state: 'on screen' },
    observed: { state: 'hidden' },
    action: 'showed it',
    count: 1,
  };
  return {
    id: `d${second}`,
    at,
    lastAt: at,
    conn_id: 'run',
    kind: 'Unmapped',
    severity: 'warn',
    window: 'w-a',
    nativeId: 1,
    outcome: 'repaired',
    monitors: [],
    ...facts,
    ...more,
  };
}

test('a repeat changes its row in place, and a new record comes first', () => {
  const rows = withChanges(withChanges([], [record(1), record(2)]), [record(3), record(1, { count: 5 })]);
  expect(rows.map(({ record: { id, count } }) => `${id} ${count}`)).toEqual(['d3 1', 'd2 1', 'd1 5']);
});

test('each count says what choosing it would show', () => {
  const rows = withChanges(
    [],
    [
      record(1),
      record(2, { severity: 'error' }),
      record(3, { kind: 'OffMonitor' }),
      record(4, { window: 'w-b' }),
    ],
  );
  const filtered = filterRows(
    rows,
    { ...NO_FILTERS, search: ' LOGIN ', kinds: ['Unmapped'], severities: ['warn'] },
    { 'w-a': 'fix-Login' },
  );
  expect(filtered).toMatchObject({
    rows: [{ record: { id: 'd1' } }],
    kinds: { Unmapped: 1, OffMonitor: 1 },
    severities: { info: 0, warn: 1, error: 1 },
  });
});

test('the timeline draws a bounded number of marks, and loses no record or error', () => {
  const rows = withChanges(
    [],
    Array.from({ length: 5000 }, (_, second) => record(second, second === 77 ? { severity: 'error' } : {})),
  );
  const marks = marksOf(rows, timeSpanOf(rows, 0));
  expect(marks.length).toBeLessThanOrEqual(COLUMNS);
  expect(marks.reduce((sum, { count }) => sum + count, 0)).toBe(5000);
  expect(marks.filter(({ severity }) => severity === 'error')).toHaveLength(1);
});

test('the health light shows the worst unseen outcome, and a problem until it is gone', () => {
  // The clock is set back between them.
  const rows = [record(3, { outcome: 'gave-up' }), record(2), record(1, { outcome: 'adopted' })].map(rowOf);
  const label = (seenUpTo: number, problems = 0) => healthOf(rows, seenUpTo, problems).label;
  expect([0, rows[0].revision, rows[1].revision].map((seen) => label(seen))).toEqual([
    '1 repair failed',
    '1 repaired',
    'Healthy',
  ]);
  expect(label(rows[2].revision, 2)).toBe('2 problems');
});
