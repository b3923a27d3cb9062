import { mkdirSync, readFileSync, readdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { isAlive } from '../../e2e/support/processes';
import { eventually } from '../support/eventually';
import { buildKeeper, newHome } from './support';

beforeAll(buildKeeper);

async function start() {
  const home = newHome();
  return { ...home, ...(await home.connect()) };
}

describe.runIf(process.platform === 'linux')('panes on real ptys', () => {
  test('a shell takes text, and its program, directory and title are followed', async () => {
    const { keeper, spec, latest, folder } = await start();
    const elsewhere = join(folder, 'café dir');
    mkdirSync(elsewhere);
    const first = await keeper.spawn(spec('a'));
    expect(first).toMatchObject({ program: 'bash', busy: false, cwd: folder, memo: 'memo of a' });
    expect((await keeper.spawn(spec('a'))).pid).toBe(first.pid);

    await keeper.send('a', `cd café*; printf '\\e]0;hello\\a%s\\n' $((6*7)); sleep 50`, { enter: true });
    await eventually(() => latest('a')).toMatchObject({
      program: 'sleep',
      busy: true,
      title: 'hello',
      cwd: elsewhere,
    });
    expect(await keeper.read('a', 1)).toBe('42');
  });

  test('a failed program leaves all its text and its code, and starts again below it', async () => {
    const { keeper, spec, latest } = await start();
    const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
    await Promise.all(ids.map((id) => keeper.spawn(spec(id, 'seq 9000; printf "last é"; exit 3'))));
    for (const id of ids) {
      await eventually(() => latest(id)).toMatchObject({ pid: null, exitCode: 3 });
      expect(await keeper.read(id, 2)).toBe('9000\nlast é');
    }
    await expect(keeper.send('a', 'x')).rejects.toMatchObject({ code: 'pane-ended' });

    await keeper.spawn(spec('a', 'echo again; kill -9 $$'));
    await eventually(() => latest('a')?.exitCode).toBe(137);
    expect(await keeper.read('a', 2)).toBe('last é\nagain');
  });

  test('a flood that yields to typing loses nothing, up to its last byte', async () => {
    const { keeper, spec, latest } = await start();
    const viewer = keeper.openViewer(() => undefined);
    const type = () => viewer.post({ type: 'input', pane: 'elsewhere', text: 'x' });
    const ids = ['a', 'b', 'c', 'd'];
    type();
    await Promise.all(ids.map((id) => keeper.spawn(spec(id, 'seq -f %070.0f 9000 | cat; printf é'))));
    await eventually(() => (type(), ids.map((id) => latest(id)?.exitCode))).toEqual([0, 0, 0, 0]);
    const lines = Array.from({ length: 9000 }, (_, index) => `${index + 1}`.padStart(70, '0'));
    for (const id of ids) expect((await keeper.read(id)) === `${lines.join('\n')}\né`).toBe(true);
  });

  test('bad input is refused by name, and leaves no pane', async () => {
    const { keeper, spec, folder } = await start();
    writeFileSync(join(folder, 'notes'), '');
    for (const [change, code, named] of [
      [{ command: ['no-such-agent'] }, 'no-such-program', 'no-such-agent'],
      [{ command: ['./notes'] }, 'no-such-program', './notes'],
      [{ cwd: '/no/such/folder' }, 'no-such-directory', '/no/such/folder'],
      [{ cwd: join(folder, 'notes') }, 'no-such-directory', 'notes'],
      [{ command: [] }, 'bad-input', 'command'],
      [{ command: ['echo', 'a\0b'] }, 'bad-input', 'NUL'],
      [{ command: ['echo', 'x'.repeat(200_000)] }, 'too-large', 'argument'],
      [{ cols: NaN }, 'bad-input', 'cols'],
    ] as any) {
      const refusal = { code, message: expect.stringContaining(named) };
      await expect(keeper.spawn(spec('a', undefined, change))).rejects.toMatchObject(refusal);
    }
    await expect(keeper.read('a')).rejects.toMatchObject({ code: 'unknown-pane' });
    await expect(keeper.send('a', 'x'.repeat(9e6))).rejects.toMatchObject({ code: 'too-large' });
    await keeper.close('a');
    expect(await keeper.list()).toEqual([]);
  });

  test('a pane gets its own terminal and the given environment, and nothing else', async () => {
    const { keeper, spec } = await start();
    await keeper.spawn(spec('a'));
    const { pid } = await keeper.spawn(spec('b', undefined, { command: ['cat'] }));
    await keeper.send('b', 'up', { enter: true });
    await eventually(() => keeper.read('b')).toBe('up\nup');
    expect(readdirSync(`/proc/${pid}/fd`)).toEqual(['0', '1', '2']);
    expect(readlinkSync(`/proc/${pid}/fd/0`)).toMatch(/^\/dev\/pts\//);
    const names = readFileSync(`/proc/${pid}/environ`, 'utf8').match(/[^\0=]+(?==)/g)!;
    expect(names.sort()).toEqual(['HISTFILE', 'LANG', 'PATH', 'PS1', 'PWD', 'TERM']);
  });

  test('closing ends the whole session, also what ignores a hang-up or outlived its shell', async () => {
    const { keeper, spec, latest } = await start();
    const stubborn = `set -m; trap '' HUP TERM; sleep 50 & echo $!`;
    const { pid } = await keeper.spawn(spec('running', `${stubborn}; wait`));
    await keeper.spawn(spec('ended', stubborn));
    await eventually(() => keeper.read('running')).toMatch(/^\d+$/);
    await eventually(() => latest('ended')?.exitCode).toBe(0);
    const pids = [pid!, Number(await keeper.read('running')), Number(await keeper.read('ended'))];
    expect(pids.map(isAlive)).toEqual([true, true, true]);

    await Promise.all([keeper.close('running'), keeper.close('ended')]);
    expect(pids.map(isAlive)).toEqual([false, false, false]);
  });

  test('a long text arrives whole, and a program that does not read blocks no other pane', async () => {
    const { keeper, spec } = await start();
    await keeper.spawn(spec('stuck', 'stty raw -echo; echo ready; sleep 50'));
    await keeper.spawn(spec('reader', 'stty raw -echo; echo ready; head -c 500000 | wc -c; sleep 50'));
    for (const id of ['stuck', 'reader']) await eventually(() => keeper.read(id)).toBe('ready');

    const stuck = keeper.send('stuck', 'x'.repeat(500_000)).catch((error) => error);
    await keeper.send('reader', 'é'.repeat(250_000));
    await eventually(() => keeper.read('reader')).toContain('500000');
    expect(await stuck).toMatchObject({
      code: 'pane-blocked',
      message: expect.stringContaining('of 500000 bytes'),
    });
  });

  test('a flood of bells is a few reports and one mark', async () => {
    const { keeper, spec, seen, latest } = await start();
    await keeper.spawn(
      spec('a', `for i in {1..3000}; do printf '\\a'; done; printf '\\e]9;done\\a'; sleep 50`),
    );
    await eventually(() => latest('a')?.attention?.message).toBe('done');
    expect(seen.reports.length).toBeLessThan(20);
    expect(new Set(seen.reports.flatMap((report) => report.attention?.at ?? [])).size).toBe(1);
    keeper.clearAttention('a');
    await eventually(() => latest('a')?.attention).toBeNull();
  });

  test('200 panes each get their own text, and all end', async () => {
    const { keeper, spec } = await start();
    const ids = Array.from({ length: 200 }, (_, index) => `pane-${index}`);
    const reports = await Promise.all(
      ids.map((id) => keeper.spawn(spec(id, undefined, { command: ['cat'] }))),
    );
    await Promise.all(ids.map((id) => keeper.send(id, id, { enter: true })));
    await eventually(() => Promise.all(ids.map((id) => keeper.read(id)))).toEqual(
      ids.map((id) => `${id}\n${id}`),
    );
    await Promise.all(ids.map((id) => keeper.close(id)));
    expect(reports.filter(({ pid }) => isAlive(pid!))).toEqual([]);
  });
});
