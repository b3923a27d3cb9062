// Builds a released version from git history, and has this one take over its panes and its data.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { isAlive } from '../../../e2e/support/processes';
import { Operator, panesByWindow, sh } from './operator';

const RELEASES = [['0.1.0', 'ba129180380b75f9ff0188f007891d7c61cced77']];
const { ELECTRON_RUN_AS_NODE, ...toolEnv } = process.env;
const scratch = mkdtempSync(join(tmpdir(), 'mullion-upgrade-'));

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

async function buildRelease(commit: string): Promise<string> {
  const source = join(scratch, commit);
  await sh('git', ['clone', '--no-checkout', '.', source]);
  await sh('git', ['checkout', commit], { cwd: source });
  await sh('npm', ['run', 'build'], { cwd: source, env: toolEnv });
  return join(source, 'bin/mullion.js');
}

test.each(RELEASES)('takes over the running keeper and the data of %s', async (_version, commit) => {
  const { PATH, ELECTRON_OVERRIDE_DIST_PATH } = toolEnv;
  const operator = new Operator(await buildRelease(commit), scratch, { PATH, ELECTRON_OVERRIDE_DIST_PATH });
  await operator.doMainJob();
  const { pane } = await operator.mullion('task', 'new', 'Long log');
  await operator.expectOutput(pane, "seq -f 'line %g.' 3000", 'line 3000.');
  await operator.mullion('layout', 'save', 'desk');
  const before = await operator.mullion('state');
  await operator.mullion('quit');

  operator.program = resolve('bin/mullion.js');
  const after = await operator.start();
  expect(isAlive(before.pids.main)).toBe(false);
  expect(after.pids.keeper).toBe(before.pids.keeper);
  expect(panesByWindow(after)).toEqual(panesByWindow(before));
  await operator.expectOutput(pane, 'echo old=$((2*4))', 'old=8');
  const split = await operator.mullion('pane', 'split', pane);
  await operator.expectOutput(split.pane, 'echo new=$((3*3))', 'new=9');
  await operator.mullion('pane', 'close', split.pane);
  expect(await operator.mullion('pane', 'search', 'line 7.')).toMatchObject([{ pane }]);
  expect(await operator.mullion('task', 'list')).toMatchObject([{ name: 'Long log' }]);
  expect(await operator.mullion('coordination', 'list', '--scope', 'demo')).toMatchObject([
    { pattern: 'src/**' },
  ]);
  await operator.mullion('layout', 'apply', 'desk');
  expect(panesByWindow(await operator.mullion('state'))).toEqual(panesByWindow(before));

  // As at a reboot: the old keeper saves its text, and a new one reads it.
  await operator.mullion('quit');
  process.kill(before.pids.keeper, 'SIGTERM');
  await expect.poll(() => isAlive(before.pids.keeper)).toBe(false);
  await operator.start();
  for (const text of ['line 1.', 'line 3000.', 'old=8']) await operator.expectText(pane, text);
  await operator.quit();
});
