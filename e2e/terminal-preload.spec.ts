import { centre, expect, pointOf, test, type App, type Desktop } from './support';
import { firstShell, rowsOf, waitForPixels } from './support/terminal';

const BACKGROUND = '#123456';

async function openUnseen(app: App, name: string) {
  const script = `printf '\\033]11;${BACKGROUND}\\007'; seq -f ${name}-%g 100; exec cat`;
  const opened = await app.run('tab.new', { command: ['sh', '-c', script] });
  await app.waitForText(opened.pane, `${name}-100`);
  return opened;
}

/** The keeper answers in order, so after an echo the app has all that it asked for before. Then the keeper is stopped. */
async function withoutKeeper(app: App, { input }: Desktop, active: string, work: () => Promise<void>) {
  await input.type('echoed');
  await expect(await rowsOf(app, active)).toContainText('echoed');
  const { keeper } = (await app.state()).pids;
  process.kill(keeper!, 'SIGSTOP');
  await work().finally(() => process.kill(keeper!, 'SIGCONT'));
}

test('the next tab is drawn without waiting for the keeper, in its own colours, and scrolls', async ({
  app,
  desktop,
}) => {
  await firstShell(app);
  await app.until('the window to have focus', ({ focus }) => focus.window);
  const [active, next] = [await openUnseen(app, 'active'), await openUnseen(app, 'next')];
  await app.run('tab.select', { id: active.tab });
  await expect(await rowsOf(app, active.pane)).toContainText('active-100');
  // Timers fire in order, so this one comes after the preload's.
  await (await app.page()).evaluate('new Promise((done) => opener.setTimeout(done, 200))');

  const rows = await rowsOf(app, next.pane);
  await withoutKeeper(app, desktop, active.pane, async () => {
    await desktop.input.key('Control+Tab');
    await expect(rows).toContainText('next-100');
    await waitForPixels(app, desktop, next.pane, BACKGROUND);
  });

  await expect(async () => {
    await desktop.input.wheel(centre((await app.pane(next.pane)).rect), -3);
    expect(await rows.locator('> div').first().textContent()).toMatch(/^next-1\s*$/);
  }).toPass({ intervals: [0] });
});

for (const [what, selector] of [
  ['tab', '.tab[aria-label^="Far"]'],
  ['sidebar row', '.sidebar-link'],
] as const) {
  test(`so is a ${what} under the pointer, with what it printed while it was hidden`, async ({
    app,
    desktop,
  }) => {
    const { pane } = await firstShell(app);
    await openUnseen(app, 'before');
    const far = await app.run('task.new', { name: 'Far', project: app.userHome, preset: 'shell' });
    await openUnseen(app, 'after');
    await app.run('window.sidebar', { id: far.window });
    await app.run('pane.select', { id: far.pane });
    const rows = await rowsOf(app, far.pane);
    await expect(rows).toContainText('ready$');
    await app.run('pane.select', { id: pane.id });
    await expect(rows).toHaveCount(0);
    await app.send(far.pane, 'echo meanwhile');
    await app.waitForText(far.pane, 'meanwhile');

    await desktop.input.move(await pointOf(rows.page().locator(selector)));
    await expect(rows.page().locator(`${selector}:hover`)).toHaveCount(1);
    await withoutKeeper(app, desktop, pane.id, async () => {
      await desktop.input.click(desktop.input.position());
      await expect(rows).toContainText('meanwhile');
    });
  });
}
