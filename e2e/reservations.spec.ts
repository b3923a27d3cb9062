import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../test/projects/repository';
import { expect, test, until } from './support';
import { expectAccessible } from './support/axe';
import { openAgent, overHttp } from './support/coordination';
import { createShop } from './support/launcher';

const MARKUP = '<img src=x onerror=alert(1)>';

test('the Reservations view shows what agents reserve, live, and the operator can step in', async ({
  app,
}) => {
  const scope = createShop(app, ['src/api/auth.ts', 'src/ui/Cart.tsx']);
  const [api, web] = [await openAgent(app, 'api', scope), await openAgent(app, 'web', scope)];
  const { tab: viewTab } = await app.run('view.open', { view: 'reservations', focus: true });
  let page = await app.page();
  const row = (name: RegExp) => page.getByRole('treeitem', { name });
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const badges = (tab: string) => page.locator(`[data-tab="${tab}"]`).getByRole('img');
  const reservations = () => app.run('coordination.list', { active: true });

  await test.step("with nothing reserved it offers the hooks, and a pane's edit then makes a reservation", async () => {
    await page.getByRole('combobox', { name: 'Project' }).selectOption('shop');
    await button('Install hooks').click();
    await expect(page.getByText('Restart your agents')).toBeVisible();
    const { hooks } = JSON.parse(readFileSync(join(scope, '.claude/settings.local.json'), 'utf8'));
    await app.send(
      web.pane,
      `echo '{"tool_input":{"file_path":"README.md"}}' | ${hooks.PreToolUse[0].hooks[0].command}`,
    );
    await expect(row(/^README/)).toContainText('webexclusive');
    await app.run('coordination.release', { scope, owner: web.id });
  });

  await test.step('a reservation from a pane appears in the tree and on its tab, in the colour of its task', async () => {
    await app.send(api.pane, `mullion coordination reserve --pattern src/api/ --reason '${MARKUP}'`);
    await expect(row(/^api/)).toHaveText(`api${MARKUP}apiexclusive15 min left`);
    await expect(badges(api.tab)).toHaveAccessibleName('1 reservation');
    const taskColour = await page
      .locator(`[data-tab="${api.tab}"] .task-dot`)
      .evaluate((dot) => getComputedStyle(dot).backgroundColor);
    await expect(row(/^api/).getByTitle(api.name)).toHaveCSS('color', taskColour);
  });

  await test.step('so do a shared reservation over HTTP, a conflict, a wait and a write that bypasses the hooks', async () => {
    const reservation = { agent_id: web.id, project: 'shop', path_pattern: '*.md' };
    await until('the server', () => overHttp(app)('POST /api/reservations', reservation));
    await expect(row(/^\*\.md/)).toContainText('webshared');
    await expect(row(/^README/)).toContainText('under *.md');

    const reserve = 'mullion coordination reserve --pattern src/api/auth.ts';
    await app.send(web.pane, `${reserve} || ${reserve} --wait 60`);
    await expect(page.getByLabel('Recent conflicts')).toContainText(
      'web wanted src/api/auth.ts, but api had src/api/',
    );
    await expect(page.getByLabel('Waiting')).toContainText('web waits for api');
    write(scope, { 'src/ui/Cart.tsx': 'changed' });
    await expect(row(/^Cart/)).toContainText('modified without a reservation');
  });

  await test.step('by keyboard, a folder opens to the files that it covers, and its reservation is extended', async () => {
    await page.getByRole('tree').focus();
    for (const key of ['Home', 'ArrowDown', 'ArrowDown', 'ArrowRight']) await page.keyboard.press(key);
    await expect(row(/^auth/)).toContainText('under src/api/');
    for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await expect(row(/^api/)).toContainText('30 min left');
  });

  await test.step('a message stays text, and shows on the tab until it is read', async () => {
    await button(`Message api (${api.name})`).click();
    await page.keyboard.type(MARKUP);
    await expectAccessible(page);
    await page.keyboard.press('Control+Enter');
    await expect(badges(api.tab)).toHaveAccessibleName('1 reservation, 1 unread message');
    await expect(page.getByRole('listitem', { name: api.name })).toContainText(`operator: ${MARKUP}`);
    await expectAccessible(page);
    await app.send(api.pane, 'mullion mail inbox');
    await expect(badges(api.tab)).toHaveAccessibleName('1 reservation');
  });

  await test.step('a rename reaches the pane, and a name that is taken is refused', async () => {
    await button(`Rename api (${api.name})`).click();
    await page.getByLabel('Name', { exact: true }).fill(web.name);
    await button('Rename').click();
    await expect(page.getByRole('dialog')).toContainText('is already named');
    await page.getByLabel('Name', { exact: true }).fill('router');
    await button('Rename').click();
    await expect(page.getByRole('listitem', { name: 'api (router)' })).toBeVisible();
    await expect.poll(async () => (await app.pane(api.pane)).name).toBe('router');
  });

  await test.step('torn off, the view still works: a release wakes the waiter, whose reservation is then transferred', async () => {
    page = await app.page((await app.run('tab.tear-off', { id: viewTab })).window);
    await button('Release').click();
    await app.waitForText(web.pane, /\d+ {2}src\/api\/auth\.ts/);
    await row(/^auth.*exclusive/).click();
    await button('Transfer…').click();
    await page.getByLabel('New holder').selectOption('api (router)');
    await button('Transfer').click();
    await expect(row(/^auth/)).toContainText('apiexclusive');
    expect(await reservations()).toMatchObject([
      { owner: api.id, pattern: 'src/api/auth.ts' },
      { owner: web.id },
    ]);
  });

  await test.step("the holder's pane is one click away, and closing it frees the file", async () => {
    await button('Go to pane').click();
    await app.until('the pane to have focus', ({ focus, windows }) =>
      windows.some(({ id, activeTab }) => id === focus.window && activeTab === api.tab),
    );
    await app.run('tab.close', { id: api.tab });
    await expect(page.getByRole('listitem', { name: 'router' })).toHaveCount(0);
    expect(await reservations()).toMatchObject([{ owner: web.id }]);
  });
});

