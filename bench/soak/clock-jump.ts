// libfaketime moves the wall clock of this instance's processes alone, and not the monotonic clock.
import assert from 'node:assert/strict';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findFaketime } from '../../scripts/support/dev-packages';
import { centre, MAGENTA, openMagentaTab, untilShown } from '../support';
import { dragOut, drop } from './gestures';
import {
  assertPanesKept,
  assertShellAnswers,
  count,
  reservedPatterns,
  inRound,
  reserve,
  type Scenario,
} from './scenario';

const HOUR = 3600;
const OFFSETS = [-HOUR, 26 * HOUR, -400 * 24 * HOUR, 400 * 24 * HOUR, 0];

export const clockJump: Scenario = async ({ createApp, desktop }) => {
  const app = createApp();
  const file = join(app.userHome, 'clock');
  const setClock = (seconds: number) => {
    writeFileSync(`${file}.new`, `${seconds < 0 ? '' : '+'}${seconds}\n`);
    renameSync(`${file}.new`, file);
  };
  setClock(0);
  Object.assign(app.env, {
    LD_PRELOAD: findFaketime(),
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_NO_CACHE: '1',
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
    FAKETIME_FORCE_MONOTONIC_FIX: '0',
  });
  await app.start();
  const shell = (await app.pane()).id;
  const { tab, window } = await openMagentaTab(app);
  await untilShown(desktop.screen, [centre((await app.window(window)).bounds)], MAGENTA);
  assert.equal((await reserve(app, 'for-ever.ts', '--ttl', 0)).code, 0);
  const before = await app.state();

  for (const seconds of OFFSETS) {
    await inRound(`The jump to ${seconds} s from now`, async () => {
      setClock(seconds);
      const { lock } = await app.run('coordination.reserve', {
        scope: 'clock',
        owner: 'app',
        pattern: `${seconds}.ts`,
      });
      assert(Math.abs(lock.created_at - Date.now() / 1000 - seconds) < 60, "The app's clock did not move.");

      await dragOut(desktop, app, tab, { x: 2500, y: 200 });
      await drop(desktop, app);
      await untilShown(desktop.screen, [centre((await app.windowOf(tab)).bounds)], MAGENTA);
      await app.run('tab.move', { id: tab, window });
      await assertShellAnswers(app, shell);
      await assertPanesKept(app, before);
      assert.deepEqual(await reservedPatterns(app), ['for-ever.ts']);
      assert.deepEqual((await app.state()).problems, []);
    });
  }

  const drifts = (await app.cli('drift', 'list', '--json')).json;
  assert.deepEqual(
    drifts.filter(({ severity }) => severity !== 'info'),
    [],
  );
  await app.kill('main');
  await app.start();
  await assertPanesKept(app, before);
  return [count('Clock jumps with nothing lost and no false alarm', OFFSETS.length)];
};
