import { readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Page } from '@playwright/test';
import { branchesOf, commit, createRepository, git, write } from '../test/projects/repository';
import { startHost } from '../test/remote/sshd';
import { type App, centre, expect, pointOf, tabsOf, test, until } from './support';
import { expectAccessible } from './support/axe';
import { button, click } from './support/launcher';

test.skip(process.platform === 'win32', 'The panes run POSIX programs.');
test.use({
  appOptions: { settings: { editor: ['sh', '-c', 'echo "$0" >~/opened; read line', '{path}:{line}'] } },
});

const CART = `// The shopping cart.
import { prices } from './prices.js';

export function total(items) {
  let sum = 0;
  for (const item of items) sum += prices[item.id];
  return sum;
}
${Array.from({ length: 40 }, (_, index) => `\nexport const size${index} = ${index};`).join('')}
`;

function createShop(home: string) {
  const shop = createRepository(join(home, 'shop'), {
    'src/cart.js': CART,
    'src/old name.js': 'export const unchanged = true;\n',
    'notes.txt': 'one\r\ntwo\r\n',
  });
  git(shop, 'config', 'user.name', 'Operator');
  git(shop, 'config', 'user.email', 'operator@example.com');
  return shop;
}

/** It takes pasted text, as an agent does, and shows the prompts that it gets. */
const AGENT = String.raw`stty -echo; printf '\033[?2004h'; exec cat`;

const startTask = (app: App, project: string, name: string) =>
  app.run('task.new', { name, project, worktree: true, command: ['sh', '-c', AGENT] });

function replace(checkout: string, from: string, to: string) {
  write(checkout, { 'src/cart.js': readFileSync(join(checkout, 'src/cart.js'), 'utf8').replace(from, to) });
}

const line = (page: Page, text: string) => page.locator('.diff-line', { hasText: text });
const numberOf = (page: Page, text: string) => line(page, text).locator('.diff-gutter').last();

