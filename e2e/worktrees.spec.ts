import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { TaskSummary } from '../src-main/commands/projects/task-row';
import { branchesOf, commit, git, write } from '../test/projects/repository';
import { startHost } from '../test/remote/sshd';
import { type App, expect, isAlive, tabsOf, test, until } from './support';
import { expectAccessible } from './support/axe';
import { DEV_SERVER, SERVE, installBrowser, pageAt } from './support/dev-server';
import { button, click, createShop, installAgents, rowOf } from './support/launcher';

test.skip(process.platform === 'win32', 'The stand-in agents are shell scripts.');
test.use({ appOptions: { settings: { welcome: true, theme: 'dark' } } });

function createRunnableShop(app: App, files: Record<string, string>) {
  const shop = createShop(app);
  commit(shop, 'Serve', { ...DEV_SERVER, ...files });
  write(shop, { '.env': 'secret' });
  return shop;
}

const taskCalled = (app: App, name: string) =>
  until(`the task ${name}`, async () =>
    (await app.run<TaskSummary[]>('task.list')).find((task) => task.name === name),
  );

test('from the Launcher: import, approve, set up, run, and open each port', async ({
  stoppedApp: app,
  desktop,
}) => {
  const { input } = desktop;
  installAgents(app, 'claude');
  const opened = installBrowser(app);
  const gate = join(app.userHome, 'gate');
  const setup =
    'echo "Installing for $CONDUCTOR_WORKSPACE_NAME"; until [ -f ~/gate ]; do sleep 0.1; done; cp ~/gate built';
  const shop = createRunnableShop(app, {
    'conductor.json': JSON.stringify({ scripts: { setup, run: SERVE } }),
  });
  git(shop, 'branch', 'release');
  git(shop, 'branch', 'old-idea');
  await app.start();
  await app.run('open', { folder: shop });
  const page = await app.page();
  const dialog = page.getByRole('dialog');
  const start = async (name: string) => {
    await expect(page.getByRole('radio', { name: 'Claude Code' })).toBeChecked();
    await click(desktop, page.getByRole('textbox', { name: 'Task name' }));
    await expect(page.getByRole('textbox', { name: 'Task name' })).toBeFocused();
    await input.type(`${name}\n`);
  };

  await test.step('an import runs nothing, and Enter approves nothing', async () => {
    await click(desktop, button(page, 'Import…'));
    await expect(dialog).toContainText(setup);
    await expectAccessible(page);
    await input.key('Enter');
    await expect(page.getByText('wait for your approval: setup, run')).toBeVisible();
    expect(JSON.parse(readFileSync(join(shop, '.mullion.json'), 'utf8'))).toEqual({ setup, run: SERVE });
    const refused = await app.cli('task', 'new', 'Early', '--worktree', '--project', shop);
    expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining(setup)]);
    expect(branchesOf(shop)).toEqual(['main', 'old-idea', 'release']);
  });

  await test.step('set-up shows its output, is cancelled, and is tried again before the agent starts', async () => {
    await start('Cart');
    await click(desktop, button(dialog, 'Approve'));
    await expect(rowOf(page, 'Cart')).toContainText(/Setting up.*Installing for cart/);
    await click(desktop, button(page, 'Cancel set-up'));
    await expect(rowOf(page, 'Cart')).toContainText('Set-up was cancelled');
    await expectAccessible(page);
    const { panes, cwd } = await taskCalled(app, 'Cart');
    expect([existsSync(join(cwd, '.env')), await app.read(panes[0]!)]).toEqual([
      true,
      expect.not.stringContaining('claude'),
    ]);
    await click(desktop, button(page, 'Try again'));
    await expect(rowOf(page, 'Cart')).toContainText('Setting up');
    write(app.userHome, { gate: 'built' });
    await app.waitForText(panes[0]!, /Installing for cart[^]*claude started/);
  });

  await test.step('the form offers a base, and an existing branch', async () => {
    const choose = async (text: string) => {
      await page.getByRole('combobox', { name: 'Branch' }).focus();
      await input.type(text);
      await expect(page.getByRole('combobox', { name: 'Branch' }).locator(':checked')).toHaveText(text);
    };
    await choose('From release');
    await start('Fix');
    await expect(rowOf(page, 'Fix')).toContainText('claude started');
    expect(git(shop, 'config', 'branch.task/fix.mullionBase')).toBe('refs/heads/release');
    await choose('On old-idea');
    await start('Idea');
    await expect(rowOf(page, 'Idea')).toContainText(/old-idea.*claude started/);
  });

  await test.step('each task serves its own folder on its own port', async () => {
    for (const name of ['Cart', 'Fix']) {
      const { port, panes } = await taskCalled(app, name);
      await click(desktop, button(page, `Run ${name}`));
      await click(desktop, rowOf(page, name).getByRole('link', { name: `Open port ${port}` }));
      await expect.poll(opened).toBe(`http://localhost:${port}/`);
      expect(await pageAt(opened())).toBe(`secret built ${name.toLowerCase()}`);
      expect((await taskCalled(app, name)).listening).toEqual([port]);
      await app.send(panes[0]!, 'echo "ports $PORT $MULLION_PORT"');
      await app.waitForText(panes[0]!, `ports ${port} ${port}`);
    }
    await expectAccessible(page);
    await click(desktop, button(page, 'Stop the run script of Fix'));
    await expect(rowOf(page, 'Fix').getByRole('link')).toBeHidden();
  });

  await test.step('a kept worktree is removed, and its work only with consent', async () => {
    const { cwd } = await taskCalled(app, 'Fix');
    write(cwd, { 'half.ts': '' });
    await app.run('task.finish', { id: 'Fix' });
    await click(desktop, button(page, 'Remove fix'));
    await expect(dialog).toContainText('half.ts');
    await expect(button(dialog, 'Remove the worktree')).toBeDisabled();
    await click(desktop, dialog.getByRole('checkbox'));
    await click(desktop, button(dialog, 'Remove the worktree'));
    await expect.poll(() => existsSync(cwd)).toBe(false);
    await expect(button(page, 'Continue with fix')).toBeHidden();
  });

  await test.step("a project's script runs in the chosen task", async () => {
    const { cwd } = await taskCalled(app, 'Idea');
    write(cwd, { Makefile: 'where:\n\t@echo "in $$PWD"\n' });
    await page.getByRole('combobox', { name: 'Where scripts run' }).focus();
    await input.type('In Idea');
    await click(desktop, button(page, 'make where'));
    const tab = await app.until('its tab', (state) =>
      tabsOf(state).find(({ title }) => title === 'make where'),
    );
    expect(tab.task).toBe('Idea');
    await app.waitForText(tab.activePane!, `in ${cwd}`);
  });

  await test.step('ports stay, and a set-up that ends while the app is closed leads on to its agent', async () => {
    rmSync(gate);
    const { pane } = await app.run('task.new', {
      name: 'Late',
      project: shop,
      preset: 'claude',
      worktree: true,
      wait: false,
    });
    const { pid } = await app.pane(pane);
    const ports = async () =>
      (await app.run<TaskSummary[]>('task.list')).map(({ port, listening }) => [port, listening]);
    const before = await ports();
    await app.quit();
    write(app.userHome, { gate: 'built' });
    await until('the set-up to end', () => !isAlive(pid!));
    await app.start();
    await app.waitForText(pane, 'claude started');
    expect(await ports()).toEqual(before);
    expect(new Set(before.map(([port]) => port)).size).toBe(3);
  });
});

