import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { addSubmodule, branchesOf, commit, createRepository, git, write } from '../test/projects/repository';
import { type App, type Desktop, expect, isAlive, panesOf, tabsOf, test } from './support';
import { expectAccessible } from './support/axe';
import { button, click, createShop } from './support/launcher';

test.skip(process.platform === 'win32', 'The panes run POSIX programs.');

/** A real `.asar` archive, which Electron's `fs` takes for a folder. */
function writeArchive(folder: string) {
  const index = Buffer.from('{"files":{"a":{"size":0,"offset":"0"}}}'.padEnd(40));
  const sizes = Buffer.from(Uint32Array.of(4, 48, 44, 40).buffer);
  write(folder, { archive: Buffer.concat([sizes, index]) });
  renameSync(join(folder, 'archive'), join(folder, 'app.asar'));
}

/** A project with a submodule, and the Launcher in a narrow window. */
async function setUp(app: App, desktop: Desktop) {
  const shop = createShop(app);
  commit(shop, 'Ignore', { '.gitignore': 'node_modules\n' });
  addSubmodule(shop, createRepository(join(app.userHome, 'lib')), 'lib');
  const { id: window } = await app.window();
  await app.run('window.move', { id: window, width: 640 });
  await app.run('view.open', { view: 'launcher', focus: true });
  const page = await app.page();
  const dialog = page.getByRole('dialog');
  const remove = button(dialog, 'Finish and remove worktree');
  const openDialog = async (task: string) => {
    await app.run('view.open', { view: 'launcher', focus: true });
    await click(desktop, button(page, `Finish ${task}`));
  };
  const start = (name: string) => app.run('task.new', { name, project: shop, worktree: true });
  return { shop, window, page, dialog, remove, openDialog, start };
}

