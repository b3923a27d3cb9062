import { mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { isAlive } from '../../e2e/support/processes';
import { eventually } from '../support/eventually';
import { buildKeeper, newHome } from './support';
import { notifyPane } from '../../src-main/keeper/client';
import { FrameDecoder, encodeFrame } from '../../src-main/keeper/frames';
import { dial } from '../../src-main/shared/sockets';

beforeAll(buildKeeper);

const savedFiles = (folder: string) =>
  readdirSync(join(folder, 'terminals')).map((name) => join(folder, 'terminals', name));
const savedText = (folder: string) =>
  savedFiles(folder)
    .filter((file) => file.endsWith('.json'))
    .map((file) => readFileSync(file, 'utf8'))
    .join();

describe.runIf(process.platform === 'linux')("the keeper's lifetime", () => {
  test('panes, marks and exit codes wait for the next app; the keeper exits when nothing runs', async () => {
    const { connect, spec, paths, folder } = newHome();
    const [first, rival] = await Promise.all([connect(), connect()]);
    expect(rival.keeper.pid).toBe(first.keeper.pid);
    const { pid } = await first.keeper.spawn(
      spec('a', 'echo working; until [ -e stop ]; do sleep 0.05; done; exit 7'),
    );
    await eventually(() => rival.latest('a')?.pid).toBe(pid);
    first.keeper.disconnect();
    rival.keeper.disconnect();

    await notifyPane(paths, 'a', 'needs\nyou');
    await expect(notifyPane(paths, 'b', '')).rejects.toMatchObject({ code: 'unknown-pane' });
    const second = await connect();
    expect(await second.keeper.list()).toMatchObject([{ pid, attention: { message: 'needs you' } }]);
    second.keeper.disconnect();

    writeFileSync(join(folder, 'stop'), '');
    await eventually(() => isAlive(first.keeper.pid)).toBe(false);
    const { keeper } = await connect();
    expect(await keeper.list()).toMatchObject([
      { id: 'a', pid: null, exitCode: 7, memo: 'memo of a', attention: { message: 'needs you' } },
    ]);
    expect(await keeper.read('a')).toBe('working');
    expect(first.seen.lost).toBe(0);
  });

  test('text outlives a killed keeper in private files, until its pane is closed', async () => {
    const { connect, spec, folder } = newHome();
    const first = await connect();
    await first.keeper.spawn(spec('../a', `printf 'shell\\n\\e[?1049h\\e[Heditor'; sleep 50`));
    await eventually(() => savedText(folder)).toContain('editor');
    expect(savedFiles(folder).map((file) => statSync(file).mode & 0o777)).toEqual([0o600]);
    process.kill(first.keeper.pid, 'SIGKILL');
    await eventually(() => first.seen.lost).toBe(1);
    await expect(first.keeper.list()).rejects.toMatchObject({ code: 'keeper-lost' });

    const { keeper } = await connect();
    expect(await keeper.revive(spec('../a', 'touch ran'))).toMatchObject({ pid: null, exitCode: null });
    expect(await keeper.read('../a')).toMatch(/^shell\neditor\n── Ended\. .* \d{4}-\d\d-\d\d \d\d:\d\d ──$/);
    await keeper.close('../a');
    expect(savedFiles(folder)).toEqual([]);
    expect(readdirSync(folder)).not.toContain('ran');
  });

  test('text that cannot be saved is reported once, and saved when it can be', async () => {
    const { connect, spec, folder } = newHome();
    const { keeper, seen } = await connect();
    writeFileSync(join(folder, 'terminals'), 'in the way');
    for (const id of ['a', 'b']) await keeper.spawn(spec(id, `echo text of ${id}; sleep 50`));
    await eventually(() => seen.problems).toEqual([expect.stringContaining('cannot be saved')]);
    rmSync(join(folder, 'terminals'));
    mkdirSync(join(folder, 'terminals'));
    await eventually(() => savedText(folder)).toContain('text of b');
    expect(seen.problems).toHaveLength(1);
  });

  test('a hung keeper fails calls clearly, and works again when it recovers', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const { keeper, seen } = await newHome().connect();
    process.kill(keeper.pid, 'SIGSTOP');
    const call = keeper.list();
    vi.advanceTimersByTime(5000);
    await expect(call).rejects.toMatchObject({ code: 'keeper-hung' });
    await expect(keeper.send('a', 'x')).rejects.toThrow('Nothing was sent');
    process.kill(keeper.pid, 'SIGCONT');
    await eventually(() => seen.hung).toEqual([true, false]);
    expect(await keeper.list()).toEqual([]);
  });

  test('a newer client is served as far as possible, and a broken one affects no other', async () => {
    const { connect, paths } = newHome();
    const { keeper } = await connect();
    const socket = (await dial(paths.socket('keeper')))!;
    socket.write(encodeFrame({ id: 1, method: 'hello', params: { version: 99, more: true }, extra: 1 }, 1e3));
    socket.write(encodeFrame({ id: 2, method: 'teleport', params: {} }, 1e3));
    socket.write(encodeFrame({ method: 'view', params: { viewer: 0, message: { type: 'novel' } } }, 1e3));
    socket.write(Buffer.from([255, 255, 255, 255]));
    expect([...new FrameDecoder(1e6).push(Buffer.concat(await socket.toArray()))]).toMatchObject([
      { id: 1, result: { version: 3, pid: keeper.pid } },
      { id: 2, error: { code: 'unsupported' } },
      { type: 'problem', message: expect.stringContaining('limit') },
    ]);
    expect(await keeper.list()).toEqual([]);
  });
});
