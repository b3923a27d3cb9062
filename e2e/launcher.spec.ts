import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { branchesOf, commit, createRepository, git, write } from '../test/projects/repository';
import { startHost } from '../test/remote/sshd';
import { expect, isAlive, panesOf, tabsOf, test, until } from './support';
import { expectAccessible } from './support/axe';
import { answer, button, click, createShop, installAgents, rowOf } from './support/launcher';

test.skip(process.platform === 'win32', 'The stand-in agents are shell scripts.');
test.use({ appOptions: { settings: { welcome: true, theme: 'dark' } } });

/** Whether that process has an inotify watch on the folder. */
function watches(pid: number, folder: string): boolean {
  const inode = ` ino:${statSync(folder).ino.toString(16)} `;
  return readdirSync(`/proc/${pid}/fdinfo`).some((descriptor) => {
    try {
      return readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, 'utf8').includes(inode);
    } catch {
      return false;
    }
  });
}

test('projects open one way, share nothing, and release everything on closing', async ({
  stoppedApp: app,
  desktop,
}) => {
  installAgents(app, 'claude');
  const shop = createShop(app);
  const blog = createRepository(join(app.userHome, 'my blog'), {}, 'drafts');
  symlinkSync(shop, join(app.userHome, 'link'));
  const { pids, windows } = await app.start();
  const page = await app.page();
  const heading = page.locator('.launcher-heading');

  await test.step('a path is completed with Tab, and a wrong one says so', async () => {
    await expect(page.getByRole('combobox')).toBeFocused();
    await answer(desktop, page, '~/nowhere');
    await expect(page.getByRole('alert')).toContainText('nowhere is not a folder that exists');
    await desktop.input.key('Control+A');
    await desktop.input.type('~/code/s');
    await expect(page.getByRole('option')).toContainText(['Open ~/code/s', 'shop']);
    await desktop.input.key('Tab');
    await expect(page.getByRole('combobox')).toHaveValue(`${shop}/`);
    await desktop.input.key('Enter');
    await expect(heading).toContainText(/shop.*main/);
  });

  await test.step('a link and a trailing slash name the project that is open', async () => {
    const before = tabsOf(await app.state());
    expect((await app.cli('open', 'link/', '--json')).json).toMatchObject({
      project: shop,
      tab: before.at(-1)!.id,
    });
    expect(tabsOf(await app.state())).toHaveLength(before.length);
  });

  await test.step('a second launch opens its folder, with its own branch and variables', async () => {
    await app.launch({ args: [blog], focus: false, pages: false });
    const { id } = await app.until('its shell', (state) =>
      panesOf(state).find(({ cwd, pid }) => cwd === blog && pid),
    );
    await app.send(id, 'echo "in <$MULLION_PROJECT>"');
    await app.waitForText(id, `in <${blog}>`);
  });

  const view = await app.page(windows[0]!.id);
  await test.step('each follows its own branch', async () => {
    await app.run('task.new', { name: 'Edit', project: blog });
    await app.run('open', { folder: shop });
    git(blog, 'checkout', '-b', 'spring');
    await expect(view.getByRole('region', { name: 'Tasks in my blog' })).toContainText('spring');
    await expect(view.locator('.launcher-heading')).toContainText(/shop.*main/);
  });

  await test.step('closing one ends its panes, reservations and watchers, and only its own', async () => {
    const { pane, cwd } = await app.run('task.new', {
      name: 'post',
      project: 'my blog',
      preset: 'claude',
      worktree: true,
    });
    const { pid } = await app.pane(pane);
    await app.send(pane, 'mullion coordination reserve --pattern posts');
    await expect(rowOf(view, 'post').getByTitle('1 reservation: posts')).toBeVisible();
    const watched = () => [shop, blog, cwd].map((folder) => watches(pids.main, folder));
    await expect.poll(watched).toEqual([true, true, true]);

    expect((await app.cli('project', 'close', 'my blog')).code).toBe(0);
    expect(await app.run('coordination.list', { active: true })).toEqual([]);
    await expect.poll(watched).toEqual([true, false, false]);
    await until('its agent to end', () => !isAlive(pid!));
    await expect(view.getByRole('list', { name: 'Recent projects' })).toContainText('my blog');
  });

  await test.step("a pane's window shows its branch, and hidden panes are not watched", async () => {
    await app.run('open', { folder: shop, focus: true });
    await expect(view.getByTitle('On the branch main')).toBeVisible();
    git(shop, 'checkout', '-b', 'next');
    await expect(view.getByTitle('On the branch next')).toBeVisible();
    await app.run('tab.select', { id: windows[0]!.tabs[0]!.id });
    await expect.poll(() => watches(pids.main, shop)).toBe(false);
  });

  await test.step('bad input says what to do, and makes nothing', async () => {
    mkdirSync(join(app.userHome, 'plain'));
    git(shop, 'branch', 'task/taken');
    const refusingServer = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    await once(refusingServer, 'listening');
    const host = `ssh://127.0.0.1:${(refusingServer.address() as AddressInfo).port}/srv`;
    const made = async () => [
      await app.run('project.list'),
      tabsOf(await app.state()).length,
      branchesOf(shop),
    ];
    const before = await made();
    const task = { name: 'x', project: shop, worktree: true };
    const refusals: [string, object, RegExp][] = [
      ['open', { folder: 'gone' }, /gone is not a folder that exists/],
      ['open', { folder: host }, /127\.0\.0\.1/],
      ['task.new', { ...task, project: 'plain' }, /not a git repository.*without a worktree/],
      ['task.new', { ...task, name: 'Taken' }, /task\/taken exists already.*another name/],
      ['task.new', { ...task, preset: 'codex' }, /Codex is not installed.*Install it/],
      ['task.new', { ...task, window: 'w-none' }, /no window "w-none"/],
    ];
    try {
      for (const [command, input, message] of refusals)
        await expect(app.run(command, input)).rejects.toThrow(message);
    } finally {
      refusingServer.close();
    }
    expect(await made()).toEqual(before);
    const listed = async (all: boolean) => (await app.run('task.list', { project: shop, all })).length;
    expect([await listed(false), await listed(true)]).toEqual([0, 1]);
  });
});