test('removing a worktree loses no commit, no pane and nothing outside it', async ({ app, desktop }) => {
  const { shop, window, page, dialog, remove, openDialog, start } = await setUp(app, desktop);
  const outsider = (await app.pane()).id;
  const { cwd, pane, tab, notes } = await start('Cart');
  const [lib, build] = [join(cwd, 'lib'), join(app.userHome, 'build')];

  await test.step('submodules are filled, and a commit in one is unsaved until it is pushed', async () => {
    expect([notes, existsSync(join(lib, 'README.md'))]).toEqual([[], true]);
    commit(lib, 'Fix lib', { 'fix.ts': '' });
    commit(cwd, 'Use the fix', {});
    git(shop, 'merge', 'task/cart');
    expect((await app.cli('task', 'unsaved', 'Cart')).stdout).toMatch(/^unmerged +lib: \w+ Fix lib\n$/);
    await expect(app.run('task.finish', { id: 'Cart', removeWorktree: true })).rejects.toThrow(
      /1 unmerged commit/,
    );
    await openDialog('Cart');
    await expect(dialog).toContainText(/lib: \w+ Fix lib/);
    await expect(remove).toBeDisabled();
    await desktop.input.key('Escape');
    git(lib, 'push', 'origin', 'HEAD:refs/heads/fix');
  });

  await test.step('a tab opened by key, by button or in a new window joins the task', async () => {
    await app.run('tab.select', { id: tab, focus: true });
    await expect(page.locator(`[data-pane="${pane}"] :focus`)).toBeAttached();
    const ways = [
      () => desktop.input.key('Control+Shift+T'),
      () => click(desktop, button(page, 'New tab')),
      () => desktop.input.key('Control+Shift+N'),
    ];
    for (const [index, open] of ways.entries()) {
      await open();
      const opened = await app.until('the tab', (state) => tabsOf(state)[3 + index]);
      expect(opened).toMatchObject({ task: 'Cart', panes: [{ cwd }] });
      await expect(
        (await app.page((await app.windowOf(opened.id)).id)).locator(
          `[data-pane="${opened.panes[0]!.id}"] :focus`,
        ),
      ).toBeAttached();
    }
    await app.run('tab.close', { id: tabsOf(await app.state()).at(-1)!.id });
  });

  await test.step("another task's pane in there, or only its program, is named before anything ends", async () => {
    const visitor = await app.run('tab.new', { task: 'Review', cwd: join(cwd, 'src'), command: ['cat'] });
    await app.send(outsider, `(cd '${cwd}' && exec sleep 600) &`);
    await expect
      .poll(async () => (await app.run('task.unsaved', { id: 'Cart' })).usedBy)
      .toMatchObject([
        { pane: outsider, program: 'sleep' },
        { pane: visitor.pane, task: 'Review' },
      ]);
    const pids = panesOf(await app.state()).map(({ pid }) => pid!);
    const refused = await app.cli('task', 'finish', 'Cart', '--discard');
    expect([refused.code, refused.stderr]).toEqual([2, expect.stringMatching(/running sleep.*"Review"/s)]);
    expect(pids.filter(isAlive)).toEqual(pids);
    await openDialog('Cart');
    await expect(dialog.getByRole('alert')).toContainText(/running sleep.*Review, running cat/);
    await expect(remove).toBeDisabled();
    await expectAccessible(page);
    await desktop.input.key('Escape');
    await app.run('task.finish', { id: 'Review' });
    await app.send(outsider, 'kill %1; wait; echo ended $?');
    await app.waitForText(outsider, 'ended 0');
  });

  await test.step('it goes with its submodule, an archive and a link, but not what that leads to', async () => {
    const modules = join(cwd, 'node_modules');
    mkdirSync(modules);
    symlinkSync(join(shop, 'src'), join(modules, 'linked'));
    writeArchive(modules);
    mkdirSync(build);
    await app.run('tab.new', { task: 'Build', cwd: build, command: ['false'] });
    await app.until('it to fail', (state) => panesOf(state).some(({ exitCode }) => exitCode === 1));
    await app.run('layout.save', { name: 'Day' });
    const pids = tabsOf(await app.state()).flatMap(({ task, panes }) =>
      task === 'Cart' ? panes[0]!.pid! : [],
    );
    expect((await app.cli('task', 'finish', 'Cart', '--remove-worktree')).stdout).toContain('is removed');
    expect([readdirSync(dirname(cwd)), readdirSync(join(shop, 'src')), branchesOf(shop)]).toEqual([
      [],
      ['cart.ts'],
      ['main'],
    ]);
    expect([pids.length, pids.filter(isAlive)]).toEqual([3, []]);
  });

  await test.step('a layout that had the task places the rest, and names it', async () => {
    rmSync(build, { recursive: true });
    await app.run('window.move', { id: window, width: 900 });
    const { code, stdout } = await app.cli('layout', 'apply', 'Day');
    expect([code, stdout]).toEqual([
      1,
      expect.stringContaining(`Missing from "Cart": ${cwd} is not a folder`),
    ]);
    expect(desktop.screen.window((await app.window()).nativeId!)!.bounds.width).toBe(640);
    await app.run('view.open', { view: 'windows', focus: true });
    await click(desktop, button(page, /^Day/));
    await expect(page.getByRole('alert')).toContainText(/Day was applied in part.*"Cart".*"Build"/);
  });
});

