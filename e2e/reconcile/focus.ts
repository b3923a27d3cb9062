import { expect, test } from '@playwright/test';
import type { OtherProgram } from '../support/desktop';
import { until } from '../support/wait';
import type { Scene } from './scene';

/** Runs the commands that act on windows, while the operator types in another program. */
export async function expectCommandsKeepFocus(scene: Scene, other: OtherProgram): Promise<void> {
  const { app, desktop } = scene;
  await test.step('no command takes focus', async () => {
    await scene.untilConsistent();
    const since = scene.log().length;
    const { tab, pane } = await app.run('tab.new');
    await app.run('tab.select', { id: tab });
    await app.run('pane.split', { id: pane, direction: 'right' });
    const { window: id } = await app.run('tab.tear-off', { id: tab });
    // Some window managers focus a window that is raised from behind another.
    await app.run('window.raise', { id: (await app.window()).id });
    for (const verb of ['raise', 'maximise', 'maximise', 'maximise']) await app.run(`window.${verb}`, { id });
    await app.run('window.move', { id, x: 200, y: 200 });
    if (!scene.tiles) {
      await app.run('window.minimise', { id });
      await app.until('it to be minimised', ({ windows }) => windows.some(({ minimised }) => minimised));
      await app.run('window.raise', { id });
      await until('it to be back', async () => (await scene.observed(id))?.minimised === false);
    }
    await scene.untilPoolIsFull();
    await scene.waitForReconciler();
    await app.run('window.close', { id });
    await scene.untilConsistent();

    expect(timesFocused(scene, since)).toBe(0);
    await desktop.input.type('still mine\n');
    await expect.poll(other.typed).toBe('still mine\n');
  });
}

/** How often a window of ours has had focus since that line of the log, however briefly. */
export function timesFocused(scene: Scene, since: number): number {
  const events = scene
    .log()
    .slice(since)
    .map((line) => JSON.parse(line));
  return events.filter(({ type, window }) => type === 'focus.changed' && window !== null).length;
}