test('a review is live, survives a tear-off and a kill, and sends its comments as one prompt', async ({
  app,
  desktop,
}) => {
  test.slow();
  const { input } = desktop;
  const shop = createShop(app.userHome);
  const { cwd, pane } = await startTask(app, shop, 'Dark mode');
  const { tab, window } = await app.run('task.review', { id: 'Dark mode', focus: true });
  let page = await app.page(window);
  await expect(page.getByText('No changes yet')).toBeVisible();

  await test.step('commits and files of every kind appear as they are saved, and text stays text', async () => {
    git(cwd, 'mv', 'src/old name.js', 'src/né "w".js');
    commit(cwd, 'Rename', {});
    replace(cwd, 'prices[item.id];', 'prices[item.id] * item.count;');
    replace(cwd, 'size30 = 30', 'size30 = 31');
    write(cwd, {
      'notes.txt': 'one\r\n<img src=x> \u202etwo\r\n',
      'logo.png': Buffer.from([0, 1, 2]),
      'yarn.lock': Array.from({ length: 5000 }, (_, index) => `package ${index}\n`).join(''),
    });
    await expect(page.getByRole('treeitem')).toHaveText([
      'src',
      /^Mcart.js/,
      /^Rné "w".js/,
      /^Alogo.png/,
      /^Mnotes.txt/,
      /^Ayarn.lock/,
    ]);
    await expect(line(page, 'item.count').locator('.token.keyword').first()).toHaveText('for');
    await expect(line(page, 'item.count').locator('.diff-code-edit').last()).toContainText('count');
    await expectAccessible(page);
    await click(desktop, page.getByRole('treeitem', { name: 'notes.txt' }));
    await expect(line(page, 'img').locator('.diff-code')).toHaveText('<img src=x> <U+202E>two');
    await expect(page.getByText('A binary file.')).toBeVisible();
    await click(desktop, button(page, 'Show 5,000 lines'));
    await expect(line(page, 'package 1').first()).toBeAttached();
    expect(await page.locator('.diff-line').count()).toBeLessThan(150);
    const { json } = await app.cli('task', 'diff', 'Dark mode', '--json');
    expect(json).toMatchObject({ base: 'main', files: { length: 5 } });
    expect(json.files).toContainEqual({ path: 'src/cart.js', status: 'modified', added: 2, removed: 2 });
  });

  await test.step('comments are made by pointer and by keys, and follow their lines', async () => {
    await click(desktop, page.getByRole('treeitem', { name: 'cart.js' }));
    await input.drag(await pointOf(numberOf(page, 'let sum')), await pointOf(numberOf(page, 'item.count')));
    const first = page.getByRole('textbox', { name: 'Comment on src/cart.js, lines 5–6' });
    await expect(first).toBeFocused();
    await input.type('Count may be missing.');
    replace(cwd, '// The shopping cart.', '// The shopping cart.\n// With counts.');
    await expect(page.getByRole('textbox', { name: 'lines 6–7' })).toBeFocused();
    await input.type(' Use 1.');
    await input.key('Escape');
    await click(desktop, line(page, 'let sum').locator('.diff-code'));
    await input.type('kc');
    await expect(page.getByRole('textbox', { name: 'line 5' })).toBeFocused();
    await input.type('Name it subtotal.');
    await input.key('Control+Enter');
    await input.type('e');
    await until(
      'the editor',
      () => readFileSync(join(app.userHome, 'opened'), 'utf8') === `${cwd}/src/cart.js:5\n`,
    );
    // The view is mounted again after that tab, so the window must have shown it before the test goes on.
    await expect(page.locator('.xterm-helper-textarea')).toBeFocused();
    await input.key('Enter');
    await expect(page.getByRole('tab')).toHaveCount(3);
    await expect(page.getByRole('region', { name: 'Changes' })).toBeFocused();
    await input.type('v');
    await expect(page.getByText('1 viewed')).toBeVisible();
    await expect(line(page, 'item.count')).toHaveCount(0);
  });

  await test.step('torn off, it keeps its place and goes on working', async () => {
    // The rows change in the same frame as the scroll, as they may while an agent works.
    await button(page.getByRole('group', { name: 'logo.png' }), 'Fold').evaluate((fold: HTMLElement) => {
      fold.closest('.review-list')!.scrollTo(0, 1700);
      fold.click();
    });
    await expect(line(page, 'package 80')).toBeInViewport();
    await input.drag(centre((await app.tab(tab)).rect), { x: 300, y: 300 });
    const torn = await app.until('a new window', ({ windows }) =>
      windows.find(({ id, painted }) => id !== window && painted),
    );
    page = await app.page(torn.id);
    await expect(line(page, 'package 80')).toBeInViewport();
    await app.run('window.move', { id: torn.id, x: 0, y: 0, width: 1400, height: 800 });
    await click(desktop, page.getByRole('treeitem', { name: 'cart.js' }));
    // A file that changes again is no longer viewed.
    replace(cwd, 'size30 = 31', 'size30 = 32');
    await expect(line(page, 'size30 = 32').locator('.diff-code')).toHaveText([/= 30/, /= 32/]);
    await click(desktop, button(page, /unchanged lines/));
    await expect(line(page, 'size10')).toBeVisible();
    await expectAccessible(page);
  });

  await test.step('drafts outlive a kill, and are sent with their lines of today', async () => {
    await app.kill('main');
    await app.start();
    const { id } = await app.windowOf(tab);
    await app.run('window.move', { id, width: 640 });
    await app.run('window.focus', { id });
    page = await app.page(id);
    await expect(page.getByRole('textbox').last()).toHaveValue('Count may be missing. Use 1.');
    await click(desktop, button(page, 'Send 2 comments'));
    const text = await app.waitForText(pane, 'Use 1.');
    expect(text).toContain('1. src/cart.js, line 5:\n>  export function total(items) {\nName it subtotal.');
    expect(text).toContain('2. src/cart.js, lines 6–7:');
    await expect(button(page, 'Send comments')).toBeDisabled();
    await app.run('task.finish', { id: 'Dark mode' });
    expect(tabsOf(await app.state()).map((each) => each.id)).not.toContain(tab);
  });
});