test('tasks restart and finish, and work is never deleted without consent', async ({
  stoppedApp: app,
  desktop,
}) => {
  installAgents(app, 'claude');
  const shop = createShop(app);
  const { windows } = await app.start();
  await app.run('window.move', { id: windows[0]!.id, width: 640 });
  await app.run('open', { folder: shop });
  const page = await app.page();
  const dialog = page.getByRole('dialog');
  const taskCalled = (name: string) =>
    until(`the task ${name}`, async () =>
      (await app.run<any[]>('task.list')).find((task) => task.name === name),
    );
  const start = async (name: string) => {
    await expect(page.getByRole('radio', { name: 'Claude Code' })).toBeChecked();
    const field = page.getByRole('textbox', { name: 'Task name' });
    await click(desktop, field);
    await expect(field).toBeFocused();
    await desktop.input.type(`${name}\n`);
  };

  await test.step('slow work shows its progress, and a cancel leaves nothing', async () => {
    const [hook, began] = [join('.git', 'hooks', 'post-checkout'), join(app.userHome, 'began')];
    write(shop, { [hook]: `#!/bin/sh\ntouch "${began}"; sleep 600\n` }, 0o755);
    await start('Slow');
    await expect(page.getByRole('progressbar', { name: 'Making a worktree for Slow' })).toBeVisible();
    await until('the hook to run', () => existsSync(began));
    await expect(button(page, /Continue/)).toBeHidden();
    await click(desktop, button(page, 'Cancel'));
    await expect.poll(() => branchesOf(shop)).toEqual(['main']);
    expect(git(shop, 'worktree', 'list').split('\n')).toHaveLength(1);
    rmSync(join(shop, hook));
  });

  await test.step('a name stays text', async () => {
    const name = `<img src=x> $(touch pwned) "it's" ../..`;
    await start(name);
    await expect(rowOf(page, name)).toContainText('task/img-src-x-touch-pwned-it-s');
    const { id, cwd } = await taskCalled(name);
    expect([await page.locator('img').count(), git(cwd, 'status', '--short')]).toEqual([0, '']);
    expect((await app.cli('task', 'finish', id, '--remove-worktree')).stdout).toContain('is removed');
    expect([existsSync(cwd), branchesOf(shop)]).toEqual([false, ['main']]);
  });

  await test.step('an agent removes its own worktree, though its command ends with its pane', async () => {
    await start('Done');
    await app.send((await taskCalled('Done')).panes[0], 'mullion task finish Done --remove-worktree');
    await expect.poll(() => branchesOf(shop)).toEqual(['main']);
  });

  await test.step('restarting asks first, and then runs the program again', async () => {
    await start('Cart');
    const { pid } = await app.pane((await taskCalled('Cart')).panes[0]);
    await click(desktop, button(page, 'Restart Cart'));
    await click(desktop, button(dialog, 'Restart'));
    await until('the old program to end', () => !isAlive(pid!));
    await expect(rowOf(page, 'Cart')).toContainText('claude started');
  });

  const { cwd, panes } = await taskCalled('Cart');
  await test.step('neither a script nor an agent can delete unsaved work', async () => {
    commit(cwd, 'Add totals', { 'src/totals.ts': '' });
    await app.send(
      panes[0],
      'echo x > src/cart.ts; mullion coordination reserve --pattern src; mullion task finish Cart --discard',
    );
    await app.waitForText(panes[0], 'Only the operator may discard work');
    await click(desktop, page.getByRole('button', { name: 'Deny' }));
    const refused = await app.cli('task', 'finish', 'Cart', '--remove-worktree');
    expect([refused.code, refused.stderr]).toEqual([
      2,
      expect.stringContaining('1 uncommitted file and 1 unmerged commit'),
    ]);
    expect(await taskCalled('Cart')).toMatchObject({
      branch: 'task/cart',
      changed: ['src/cart.ts'],
      holds: ['src'],
    });
    await click(desktop, button(page, '1 changed'));
    await expect(page.getByRole('list', { name: 'Changed files of Cart' })).toHaveText(
      'modified src/cart.ts',
    );
    await expectAccessible(page);
  });

  await test.step('finishing ends its panes and reservations, and keeps the worktree', async () => {
    const { pid } = await app.pane(panes[0]);
    await click(desktop, button(page, 'Finish Cart'));
    await expect(dialog).toContainText(/Add totals.*src\/cart\.ts/);
    await expect(button(dialog, 'Finish and remove worktree')).toBeDisabled();
    await expectAccessible(page);
    await desktop.input.key('Enter');
    await until('its agent to end', () => !isAlive(pid!));
    await expect.poll(() => app.run('coordination.list', { active: true })).toEqual([]);
    await expect(button(page, 'Continue with cart')).toBeVisible();
  });

  await test.step('its branch is offered again, and goes only with consent', async () => {
    await start('Cart');
    await expect(page.getByRole('alert')).toContainText('task/cart exists already');
    await click(desktop, button(page, 'Continue with that branch'));
    await expect(rowOf(page, 'Cart')).toContainText('1 changed');
    await click(desktop, button(page, 'Finish Cart'));
    await click(desktop, dialog.getByRole('checkbox', { name: 'Delete this work for good' }));
    await click(desktop, button(dialog, 'Finish and remove worktree'));
    await expect.poll(() => [existsSync(cwd), branchesOf(shop)]).toEqual([false, ['main']]);
  });
});

test('a remote project opens in the Launcher, which says what its host lacks', async ({
  stoppedApp: app,
  desktop,
}) => {
  const host = await startHost({ bare: true });
  try {
    await app.start({ env: host.environment });
    const page = await app.page();
    await expect(page.getByRole('combobox')).toBeFocused();
    await answer(desktop, page, `ssh://127.0.0.1:${host.port}${host.home}`, 'Connect to');
    await expect(page.getByRole('status').filter({ hasText: 'tmux' })).toBeVisible();
    await expect(page.getByRole('checkbox', { name: 'Own worktree' })).toBeHidden();
    await click(desktop, page.getByRole('radio', { name: 'Shell' }));
    await desktop.input.type('Deploy\n');
    const tab = await app.until('the task', (state) => tabsOf(state).find(({ task }) => task === 'Deploy'));
    await app.send(tab.panes[0]!.id, 'echo "at $PWD"');
    await app.waitForText(tab.panes[0]!.id, `at ${host.home}`);
  } finally {
    await app.dispose();
    await host.stop();
  }
});
