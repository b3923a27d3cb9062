import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { centre, expect, test, until } from './support';
import { expectColour, openColourTab } from './support/colour-tab';
import { firstShell, rowsOf } from './support/terminal';
import { watchChanges } from './support/watch';

const SAMPLE = [
  '\x1b[2H\x1b[31mred \x1b[1mbold\x1b[0;3m italic \x1b[0;2mdim\x1b[0;7m inverse \x1b[0;38;2;200;90;9mtrue\x1b[m',
  '\x1b[44;97m on blue \x1b[48;2;255;0;255m\x1b[K\x1b[m',
  '╭──╮ █▌ é 漢 x => y',
].join('\n');

test('a busy pane without focus looks the same on its canvas, and ends on its true screen', async ({
  app,
  desktop,
}) => {
  const { pane: first } = await firstShell(app);
  writeFileSync(join(app.userHome, 'sample'), SAMPLE);
  // A `read` that times out loses what it has read, so this one only polls.
  const script =
    'cat sample; read go; until read -t 0; do cat sample; sleep 0.05; done; read stop; echo; echo "got $stop"; read';
  const { pane } = await app.run('pane.split', {
    id: first.id,
    command: ['bash', '-c', `stty -echo; ${script}`],
  });
  await app.run('pane.select', { id: first.id });
  const rows = await rowsOf(app, pane);
  await expect(rows.getByText('inverse')).toHaveCSS('color', 'rgb(252, 252, 253)');
  const canvas = rows.page().locator('.terminal-canvas');
  await expect(rows).toContainText('=> y');
  await rows.page().evaluate('document.fonts.ready');
  const { rect } = await app.pane(pane);
  // Below the handle that appears under the pointer.
  const area = { ...rect, y: rect.y + 20, height: 80 };

  await app.send(pane, '');
  await expect(canvas).toHaveCount(1);
  const onCanvas = await until('the canvas on screen', async () => {
    await rows
      .page()
      .evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    return (await canvas.count()) === 1 && desktop.screen.capture(area);
  });
  expect(onCanvas.share('#ff00ff')).toBeGreaterThan(0.1);

  await desktop.input.move(centre((await app.pane(pane)).rect));
  await expect(canvas).toHaveCount(0);
  await rows
    .page()
    .evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  const [drawn, laidOut] = [onCanvas.rgba(), desktop.screen.capture(area).rgba()];
  // Edges of letters are blended a little differently. One in the wrong place or colour differs by far more.
  expect(drawn.filter((value, index) => Math.abs(value - laidOut[index]) > 96).length).toBe(0);

  await desktop.input.move(centre((await app.pane(first.id)).rect));
  await expect(canvas).toHaveCount(1);
  await app.send(pane, 'the-end');
  await expect(canvas).toHaveCount(0);
  await expect(rows).toContainText('got the-end');
});

test('a busy pane is never blank while it changes to its canvas and back', async ({ app, desktop }) => {
  const { pane: first } = await firstShell(app);
  const script = String.raw`while printf '\e[H\e[48;2;255;0;255m\e[2J%s' $((++count)); do sleep 0.05; done`;
  const { pane } = await app.run('pane.split', { id: first.id, command: ['bash', '-c', script] });
  await app.run('pane.select', { id: first.id });
  const canvas = (await rowsOf(app, pane)).page().locator('.terminal-canvas');
  const { rect } = await app.pane(pane);
  const area = { x: rect.x + 40, y: rect.y + 100, width: 20, height: 20 };
  const share = () => desktop.screen.capture(area).share('#ff00ff');
  await until('the colour', () => share() === 1);

  const changes = watchChanges(share);
  for (let round = 0; round < 3; round++) {
    await desktop.input.move(centre((await app.pane(first.id)).rect));
    await expect(canvas).toHaveCount(1);
    const counter = { ...rect, width: 80, height: 30 };
    for (let change = 0; change < 3; change++) {
      const before = desktop.screen.capture(counter);
      await until('the next number', () => !desktop.screen.capture(counter).equals(before));
    }
    await desktop.input.move(centre(rect));
    await expect(canvas).toHaveCount(0);
  }
  expect(await changes(1)).toEqual([]);
});

test('a window that cannot be seen draws nothing, but its screenshot is current', async ({
  app,
  desktop,
}) => {
  const home = await app.window();
  const { pane, window } = await openColourTab(app, 'ff00ff', { newWindow: true });
  await app.run('window.move', { id: window, x: 1510, y: 300, width: 330, height: 170 });
  await expectColour(app, desktop, pane, 'ff00ff');
  const rows = await rowsOf(app, pane);
  const { nativeId } = await app.window(window);

  let colour = 0x100000;
  const paint = async () => {
    const hex = (++colour).toString(16);
    await app.send(pane, hex);
    await app.waitForText(pane, `painted ${hex}`);
    return hex;
  };
  /** By the time that the visible window has drawn two later lines, the other would have drawn too. */
  const untilStill = () =>
    until('the hidden window to stop drawing', async () => {
      const before = await rows.textContent();
      for (const hex of [await paint(), await paint()]) {
        await app.send(home.tabs[0].panes[0].id, `echo seen-$((0x${hex}))`);
        await expect(await rowsOf(app, home.tabs[0].panes[0].id)).toContainText(`seen-${colour - 1}`);
      }
      return (await rows.textContent()) === before;
    });
  const expectCurrentOnceShown = async () => {
    const hex = await paint();
    await app.run('window.raise', { id: window });
    await expectColour(app, desktop, pane, hex);
  };

  await test.step("behind another program's window", async () => {
    const other = await desktop.openOtherProgram({ x: 1480, y: 250 });
    desktop.outside.resize(other.id, { width: 430, height: 300 });
    await untilStill();
    const hex = await paint();
    const file = join(app.userHome, 'covered.png');
    await app.run('window.screenshot', { id: window, file });
    const { data, width } = PNG.sync.read(readFileSync(file));
    expect(data.toString('hex', 4 * (110 * width + 200), 4 * (110 * width + 200) + 3)).toBe(hex);
    await expectCurrentOnceShown();
    await other.close();
  });

  await test.step('minimised', async () => {
    desktop.outside.activate(home.nativeId!);
    desktop.outside.minimise(nativeId!);
    await untilStill();
    await expectCurrentOnceShown();
  });
});
