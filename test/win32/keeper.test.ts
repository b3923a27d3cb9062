// The built keeper on ConPTY.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { CHECKOUT } from '../../e2e/support/instance';
import { isAlive, killAll } from '../../e2e/support/processes';
import { until } from '../../e2e/support/wait';
import { connectKeeper } from '../../src-main/keeper/client';
import { dial } from '../../src-main/shared/sockets';
import { listProcesses } from '../../src-main/shared/windows-processes';
import { callingPane } from '../../src-main/permissions/calling-pane';
import { PaneTokens } from '../../src-main/permissions/pane-tokens';
import { newHome, onWine } from './support';

const AWKWARD = [
  'two words',
  '',
  'say "hi"',
  '"Save" is broken, see "log"',
  'a \\"b\\\\',
  'C:\\ends with\\',
  'a&b|c>d^e',
  '%PATH%',
  '!x!',
  'é日本',
];

/** The keeper's parent has exited by the time this returns, as the app's would after a crash. */
async function startOrphanedKeeper() {
  const { folder, project, paths } = newHome();
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' } as Record<string, string>;
  const parent = `child_process.spawn(process.execPath, process.argv.slice(1), { detached: true, stdio: 'ignore' }).unref()`;
  const words = [join(CHECKOUT, 'dist/keeper.cjs'), paths.socket('keeper'), join(folder, 'text')];
  await promisify(execFile)(process.execPath, ['-e', parent, ...words], { env });
  const early = await until('the keeper to listen', () => dial(paths.socket('keeper')));

  const connect = () => connectKeeper(paths, { changed() {}, lost() {}, hung() {}, problem() {} });
  const keeper = await connect();
  early.destroy();
  const pids = [keeper.pid];
  onTestFinished(() => killAll(pids));
  const spawn = async (...command: string[]) => {
    const id = `pane-${pids.length}`;
    const { pid } = await keeper.spawn({ id, command, cwd: project, env, cols: 80, rows: 24, memo: '' });
    pids.push(pid!);
    return { id, pid: pid! };
  };

  const recorder = join(project, 'record.cjs');
  writeFileSync(recorder, `require('fs').writeFileSync('args.json', JSON.stringify(process.argv.slice(2)))`);
  const recorded = () =>
    until('the arguments', () => JSON.parse(readFileSync(join(project, 'args.json'), 'utf8')));
  return { keeper, connect, spawn, project, recorder, recorded, paths };
}

test('a pane outlives the app, and ends when it is closed', async () => {
  const { keeper, connect, spawn } = await startOrphanedKeeper();
  const { id, pid } = await spawn(process.execPath, '-e', 'setInterval(() => {}, 1000)');
  keeper.disconnect();
  const next = await connect();
  expect(next.pid).toBe(keeper.pid);
  expect(await next.list()).toMatchObject([{ id, pid }]);
  expect((await next.inspect(id)).program).toMatch(/^(node|electron)$/);
  await next.close(id);
  await until('the pane to end', () => !isAlive(pid));
});

test('a program gets awkward arguments as they were, and its exit code comes back', async () => {
  const { keeper, spawn, recorder, recorded } = await startOrphanedKeeper();
  await spawn(process.execPath, recorder, ...AWKWARD);
  expect(await recorded()).toEqual(AWKWARD);
  const { id } = await spawn('cmd', '/c', 'exit 7');
  await expect.poll(async () => (await keeper.inspect(id)).exitCode, { timeout: 15_000 }).toBe(7);
  await expect(spawn('no-such-program')).rejects.toMatchObject({ code: 'no-such-program' });
});

test('so does a batch file, which is how npm installs an agent', async () => {
  const { spawn, project, recorded } = await startOrphanedKeeper();
  writeFileSync(join(project, 'agent.cmd'), `@"${process.execPath}" record.cjs %*\r\n`);
  // Wine's cmd expands a variable that arrives through %*.
  const words = AWKWARD.filter((word) => !onWine || !word.includes('%'));
  await spawn('.\\agent', ...words);
  expect(await recorded()).toEqual(words);
});

test('a program that ends by itself leaves no console host, and other panes keep theirs', async () => {
  const { keeper, spawn } = await startOrphanedKeeper();
  const hosts = () =>
    listProcesses().filter(({ parent, name }) => parent === keeper.pid && name === 'conhost');
  const lasting = await spawn(process.execPath, '-e', 'setInterval(() => {}, 1000)');
  const before = hosts();
  expect(before).toHaveLength(1);
  const { id } = await spawn('cmd', '/c', 'exit 7');
  await expect.poll(async () => (await keeper.inspect(id)).exitCode, { timeout: 15_000 }).toBe(7);
  await expect.poll(hosts, { timeout: 15_000 }).toEqual(before);
  expect(isAlive(lasting.pid)).toBe(true);
});

test("a pane's descendant is known as that pane without its token, and another process is not", async () => {
  const { spawn, project, recorded, paths } = await startOrphanedKeeper();
  const child = `fs.writeFileSync('args.json', String(process.pid)); setInterval(() => {}, 1000)`;
  writeFileSync(join(project, 'agent.cmd'), `@"${process.execPath}" -e "${child}"\r\n`);
  const panes = [await spawn(process.execPath, '-e', 'setInterval(() => {}, 1000)'), await spawn('.\\agent')];
  const descendant: number = await recorded();
  onTestFinished(() => killAll([descendant]));
  const paneOf = (pid: number, stopAt?: number) =>
    callingPane({ pid, token: undefined }, panes, () => new PaneTokens(paths), stopAt);
  expect(descendant).not.toBe(panes[1]!.pid);
  expect(await paneOf(descendant)).toBe(panes[1]!.id);
  expect(await paneOf(descendant, descendant)).toBeNull();
  expect(await paneOf(process.pid)).toBeNull();
});

// Wine's ConPTY starts programs, but carries no text.
test.skipIf(onWine).for([
  ['cmd', 'set /a 6000+123'],
  ['powershell', '6000+123'],
])('%s answers what is typed', async ([shell, line]) => {
  const { keeper, spawn } = await startOrphanedKeeper();
  const { id } = await spawn(shell);
  await keeper.send(id, line, { enter: true });
  await until('the sum', async () => (await keeper.read(id)).includes('6123'));
});
