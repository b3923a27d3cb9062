// Real mounts over the instance's own home, so these need root.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '../../e2e/support/app';
import {
  assertDatabasesIntact,
  assertPanesKept,
  assertShellAnswers,
  count,
  reservedPatterns,
  reserve,
} from './scenario';
import type { Soak, Scenario } from './scenario';

const DISK_MB = 24;

/** Returns a function that unmounts it. */
function mountOverHome({ defer }: Soak, app: App, ...how: string[]): () => void {
  assert.equal(process.getuid?.(), 0, 'This scenario mounts a file system, which needs root.');
  execFileSync('mount', [...how, app.home]);
  let isMounted = true;
  const unmount = () => {
    if (isMounted) execFileSync('umount', ['--lazy', app.home]);
    isMounted = false;
  };
  defer(unmount);
  return unmount;
}

async function startWithWork(app: App) {
  await app.start();
  const { tab, pane } = await app.run('tab.new', { title: 'before' });
  await assertShellAnswers(app, pane);
  assert.equal((await reserve(app, 'before.ts')).code, 0);
  return { tab, pane, before: await app.state() };
}

export const fullDisk: Scenario = async (soak) => {
  const app = soak.createApp();
  const settings = readFileSync(join(app.home, 'settings.json'));
  mountOverHome(soak, app, '-t', 'tmpfs', '-o', `size=${DISK_MB}m,mode=700`, 'tmpfs');
  writeFileSync(join(app.home, 'settings.json'), settings);
  const { tab, pane, before } = await startWithWork(app);
  const filler = join(app.home, 'ballast');
  const fill = () =>
    assert.throws(() => writeFileSync(filler, Buffer.alloc(DISK_MB * 2 ** 20)), { code: 'ENOSPC' });

  fill();
  const refused = await reserve(app, 'refused.ts');
  assert.equal(refused.code, 2);
  assert.match(refused.json.error.message, /is full/);
  soak.note(refused.json.error.message);
  await app.run('tab.rename', { id: tab, title: 'while full' }).catch(({ message }) => soak.note(message));
  soak.note(
    await app.until('the app to say so', ({ problems }) => problems.find((text) => /is full/.test(text))),
  );
  await app.run('tab.tear-off', { id: tab }).catch(({ message }) => assert.match(message, /is full/));
  await assertShellAnswers(app, pane);

  // What it could not write, it must write by itself once there is room.
  rmSync(filler);
  await app.until('the problem to clear', ({ problems }) => !problems.some((text) => /is full/.test(text)));
  await app.kill('main');

  // It may start on a full disk or refuse to, but must not treat its files as damaged.
  fill();
  const started = await app.cli('start');
  if (started.code !== 0) assert.match(started.stderr, /is full|no space/i);
  soak.note((started.stderr || started.stdout).trim());
  rmSync(filler);
  assert.equal((await app.cli('start')).code, 0);

  assert.equal((await app.tab(tab)).title, 'while full');
  assert.equal((await app.state()).windows.length, 2);
  await assertPanesKept(app, before);
  assert.deepEqual(await reservedPatterns(app), ['before.ts']);
  assertDatabasesIntact(app);
  return [count('Full disks survived', 2)];
};

export const readOnlyHome: Scenario = async (soak) => {
  const app = soak.createApp();
  const { tab, pane, before } = await startWithWork(app);
  await app.quit();

  const makeWritable = mountOverHome(soak, app, '--bind', '-o', 'ro', app.home);
  const refusals = [await app.cli('start', '--json'), await reserve(app, 'refused.ts')];
  for (const { code, json } of refusals) {
    assert.equal(code, 2);
    assert.equal(json.error.code, 'unwritable', json.error.message);
    assert(json.error.message.includes(app.home), json.error.message);
    soak.note(json.error.message);
  }

  makeWritable();
  await app.start();
  assert.equal((await app.tab(tab)).title, 'before');
  await assertPanesKept(app, before);
  await assertShellAnswers(app, pane);
  assert.deepEqual(await reservedPatterns(app), ['before.ts']);
  assertDatabasesIntact(app);
  return [count('Clear refusals in a read-only home', refusals.length)];
};