test('two tasks collide, and are merged in turn through a failed check, a kill and a conflict', async ({
  app,
  desktop,
}) => {
  const shop = createShop(app.userHome);
  test.slow();
  const check = 'echo checking; while [ -f ~/hold ]; do sleep 0.05; done; ! grep -r TODO src';
  commit(shop, 'Check', {
    '.mullion.json': JSON.stringify({ check, teardown: 'echo $PORT >~/torn-down; [ ! -f ~/hold ]' }),
  });
  const [dark, tax] = [await startTask(app, shop, 'Dark mode'), await startTask(app, shop, 'Tax')];
  const agent = `printf '\\033]7501;state=idle\\033\\\\'; exec sh`;
  const { pane: inside } = await app.run('pane.split', { id: tax.pane, command: ['sh', '-c', agent] });
  const { window } = await app.run('task.review', { id: 'Tax', focus: true });
  let page = await app.page(window);
  const start = git(shop, 'rev-parse', 'main');

  await test.step('the operator and the agent hear of the conflict before anything is committed', async () => {
    replace(dark.cwd, 'let sum = 0;', 'let sum = 1; // TODO');
    replace(tax.cwd, 'let sum = 0;', 'let sum = TAX;');
    await expect(
      page.getByRole('status').filter({ hasText: 'conflicts with Dark mode: src/cart.js' }).first(),
    ).toBeVisible();
    expect((await app.run('task.diff', { id: 'Dark mode' })).conflicts).toEqual([
      { with: 'Tax', files: ['src/cart.js'] },
    ]);
    await app.send(inside, 'mullion mail inbox --wait; mullion task merge Tax --commit');
    await app.waitForText(inside, 'Your work conflicts with Dark mode: src/cart.js');
    await click(desktop, button(page, 'Deny'));
    await app.waitForText(inside, 'needs the "merge" grant');
    await app.run('pane.close', { id: inside });
    await app.run('view.open', { view: 'reservations', focus: true });
    await expect(page.getByRole('treeitem', { name: 'cart.js' })).toContainText(
      'Dark mode conflicts with Tax',
    );
  });

  await test.step('a failed check is handed to the agent', async () => {
    await app.run('task.review', { id: 'Dark mode', focus: true });
    await click(desktop, button(page, 'Merge…'));
    await expect(page.getByRole('dialog')).toContainText('Commit 1 uncommitted file first');
    await expectAccessible(page);
    await desktop.input.key('Enter');
    await click(desktop, button(page, 'Approve'));
    await expect(page.getByRole('dialog', { name: 'was not merged' })).toContainText('ended with code 1');
    await click(desktop, button(page, 'Hand it to the agent'));
    await app.waitForText(dark.pane, /let sum = 1; \/\/ TODO\nFix the cause/);
    const { code, json } = await app.cli('task', 'merge', 'Dark mode', '--json');
    expect([code, json.failed]).toMatchObject([1, { command: check, exitCode: 1 }]);
  });

  await test.step('a kill during the check merges nothing, and loses nothing', async () => {
    replace(dark.cwd, ' // TODO', '');
    write(app.userHome, { hold: '' });
    await click(desktop, button(page, 'Merge…'));
    await click(desktop, page.getByRole('dialog').getByRole('button', { name: 'Merge', exact: true }));
    await expect(page.getByRole('dialog').locator('pre')).toContainText('checking');
    await app.kill('main');
    rmSync(join(app.userHome, 'hold'));
    await app.start();
    page = await app.page(window);
    expect([git(shop, 'rev-parse', 'main'), git(dark.cwd, 'status', '--porcelain')]).toEqual([start, '']);
    expect(git(dark.cwd, 'show', 'HEAD:src/cart.js')).toContain('let sum = 1;\n');
  });

  await test.step('a squashed task is finished with nothing to lose', async () => {
    await click(desktop, button(page, 'Merge…'));
    await click(desktop, page.getByLabel('Squash into one commit'));
    await click(desktop, page.getByRole('dialog').getByRole('button', { name: 'Merge', exact: true }));
    await click(desktop, button(page, 'Finish the task…'));
    await expect(page.getByRole('dialog')).toContainText('All of its work is committed and merged.');
    await click(desktop, button(page, 'Finish and remove worktree'));
    await expect.poll(() => branchesOf(shop)).toEqual(['main', 'task/tax']);
    expect(readFileSync(join(app.userHome, 'torn-down'), 'utf8')).toMatch(/^\d+\n$/);
    expect(git(shop, 'log', '--format=%s')).toBe('Dark mode\nCheck\nStart');
  });

  await test.step('the other now conflicts with the base, until that is resolved', async () => {
    const { code, json } = await app.cli('task', 'merge', 'Tax', '--commit', '--hand-over', '--json');
    expect([code, json.conflicts]).toEqual([1, ['src/cart.js']]);
    await app.waitForText(tax.pane, 'Merge main into your branch');
    await app.run('view.open', { view: 'launcher', focus: true });
    const conflict = page.getByText('conflicts with main: src/cart.js').first();
    await expect(conflict).toBeVisible();
    git(tax.cwd, 'merge', '-X', 'ours', 'main');
    await expect(conflict).toHaveCount(0);
    await click(desktop, button(page, 'Finish Tax').first());
    await click(desktop, button(page.getByRole('dialog'), 'Merge…'));
    await click(desktop, page.getByRole('dialog').getByRole('button', { name: 'Merge', exact: true }));
    await click(desktop, button(page, 'Finish the task…'));
    await expect(page.getByRole('dialog')).toContainText('All of its work is committed and merged.');
    expect(readFileSync(join(shop, 'src/cart.js'), 'utf8')).toContain('let sum = TAX;');
  });

  await test.step('a branch is pushed, and a failed teardown keeps its worktree', async () => {
    git(app.userHome, 'init', '--bare', 'origin.git');
    git(shop, 'remote', 'add', 'origin', join(app.userHome, 'origin.git'));
    write(tax.cwd, { 'rates.js': '' });
    expect((await app.cli('task', 'push', 'Tax', '--commit')).stdout).toBe('Pushed task/tax to origin.\n');
    expect(git(join(app.userHome, 'origin.git'), 'ls-tree', '--name-only', 'task/tax')).toContain('rates.js');
    write(app.userHome, { hold: '' });
    await expect(app.run('task.finish', { id: 'Tax', discard: true })).rejects.toThrow(
      /worktree stays.*teardown/,
    );
    const remove = ['project', 'remove-worktree', 'Tax', '--project', shop, '--discard', '--json'];
    expect((await app.cli(...remove)).json.error.code).toBe('teardown-failed');
    expect((await app.cli(...remove, '--no-teardown')).json).toEqual({ removed: tax.cwd });
  });
});

