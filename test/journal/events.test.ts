import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Ring } from '../../src-main/journal/ring';
import { collect, drifted, freshHome, never } from './support';

function push(ring: Ring, count: number) {
  for (let n = 0; n < count; n++) ring.push({ at: '', cursor: ring.newest + 1, conn_id: '', type: 'tick' });
}

test('however a reader lags, every cursor is either delivered or counted in a gap', async () => {
  const bursts = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 });
  const property = fc.asyncProperty(fc.nat(50), bursts, async (base, sizes) => {
    const ring = new Ring(base, 8);
    const reader = ring.read({ follow: true, signal: never });
    let cursor = base;
    const readOne = async () => {
      const { value } = await reader.next();
      cursor += value.type === 'gap' ? value.count : 1;
      expect(value.cursor).toBe(cursor);
    };
    for (const size of sizes) {
      push(ring, size);
      await readOne();
    }
    while (cursor < ring.newest) await readOne();
    expect(ring.entries()).toHaveLength(Math.min(8, ring.newest - base));
  });
  await fc.assert(property, { seed: 3 });
});

test('a waiting reader wakes for an event, and ends when it is aborted', async () => {
  const ring = new Ring(0);
  const leave = new AbortController();
  const reader = ring.read({ follow: true, signal: leave.signal });
  const first = reader.next();
  push(ring, 1);
  expect((await first).value).toMatchObject({ cursor: 1 });
  const second = reader.next();
  leave.abort();
  expect((await second).done).toBe(true);
});

test('a cursor from the future is refused', () => {
  expect(() => new Ring(4).read({ since: 5, follow: false, signal: never })).toThrow(
    /past the newest event, 4/,
  );
});

test.each(['launcher-events.log', 'events.cursor'])(
  'cursors keep rising after a restart without %s',
  async (lost) => {
    const { open, home } = freshHome();
    const first = open();
    for (let n = 0; n < 3; n++) first.note({ type: 'before' });
    first.close();
    rmSync(join(home, lost));
    const second = open();
    second.note({ type: 'after' });
    expect(await collect(second.events({ since: 1, follow: false, signal: never }))).toMatchObject([
      { type: 'gap', count: 2, cursor: 3 },
      { type: 'after', cursor: 4 },
    ]);
  },
);

test('a slow watcher of drift gets each record once, in its latest form', async () => {
  const journal = freshHome().open();
  const watcher = journal.watchDrifts(never);
  expect((await watcher.next()).value).toEqual([]);
  for (let count = 1; count <= 50; count++) journal.record(drifted({ count }));
  expect((await watcher.next()).value).toMatchObject([{ count: 50 }]);
});
