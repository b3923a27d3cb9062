import { readFileSync, readdirSync } from 'node:fs';
import { centre, expect, offset, test, until, type App } from './support';
import { expectColour, handleOf, openColourTab } from './support/colour-tab';
import { orElse } from './support/processes';

const HOME = { x: 20, y: 20, width: 700, height: 340 };
const AWAY = { x: 420, y: 400 };
/** Two refreshes of the drag preview, timed on the renderer's own thread however busy that is. */
const TWO_REFRESHES = 'new Promise((done) => setTimeout(() => setTimeout(done, 130), 130))';

/** Runs `check` while the compositor's process is stopped, so that only X11 can draw. */
async function whileNothingIsDrawn(app: App, check: () => Promise<unknown>): Promise<void> {
  const threadsOf = (pid: number) =>
    readdirSync(`/proc/${pid}/task`).map((thread) =>
      readFileSync(`/proc/${pid}/task/${thread}/comm`, 'utf8'),
    );
  const compositor = app
    .processes()
    .find((pid) => orElse(() => threadsOf(pid), []).some((name) => name.startsWith('VizCompositor')));
  if (!compositor) throw new Error('No process of the app has a compositor thread.');
  process.kill(compositor, 'SIGSTOP');
  try {
    await check();
  } finally {
    process.kill(compositor, 'SIGCONT');
  }
}

test('a torn-off terminal is on screen before Chromium has drawn it, and in no other window', async ({
  app,
  desktop,
}) => {
  const { input, screen } = desktop;
  const { id } = await app.window();
  await app.run('window.move', { id, ...HOME });
  const { tab, pane } = await openColourTab(app, 'ff00ff');
  await app.run('tab.select', { id: tab });
  await expectColour(app, desktop, pane, 'ff00ff');
  await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
  const page = await app.page(id);
  const dragInStrip = async () => {
    const handle = await handleOf(app, desktop, tab);
    await input.drag(handle, offset(handle, 20, 0), { hold: true });
    await expect(page.locator('.tab[data-dragged=true]')).toBeVisible();
    await page.evaluate(TWO_REFRESHES);
  };

  await test.step('a drag that stays in the strip leaves no preview in the spare', async () => {
    await dragInStrip();
    await input.release();
    await expect(page.locator('.tab[data-dragged=true]')).toHaveCount(0);
    const { tab: other } = await app.run('tab.new', { window: id });
    const spares = (await app.state()).pool.nativeIds;
    let tearing;
    await whileNothingIsDrawn(app, async () => {
      // It answers only once the window has painted.
      tearing = app.run('tab.tear-off', { id: other, ...AWAY });
      const { bounds } = await until('a spare to appear', () =>
        spares.map(screen.window).find((observed) => observed?.mapped),
      );
      expect(screen.pixel(centre(bounds))).not.toBe('#ff00ff');
    });
    await tearing;
    await app.run('tab.close', { id: other });
  });

  await app.until('a full pool', ({ pool, windows }) => pool.ready === pool.size && windows.length === 1);
  await dragInStrip();
  await whileNothingIsDrawn(app, async () => {
    await input.move(AWAY);
    await until('the terminal under the pointer', () => screen.pixel(offset(AWAY, 60, 200)) === '#ff00ff');
  });
  await input.release();
  await app.send(pane, '00ffff');
  await expectColour(app, desktop, pane, '00ffff');
});
