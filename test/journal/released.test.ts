import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportOf, readExport } from '../../src-main/journal/export';
import { replay } from '../../src-main/journal/replay';
import { recordScenario } from './scenario';

const FIXTURE = join(import.meta.dirname, '../fixtures/drift-export-0.1.0.json');

/** Every key at any depth, except ids and other keys that are data. */
function keysIn(json: string) {
  const keys = new Set<string>();
  JSON.parse(json, (key, value) => (keys.add(key), value));
  return [...keys].filter((key) => /^[a-z]+$/i.test(key)).sort();
}

test('an export that 0.1.0 wrote replays to the same drifts', () => {
  expect(replay(readExport(FIXTURE))).toMatchObject({
    same: true,
    differences: [],
    drifts: [{ kind: 'BoundsDiverged' }, { kind: 'Unmapped', count: 2 }, { kind: 'FocusDiverged' }],
  });
});

test('an export has the keys that 0.1.0 wrote, and only adds to them', () => {
  const added = [
    ...['foreign', 'attached', 'focused', 'offers', 'order'],
    'awaitsReport',
    'changedAt',
    'conversation',
    'desktop',
    'lastUse',
    'programStatus',
    'reservationWait',
    'session',
    'turns',
  ];
  const released = keysIn(readFileSync(FIXTURE, 'utf8'));
  expect(keysIn(JSON.stringify(exportOf(recordScenario())))).toEqual([...released, ...added].sort());
});