test('a failed set-up keeps its worktree, and a corrected one is asked about again', async ({
  stoppedApp: app,
  desktop,
}) => {
  installAgents(app, 'claude');
  const shop = createRunnableShop(app, {
    '.mullion.json': '{ "setup": ["echo no such package", "exit 7"] }',
  });
  await app.start();
  expect((await app.cli('project', 'approve', shop)).stdout).toContain('All are approved');
  const create = (name: string) =>
    app.cli('task', 'new', name, '--worktree', '--preset', 'claude', '--project', shop);
  expect(await create('Cart')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/failed with code 7[^]*no such package/),
  });
  const { cwd, panes, ...row } = await taskCalled(app, 'Cart');
  expect([row.state, row.reason, existsSync(cwd)]).toEqual(['needs-you', 'failed', true]);
  expect((await app.cli('task', 'prompt', 'Cart', 'hello')).code).toBe(2);

  await create('Skipped');
  await app.cli('task', 'setup', 'Skipped', '--skip');
  const [skipped] = (await taskCalled(app, 'Skipped')).panes;
  await app.waitForText(skipped!, 'claude started');
  write(shop, { '.mullion.json': '{ "setup": "echo fine > built" }' });
  await app.send(skipped!, 'mullion task setup Skipped');
  await app.waitForText(skipped!, 'is new or has changed');

  await app.run('task.select', { id: 'Cart', focus: true });
  const page = await app.page();
  await expect(page.locator('.pane-bar')).toContainText('Set-up failed with code 7');
  await expect(page.locator('.xterm-helper-textarea')).toBeFocused();
  await desktop.input.key('Enter');
  await expect(page.getByRole('dialog')).toContainText('echo fine > built');
  await click(desktop, button(page, 'Approve'));
  await app.waitForText(panes[0]!, 'claude started');
  expect(readFileSync(join(cwd, 'built'), 'utf8')).toBe('fine\n');
  // A set-up can be over before its start is reported.
  for (const name of ['Quick', 'Quicker']) expect((await create(name)).code).toBe(0);

  await test.step('a task that was saved without ports gets some', async () => {
    // The SQLite module needs the app's own Node.
    const electron = readlinkSync(`/proc/${(await app.state()).pids.main}/exe`);
    await app.quit();
    const update =
      "UPDATE layout SET body = json_remove(body, '$.port') WHERE list = 'tasks' AND body ->> 'port'";
    const script = "require('better-sqlite3')(process.argv[1]).prepare(process.argv[2]).run().changes";
    const options = { env: { ELECTRON_RUN_AS_NODE: '1' }, encoding: 'utf8' } as const;
    expect(execFileSync(electron, ['-p', script, join(app.home, 'layout.db'), update], options)).toBe('4\n');
    await app.start();
    const ports = async () =>
      new Set((await app.run<TaskSummary[]>('task.list')).flatMap(({ port }) => port ?? []));
    await expect.poll(async () => (await ports()).size).toBe(4);
  });
});