test("a shell's write under another task's reservation is flagged in the row, the view and the commands", async ({
  app,
}) => {
  const project = createShop(app, ['src/cart.js']);
  const [a, b] = [
    await app.run('task.new', { name: 'a', project, worktree: true }),
    await app.run('task.new', { name: 'b', project, worktree: true }),
  ];
  await app.send(a.pane, "mullion coordination reserve --pattern 'src/**' && echo mine > src/mine.js");
  await app.run('view.open', { view: 'launcher', focus: true });
  const [page, { name }] = [await app.page(), await app.pane(a.pane)];
  await expect(page.getByRole('button', { name: '1 changed' })).toBeVisible();
  await app.send(b.pane, 'echo theirs > src/cart.js');

  await expect(page.getByRole('alert')).toHaveText('Changed src/cart.js, which “a” has reserved');
  await expectAccessible(page);
  expect((await app.run('task.list', { project })).map(({ breaches }) => breaches)).toEqual([
    [],
    [{ path: 'src/cart.js', holder: name, pattern: 'src/**' }],
  ]);
  const listed = await app.cli('coordination', 'unheld', '--scope', project);
  expect(listed.stdout).toBe(`modified  ${join(b.cwd, 'src/cart.js')}  RESERVED BY ${name} (src/**)\n`);

  await app.run('view.open', { view: 'reservations', focus: true });
  await page.getByRole('combobox', { name: 'Project' }).selectOption('shop');
  await expect(page.getByRole('treeitem', { name: /^cart\.js/ })).toContainText(
    'modified in b, but reserved by a',
  );
  await app.run('coordination.release', { scope: project, owner: name });
  await app.run('view.open', { view: 'launcher', focus: true });
  await expect(page.getByRole('button', { name: '1 changed' })).toHaveCount(2);
  await expect(page.getByRole('alert')).toHaveCount(0);
});
