// SIGKILLs main, the renderer and the server while the session and reservations are being written.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from '../../e2e/support/app';
import { killAll } from '../../e2e/support/processes';
import { resolvePaths } from '../../src-main/shared/paths';
import { dial } from '../../src-main/shared/sockets';
import { centre, MAGENTA, openMagentaTab, repeat, until, untilShown } from '../support';
import { drop, grab } from './gestures';
import { WriteLog } from './write-log';
import {
  assertDatabasesIntact,
  assertPanesKept,
  assertShellAnswers,
  count,
  inRound,
  type Scenario,
} from './scenario';

const KILLS = 100;
const VICTIMS = ['main', 'renderer', 'server'] as const;
/** The first window is for dragging from. The write log moves tabs between the other two. */
const PLACES = [40, 740, 1300].map((x) => ({ x, y: 60, width: 540, height: 400 }));

function serverOf(app: App): Promise<number> {
  return until('the server', async () => {
    const socket = await dial(resolvePaths(app.env).socket('http'));
    socket?.destroy();
    return (
      socket &&
      app.processes().find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('server.cjs'))
    );
  });
}

export const kills: Scenario = async ({ desktop, random, note, scaled, startApp }) => {
  const app = await startApp();
  const shell = (await app.pane()).id;
  const dragged = await openMagentaTab(app);
  const others = await repeat(2, async () => (await app.run('tab.new', { newWindow: true })).window);
  const windows = [dragged.window, ...others];
  for (const [index, id] of windows.entries()) await app.run('window.move', { id, ...PLACES[index] });
  const tabs = await repeat(4, async () => (await app.run('tab.new', { window: others[0] })).tab);
  await untilShown(desktop.screen, [centre(PLACES[0])], MAGENTA);
  const before = await app.state();
  const writes = new WriteLog(app, random, tabs, others);

  async function killDuringWrites(
    victim: number,
    afterMs: number,
    meanwhile: () => Promise<void>,
  ): Promise<void> {
    let isOver = false;
    const keepOn = async (write: () => Promise<boolean>) => {
      while (!isOver && (await write()));
    };
    // All must end before a failure goes on to close the desktop.
    const outcomes = await Promise.allSettled([
      keepOn(() => writes.changeSession()),
      keepOn(() => writes.reserveThroughApp()),
      keepOn(() => writes.reserveThroughServer()),
      meanwhile(),
      sleep(afterMs)
        .then(() => killAll([victim]))
        .finally(() => (isOver = true)),
    ]);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  // Generated beforehand, since how many changes fit before a kill depends on the machine.
  const plans = Array.from({ length: scaled(KILLS) }, (_, index) => ({
    victim: VICTIMS[index % VICTIMS.length],
    midDrag: random.chance(0.5),
    afterMs: random.between(0, 250),
    to: { x: random.between(2100, 3200), y: random.between(40, 500) },
  }));
  for (const [index, { victim, midDrag, afterMs, to }] of plans.entries()) {
    await inRound(
      `Kill ${index + 1}, of ${victim} after ${afterMs} ms${midDrag ? ' of a drag' : ''},`,
      async () => {
        const pid = { ...(await app.state()).pids, server: await serverOf(app) }[victim]!;
        if (midDrag) await grab(desktop, app, dragged.tab);
        await killDuringWrites(
          pid,
          afterMs,
          async () => void (midDrag && (await desktop.input.move(to, { steps: 30 }))),
        );
        if (victim === 'main') await app.start();
        await app.until(
          'every window to be drawn again',
          ({ pids, windows }) =>
            pids.renderer && pids.renderer !== pid && windows.every(({ painted }) => painted),
        );
        if (midDrag) await drop(desktop, app);

        // A drag that was interrupted may have left its tab on either side.
        await app.run('tab.move', { id: dragged.tab, window: dragged.window });
        await app.run('tab.select', { id: dragged.tab });
        await untilShown(desktop.screen, [centre(PLACES[0])], MAGENTA);
        await until('three windows on the screen', () => desktop.screen.stacking().length === windows.length);
        const state = await app.state();
        assert.deepEqual(
          windows.map((id) => state.windows.find((window) => window.id === id)?.bounds),
          PLACES,
        );
        await writes.assertKept(state);
        await assertPanesKept(app, before);
        await assertShellAnswers(app, shell);
        assertDatabasesIntact(app);
      },
    );
    if ((index + 1) % 20 === 0) note(`${index + 1} kills`);
  }

  return [
    count('SIGKILLs with every pid, change and reservation kept', plans.length),
    ...VICTIMS.map((name) =>
      count(`  of the ${name} process`, plans.filter(({ victim }) => victim === name).length),
    ),
    count('  during a drag', plans.filter(({ midDrag }) => midDrag).length),
    count('  session changes acknowledged', writes.changes),
    count('  reservations acknowledged', writes.reservations.length),
    count('  calls interrupted', writes.interrupted),
  ];
};
