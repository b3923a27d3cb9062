// Here and not among the quick tests, because the renderer is given half a minute.
import { Scene } from '../reconcile/scene';
import { expect, isAlive, test, until } from '../support';

test.use({ appOptions: { settings: { poolSize: 0 } } });

test('a renderer that cannot open a window is restarted', async ({ app, desktop }) => {
  const scene = new Scene(app, desktop);
  const { id: pane, pid } = await app.pane();
  const renderer = (await app.state()).pids.renderer!;
  process.kill(renderer, 'SIGSTOP');
  await app.run('tab.new', { newWindow: true });
  await until('the renderer to be ended', () => !isAlive(renderer), { timeoutMs: 60_000, intervalMs: 250 });
  expect((await scene.untilConsistent()).windows).toHaveLength(2);
  expect((await app.pane(pane)).pid).toBe(pid);
});
