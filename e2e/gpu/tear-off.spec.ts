import { setTimeout as sleep } from 'node:timers/promises';
import { expect, offset, test, until } from '../support';
import { expectColour, handleOf, openColourTab } from '../support/colour-tab';
import { toolsFor } from '../support/x11/tools';

test.skip(process.platform !== 'linux', "This colours the X server's root window.");

const HOME = { x: 20, y: 20, width: 700, height: 340 };
const AWAY = { x: 1000, y: 500 };
const WALLPAPER = '#336633';
/** As long as an ordinary drag stays in the strip. */
const HOLD_MS = 100;

test('a torn-off window is never blank, from the throw through two changes of renderer', async ({
  app,
  desktop,
}) => {
  const { input, screen } = desktop;
  const x11 = toolsFor(desktop.env.DISPLAY!);
  await app.run('window.move', { id: (await app.window()).id, ...HOME });
  const { tab, pane } = await openColourTab(app, 'ff00ff');
  await app.run('tab.select', { id: tab });
  const hasWebgl = async () => (await app.run('pane.inspect', { id: pane })).renderer === 'webgl';
  await until('WebGL', hasWebgl);
  await app.until('a full pool', ({ pool }) => pool.ready === pool.size);
  const handle = await handleOf(app, desktop, tab);

  // A window that has drawn nothing may be black, like the root window.
  x11('xsetroot', '-solid', WALLPAPER);
  const seen: string[] = [];
  let isWatching = true;
  const watching = (async () => {
    for (; isWatching; await sleep(1)) {
      const colour = screen.pixel(offset(AWAY, 100, 150));
      if (colour !== seen.at(-1)) seen.push(colour);
    }
  })();
  try {
    await input.move(handle);
    await input.press();
    await input.move(offset(handle, 10, 0), { steps: 3 });
    await sleep(HOLD_MS);
    await input.move(AWAY);
    await app.until('two windows', ({ windows }) => windows.length === 2);
    await input.release();
    await app.until('the drop', ({ drag }) => !drag);
    await expectColour(app, desktop, pane, 'ff00ff');
    await until('WebGL', hasWebgl);
    for (const value of ['dom', 'webgl']) {
      await app.run('settings.set', { key: 'renderer', value });
      await until(value, async () => (await hasWebgl()) === (value === 'webgl'));
    }
    await app.send(pane, '00ffff');
    await until('the new colour', () => seen.at(-1) === '#00ffff');
  } finally {
    isWatching = false;
    await watching;
    x11('xsetroot', '-solid', 'black');
  }
  expect(seen).toEqual([WALLPAPER, '#ff00ff', '#00ffff']);
});
