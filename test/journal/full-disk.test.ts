import { expect, test, vi } from 'vitest';
import { LogWriter } from '../../src-main/journal/log-writer';
import { tailLog } from '../../src-main/journal/tail';
import { collect, freshHome } from './support';

const disk = vi.hoisted(() => ({ room: Infinity }));

// A disk that fills takes the first part of a write, and then fails it.
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  const appendFileSync = (file: number, text: string) => {
    const bytes = Buffer.from(text);
    fs.appendFileSync(file, bytes.subarray(0, disk.room));
    if (bytes.length > disk.room) throw new Error('ENOSPC: no space left on device');
  };
  return { ...fs, appendFileSync };
});

test('wherever a full disk cuts a write short, each line is in the log once', async () => {
  const { file } = freshHome();
  for (let room = 0; room < 90; room++) {
    const log = `${file}-${room}`;
    const writer = new LogWriter(log, () => undefined);
    for (const n of [1, 2, 3]) writer.add({ at: 'é', type: 'tick', n });
    disk.room = room;
    expect(writer.flush()).toBe(false);
    disk.room = Infinity;
    expect(writer.flush()).toBe(true);
    const ticks = (await collect(tailLog(log, Infinity))).filter(({ type }) => type === 'tick');
    expect(
      ticks.map(({ n }) => n),
      `with room for ${room} bytes`,
    ).toEqual([1, 2, 3]);
  }
});
