import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../test/projects/repository';
import { expect, offset, panesOf, pointOf, tabsOf, test } from './support';
import { expectAccessible } from './support/axe';
import { button, click } from './support/launcher';

test('settings apply live from the file and the view, and a broken file is left alone', async ({
  app,
  desktop,
}) => {
  const { input, screen } = desktop;
  const file = join(app.home, 'settings.json');
  const [window, page] = [await app.window(), await app.page()];
  const background = () => screen.pixel(offset(window.bounds, 8, 300));
  await expect.poll(background).toBe('#fcfcfd');

  writeFileSync(
    file,
    '\ufeff{\r\n  // Mine, café.\r\n  "theme": "Dark",\r\n  "poolSize": 1,\r\n  "shell": ["sh"],\r\n  "shortcuts": { "newTab": "alt + n" },\r\n}\r\n',
  );
  await expect.poll(background).toBe('#16181d');
  await app.until('a smaller pool', ({ pool }) => pool.ready === 1);
  await input.key('Alt+n');
  await app.until('a tab with the new shell', (state) => ['sh', 'dash'].includes(panesOf(state)[1]?.program));

  await input.key('Control+,');
  await input.click(await pointOf(page.getByLabel('Font size')), { count: 3 });
  await input.type('17\n');
  await expect.poll(() => readFileSync(file, 'utf8')).toMatch(/Mine, café[^]+"fontSize": 17/);
  await app.run('window.move', { id: window.id, width: 640 });
  await expectAccessible(page);

  const broken = '{\n  "theme": "light"\n  "fontSize": 20\n}';
  writeFileSync(file, broken);
  await expect(page.getByRole('alert')).toContainText('line 3');
  expect(await app.cli('settings', 'set', 'theme', 'light')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('line 3'),
  });
  expect(readFileSync(file, 'utf8')).toBe(broken);
  expect(background()).toBe('#16181d');
});

test('presets, grants and shortcuts are changed in the view, and the file in an editor', async ({
  stoppedApp: app,
  desktop,
}) => {
  const { input } = desktop;
  const opus = '{ "name": "Opus", "command": ["claude"], "prompt": ["{prompt}"] }';
  write(app.home, { 'settings.json': `{ "welcome": false, "presets": [\n// Mine\n${opus}\n] }` });
  const editor =
    'process.stdin.once("data", (text) => (fs.writeFileSync(process.argv[1], text), process.exit()))';
  await app.start({ env: { VISUAL: `"${process.execPath}" -e '${editor}'` } });
  const [page, pane] = [await app.page(), await app.pane()];
  const inForce = async () => (await app.run('settings.list')).settings;
  await app.waitForText(pane.id);
  await input.key('Control+,');

  await test.step('a preset is added, changed and removed, and what the form lacks is kept', async () => {
    const presets = page.getByRole('region', { name: 'Presets' });
    await click(desktop, presets.getByLabel('Preset name'));
    await input.type('Load\ttop -d "1 0"\ttop\n');
    await expect(presets).toContainText('top -d "1 0"');
    await expect(presets.getByLabel('Preset name')).toHaveValue('');
    await click(desktop, presets.getByLabel('Preset name'));
    await input.type('opus\tclaude --model opus\n');
    await expect(presets).toContainText('--model');
    await click(desktop, button(presets, 'Remove Load'));
    // The next click's target moves up when the row goes.
    await expect(button(presets, 'Remove Load')).toBeHidden();
    expect((await inForce()).presets).toEqual([
      { name: 'opus', command: ['claude', '--model', 'opus'], prompt: ['{prompt}'] },
    ]);
    expect(readFileSync(join(app.home, 'settings.json'), 'utf8')).toContain('// Mine');
  });

  await test.step('a grant is added and revoked, and a failure to list them is shown', async () => {
    const grants = page.getByRole('region', { name: 'Grants' });
    await click(desktop, grants.getByLabel('What'));
    await input.type('may close\n');
    await expect(grants.getByLabel('What')).toHaveValue('close');
    await click(desktop, button(grants, 'Grant'));
    await expect(button(grants, 'Revoke')).toBeVisible();
    expect(await app.run('grant.list')).toMatchObject([{ grant: 'close', holder: pane.id }]);
    await expectAccessible(page);
    await click(desktop, button(grants, 'Revoke'));
    await expect(button(grants, 'Revoke')).toBeHidden();
    expect(await app.run('grant.list')).toEqual([]);
    write(app.home, { 'grants.json': '{' });
    await click(desktop, button(grants, 'Grant'));
    await expect(page.getByRole('alert')).toContainText('grants.json');
    await click(desktop, button(page, 'Dismiss'));
    await expect(page.getByRole('alert')).toBeHidden();
  });

  await test.step('a shortcut is recorded, unless it is taken or needed for typing', async () => {
    const recorder = button(page, /^New tab: /);
    const record = async (key: string) => {
      await click(desktop, recorder);
      await expect(recorder).toHaveText('Press keys…');
      await input.key(key);
    };
    await record('Control+Shift+W');
    await expect(page.getByText('is taken by "Close the pane or tab"')).toBeVisible();
    await record('n');
    await expect(page.getByText('N is needed for typing')).toBeVisible();
    await record('Backspace');
    await expect(recorder).toHaveText('None');
    await record('Alt+n');
    await expect(recorder).toHaveText('Alt+N');
    expect(tabsOf(await app.state())).toHaveLength(2);
    await input.key('Alt+n');
    await app.until('a new tab', (state) => tabsOf(state).length === 3);
    await input.key('Control+,');
    await click(desktop, button(page, 'Reset: New tab'));
    await expect(recorder).toHaveText('Ctrl+Shift+T');
  });

  await test.step("the file opens in the operator's editor, which has focus", async () => {
    await click(desktop, button(page, 'Edit the file'));
    await expect(page.getByRole('tab', { selected: true })).toHaveText('settings.json');
    await expect(page.locator('.xterm textarea')).toBeFocused();
    await input.type('{ "poolSize": 1 }\n');
    await app.until('the change to apply', ({ pool }) => pool.size === 1);
  });
});