test('a project on another host is reviewed, warned of conflicts and merged there', async ({
  stoppedApp: app,
  desktop,
}) => {
  test.slow();
  const host = await startHost();
  try {
    const shop = createShop(host.home);
    commit(shop, 'Check', { '.mullion.json': JSON.stringify({ check: 'echo $SSH_CONNECTION >~/checked' }) });
    const project = `ssh://box${shop}`;
    await app.start({ env: { PATH: [host.environment.PATH, app.env.PATH].join(delimiter) } });
    await app.run('project.approve', { project });
    const { window } = await app.run('task.new', { name: 'Dark mode', project, worktree: true });
    await app.run('task.new', { name: 'Tax', project, worktree: true });
    await app.run('task.review', { id: 'Dark mode', focus: true });
    const page = await app.page(window);
    await expect(page.getByText('No changes yet')).toBeVisible();

    for (const [index, { panes }] of (await app.run('task.list', { project })).entries()) {
      await app.waitForText(panes[0], 'box$');
      await app.send(panes[0], `sed -i 's/sum = 0/sum = ${index + 1}00/' src/cart.js`);
    }
    await expect(line(page, 'sum = 100')).toBeVisible();
    await expect(page.locator('.review-warnings')).toHaveText('conflicts with Tax: src/cart.js');
    await click(desktop, button(page, 'Merge…'));
    await click(desktop, page.getByRole('dialog').getByRole('button', { name: 'Merge', exact: true }));
    await click(desktop, button(page, 'Finish the task…'));
    await click(desktop, button(page, 'Finish and remove worktree'));
    await expect.poll(() => branchesOf(shop)).toEqual(['main', 'task/tax']);
    expect(readFileSync(join(shop, 'src/cart.js'), 'utf8')).toContain('sum = 100');
    expect(readFileSync(join(host.home, 'checked'), 'utf8')).toMatch(/\d/);
    expect(await app.run('task.list', { project })).toMatchObject([
      { name: 'Tax', behind: 1, added: 1, removed: 1, conflicts: [{ with: 'main', files: ['src/cart.js'] }] },
    ]);
    await app.quit({ endPanes: true });
  } finally {
    await host.stop();
  }
});