test('a half-removed worktree is never called safe, and is cleared with or without its task', async ({
  app,
  desktop,
}) => {
  const { shop, page, dialog, remove, openDialog, start } = await setUp(app, desktop);
  const left = await start('Left');
  await app.run('view.open', { view: 'launcher', focus: true });
  const field = page.getByRole('textbox', { name: 'Task name' });
  await expect(page.getByRole('radio', { name: 'Shell' })).toBeChecked();
  await click(desktop, field);
  await expect(field).toBeFocused();
  write(shop, { '.git/hooks/post-checkout': '#!/bin/sh\nexit 1\n' }, 0o755);
  await desktop.input.type('Half\n');
  await expect(page.getByRole('alert')).toContainText("Started Half. The repository's post-checkout hook");
  await app.run('task.finish', { id: 'Left' });
  rmSync(join(shop, '.git', 'worktrees'), { recursive: true });
  await expect(app.run('task.new', { name: 'Left', project: shop, reuse: true })).rejects.toThrow(
    /project remove-worktree left/,
  );
  const clear = ['project', 'remove-worktree', 'left', '--project', shop];
  expect((await app.cli(...clear)).stderr).toContain('cannot tell what would be lost');
  expect((await app.cli(...clear, '--discard')).code).toBe(0);
  await openDialog('Half');
  await expect(dialog).toContainText('cannot tell what would be lost');
  await expect(dialog).not.toContainText('committed and merged');
  await expect(remove).toBeDisabled();
  await click(desktop, dialog.getByRole('checkbox'));
  await click(desktop, remove);
  await expect.poll(() => [readdirSync(dirname(left.cwd)), branchesOf(shop)]).toEqual([[], ['main']]);
});

test("tasks outlast the loss of Mullion's own records", async ({ app, desktop }) => {
  const shop = createShop(app);
  const recent = join(app.home, 'recent-projects.json');
  mkdirSync(recent);
  const { cwd, pane } = await app.run('task.new', { name: 'Fix cart', project: shop, worktree: true });
  const { pid } = await app.pane(pane);

  await test.step('a list of projects that cannot be written is a problem until it can be', async () => {
    await app.run('open', { folder: shop, focus: true });
    await expect(app.run('project.trust', { project: shop })).rejects.toThrow(/Cannot write/);
    const doctor = await app.cli('doctor');
    expect([doctor.code, doctor.stdout]).toEqual([
      1,
      expect.stringMatching(/failed +projects.*recent-projects/),
    ]);
    const light = button(await app.page(), /1 problem/);
    await expect(light).toBeVisible();
    rmSync(recent, { recursive: true });
    await expect(light).toBeHidden();
    expect([JSON.parse(readFileSync(recent, 'utf8')), isAlive(pid!)]).toEqual([[{ root: shop }], true]);
  });

  const own = join(app.userHome, 'own');
  git(shop, 'worktree', 'add', own);
  await app.run('task.new', { name: 'Own', project: own });
  commit(cwd, 'Add totals', { 'totals.ts': '' });
  write(cwd, { 'new.ts': '' });
  await app.quit();
  for (const suffix of ['-wal', '-shm']) rmSync(join(app.home, `layout.db${suffix}`), { force: true });
  write(app.home, { 'layout.db': 'not a database '.repeat(100) });
  await app.start();

  await test.step('after damage to the session, git says what is unsaved', async () => {
    expect((await app.cli('task', 'unsaved', 'Fix cart')).stdout).toMatch(
      /added +new.ts\nunmerged +\w+ Add totals/,
    );
    await expect(app.run('task.finish', { id: 'Fix cart', removeWorktree: true })).rejects.toThrow(
      /1 uncommitted file and 1 unmerged/,
    );
    await expect(app.run('task.new', { name: 'fix-cart', project: shop, reuse: true })).rejects.toThrow(
      /"Fix cart" works in/,
    );
    await app.run('view.open', { view: 'launcher', focus: true });
    const page = await app.page();
    const dialog = page.getByRole('dialog');
    await click(desktop, button(page, 'Finish Fix cart'));
    await expect(dialog).toContainText(/task\/fix-cart.*Add totals.*new\.ts/);
    await click(desktop, dialog.getByRole('checkbox'));
    await click(desktop, button(dialog, 'Finish and remove worktree'));
    await expect.poll(() => [existsSync(cwd), branchesOf(shop)]).toEqual([false, ['main', 'own']]);
  });

  await test.step('a checkout that Mullion did not make stays, and it says so', async () => {
    expect((await app.cli('task', 'finish', 'Own', '--discard')).stdout).toContain(`${own} stays as it is`);
    expect(git(own, 'status', '--short', '--branch')).toBe('## own');
  });
});