test('a project on another host has worktrees that run', async ({ stoppedApp: app, desktop }) => {
  const host = await startHost();
  try {
    app.env.PATH = `${host.environment.PATH}:${app.env.PATH}`;
    const opened = installBrowser(app);
    const shop = createRunnableShop(app, {
      '.mullion.json': JSON.stringify({ setup: 'printf built > built', run: SERVE }),
    });
    const project = `ssh://box${shop}`;
    await app.start();
    await app.run('open', { folder: project });
    const page = await app.page();
    await click(desktop, button(page, 'Show the scripts…'));
    await click(desktop, button(page, 'Approve'));
    await expect(page.getByRole('combobox', { name: 'Branch' })).toContainText('From main');
    await click(desktop, page.getByRole('radio', { name: 'Shell' }));
    await desktop.input.type('Cart\n');
    const { cwd, port, panes } = await taskCalled(app, 'Cart');
    expect(cwd).toBe(`${project}.mullion-worktrees/cart`);
    await app.waitForText(panes[0]!, 'box$');
    await app.send(panes[0]!, 'echo "on $PORT"; echo edit > src/cart.ts');
    await app.waitForText(panes[0]!, `on ${port}`);
    await expect(rowOf(page, 'Cart')).toContainText(/task\/cart.*1 changed/);
    expect(await app.pane((await app.run('pane.split', { id: panes[0] })).pane)).toMatchObject({
      cwd,
      project,
    });

    await click(desktop, button(page, 'Run Cart'));
    await click(desktop, rowOf(page, 'Cart').getByRole('link', { name: `Open port ${port}` }));
    await expect.poll(opened).toMatch(/^http:\/\/localhost:\d+\/$/);
    expect(await pageAt(opened())).toBe('secret built cart');

    await expect(app.run('task.finish', { id: 'Cart', removeWorktree: true })).rejects.toThrow(
      '1 uncommitted file',
    );
    await app.run('task.finish', { id: 'Cart' });
    await click(desktop, button(page, 'Remove cart'));
    await click(desktop, page.getByRole('dialog').getByRole('checkbox'));
    await click(desktop, button(page, 'Remove the worktree'));
    await expect.poll(() => branchesOf(shop)).toEqual(['main']);
    await expect(button(page, 'Continue with cart')).toBeHidden();
  } finally {
    await app.dispose();
    await host.stop();
  }
});

test('tasks keep the order they were asked for, and only a worktree waits for a checkout', async ({
  stoppedApp: app,
}) => {
  const host = await startHost();
  try {
    app.env.PATH = `${host.environment.PATH}:${app.env.PATH}`;
    const shop = createShop(app);
    const gate = join(app.userHome, 'gate');
    const hook = `#!/bin/sh\nuntil [ -f '${gate}' ]; do sleep 0.1; done\n`;
    write(shop, { '.git/hooks/post-checkout': hook }, 0o755);
    await app.start();
    const create = (name: string, input: object) =>
      app.run('task.new', { name, project: `ssh://box${shop}`, ...input });

    const first = create('First', { worktree: true });
    // By this answer the app has the first request. The second skips checks that take trips to the host.
    await app.state();
    const second = create('Second', { worktree: true, setup: false });
    await create('Plain', {});
    await expect(create('Plain', { worktree: true })).rejects.toThrow('already has a task');
    write(app.userHome, { gate: '' });
    await Promise.all([first, second]);
    const tasks = await app.run<TaskSummary[]>('task.list');
    expect(tasks.map(({ name }) => name)).toEqual(['Plain', 'First', 'Second']);
  } finally {
    await app.dispose();
    await host.stop();
  }
});
