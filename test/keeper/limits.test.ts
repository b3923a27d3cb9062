import { once } from 'node:events';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { eventually } from '../support/eventually';
import { buildKeeper, newHome } from './support';
import { encodeFrame } from '../../src-main/keeper/frames';
import { methodParams } from '../../src-main/keeper/protocol';
import { InputQueue } from '../../src-main/keeper/pty/input-queue';
import { dial } from '../../src-main/shared/sockets';
import { newScreen } from './screens';

beforeAll(buildKeeper);

test('a screen is between 2 and 1,000 cells each way', () => {
  expect(newScreen(0, 1e9).screen.size).toEqual({ cols: 2, rows: 1000 });
});

test.each([
  ['bytes', 16, 1024 * 1024],
  ['entries', 10_000, 1],
])('input that waits for a pane is limited in %s', async (_, count, length) => {
  const queue = new InputQueue(() => 0);
  for (let added = 0; added < count; added++) queue.type(Buffer.alloc(length));
  await expect(queue.send([{ bytes: Buffer.from('x'), pauseMs: 0 }])).rejects.toThrow('Too much input');
  queue.close();
});

describe.runIf(process.platform === 'linux')('a running keeper', () => {
  test('refuses pane 2,001, and takes it once another has closed', async () => {
    const { connect, spec } = newHome();
    const { keeper } = await connect();
    keeper.configure({
      scrollback: 0,
      colours: { foreground: '#ffffff', background: '#000000', palette: [] },
    });
    const revive = (id: number) => keeper.revive(spec(`p${id}`, undefined, { cols: 2, rows: 2 }));
    for (let id = 0; id < 2000; id++) await revive(id);
    await expect(revive(2000)).rejects.toMatchObject({ code: 'too-many' });
    await keeper.close('p0');
    await expect(revive(2000)).resolves.toMatchObject({ id: 'p2000' });
  });

  test('serves its panes after any garbage on its socket, and sends a silent client nothing', async () => {
    const { connect, spec, paths } = newHome();
    const { keeper, seen } = await connect();
    const silent = (await dial(paths.socket('keeper')))!.resume();
    const { pid } = await keeper.spawn(spec('cat', undefined, { command: ['cat'] }));

    const request = fc.record({
      id: fc.nat(),
      method: fc.constantFrom(...Object.keys(methodParams), '__proto__', 'toString'),
      params: fc.oneof(fc.jsonValue(), fc.record({ viewer: fc.nat(3), message: fc.jsonValue() })),
    });
    const garbage = fc.oneof(
      fc.uint8Array(),
      fc.oneof(request, fc.jsonValue()).map((message) => encodeFrame(message, 1e6)),
    );
    for (const pieces of fc.sample(fc.array(garbage), { seed: 6, numRuns: 200 })) {
      const socket = (await dial(paths.socket('keeper')))!;
      socket.on('error', () => undefined);
      socket.resume().end(Buffer.concat(pieces));
      await new Promise((resolve) => socket.once('close', resolve));
    }

    await keeper.send('cat', 'alive', { enter: true });
    await eventually(() => keeper.read('cat')).toBe('alive\nalive');
    expect(await keeper.list()).toMatchObject([{ pid }]);
    expect(seen.problems).toEqual([]);
    await once(silent.end(), 'close');
    expect(silent.bytesRead).toBe(0);
  });
});
