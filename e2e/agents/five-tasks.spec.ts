// From five first prompts to five merges, with the real pointer and keys. The operator types no git command.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { branchesOf, commit, git, write } from '../../test/projects/repository';
import { isAlive, panesOf, tabsOf } from '../support';
import { expectAccessible } from '../support/axe';
import { DEV_SERVER, SERVE, installBrowser, pageAt } from '../support/dev-server';
import { button, click, rowOf } from '../support/launcher';
import { expect, test, until } from './fixture';
import type { Step } from './mock/model';
import { READING_MS, SLOW, type Task } from './rig';

test.use({ appOptions: { settings: { welcome: true, theme: 'dark' } } });

const CART = 'src/cart.js';
const cartWith = (total: string) => `export function total(sum) {\n  return ${total};\n}\n`;
const COMMENT = 'Say how long a session lasts.';

const WORK: Record<string, { agent: string; prompt: string; step: Step; reply: string }> = {
  Discounts: {
    agent: 'Gemini CLI',
    prompt: 'Take the discount off the total',
    step: { write: CART, content: cartWith('sum - discount') },
    reply: 'The total now has the discount taken off.',
  },
  Search: {
    agent: 'Codex',
    prompt: 'Add a search by name',
    step: {
      write: 'src/search.js',
      content: 'export const search = (items, name) => items.filter((item) => item.name === name);',
    },
    reply: 'Items can be searched by name.',
  },
  'Write docs': {
    agent: 'OpenCode',
    prompt: 'Document the login flow',
    step: { write: 'docs/login.md', content: '# Logging in\n\nA login starts a session.\n' },
    reply: 'The guide is in docs/login.md.',
  },
  'Dark mode': {
    agent: 'Claude Code',
    prompt: 'Add a dark theme',
    step: { write: 'src/dark.css', content: ':root {\n  color-scheme: dark;\n}\n' },
    reply: 'Dark mode follows the system.',
  },
  // Through the shell, which no reservation stops.
  'Sales tax': {
    agent: 'Claude Code',
    prompt: 'Add sales tax to the total',
    step: { run: `sed -i 's/return sum/return sum + tax/' ${CART}` },
    reply: 'The total includes tax.',
  },
};

/** What an agent may stop at, and the keys that say yes. */
const QUESTIONS: [drawn: RegExp, keys: string[]][] = [
  [/Yes, I trust this/, ['ArrowDown', 'Enter']],
  [/Trust all and continue/, ['2', 'Enter']],
  [/Trust and continue|Trust folder \(|1\. (Yes|Allow)|Allow once/, ['Enter']],
];

test('five tasks serve, two collide, and all are reviewed, merged and cleaned up', async ({
  stoppedRig: rig,
  desktop,
}) => {
  test.setTimeout(900_000);
  const { app, model, shop } = rig;
  const { input } = desktop;
  const names = Object.keys(WORK);
  const scripts = {
    setup: 'printf built > built',
    run: SERVE,
    check: "! git grep '^<<<<<<<'",
    teardown: 'echo $PORT >> ~/torn-down',
  };
  commit(shop, 'Serve', { ...DEV_SERVER, [CART]: cartWith('sum'), '.mullion.json': JSON.stringify(scripts) });
  write(shop, { '.env': 'secret' });
  const opened = installBrowser(app);
  const { windows } = await app.start();
  await app.run('window.move', { id: windows[0]!.id, x: 100, y: 60, width: 1400, height: 900 });
  const page = await app.page();
  const dialog = page.getByRole('dialog');
  const sidebar = page.getByRole('navigation', { name: 'All tasks' });
  const link = (name: string) => sidebar.getByRole('button', { name, exact: true });
  const sideRow = (name: string) =>
    sidebar.getByRole('listitem').filter({ has: page.getByRole('button', { name, exact: true }) });
  const tasks: Record<string, Task> = {};

  async function showLauncher() {
    await input.key('Control+Shift+Space');
    await expect(page.getByRole('textbox', { name: 'Task name' })).toBeVisible();
  }

  /** Says yes to whatever the task's agent asks, until it gives this reply. */
  async function seeThrough(name: string, reply: string) {
    for (;;) {
      const { reason, since } = await until(
        `${name} to ask or to reply`,
        async () => {
          const row = await rig.row({ name });
          if (row.reason === 'permission' || row.lastLine === reply) return row;
          throw new Error(`${JSON.stringify(row)}\n${await app.read(row.panes[0]!)}`);
        },
        { ...SLOW, timeoutMs: 120_000, intervalMs: 500 },
      );
      if (reason !== 'permission') return;
      await click(desktop, link(name));
      const rows = page.locator(`[data-terminal="${tasks[name]!.pane}"] .xterm-rows`);
      await expect(rows).toHaveClass(/xterm-focus/);
      const [, keys] = await until(
        'its question',
        async () => {
          const text = await rows.innerText();
          return QUESTIONS.find(([drawn]) => drawn.test(text));
        },
        SLOW,
      );
      await sleep(READING_MS);
      for (const key of keys) await input.key(key);
      await until('the agent to continue', async () => (await rig.row({ name })).since !== since, SLOW);
      await showLauncher();
    }
  }

  async function review(name: string) {
    await click(desktop, button(sidebar, `Review ${name}`));
    await expect(page.getByRole('heading', { name, level: 1 })).toBeVisible();
  }

  async function merge() {
    await click(desktop, button(page, 'Merge…'));
    await expect(dialog.getByRole('button', { name: 'Merge', exact: true })).toBeEnabled();
    await input.key('Enter');
  }

  async function finish(name: string) {
    await expect(dialog).toContainText(`Merged ${name} into main`, { timeout: SLOW.timeoutMs });
    await input.key('Enter');
    await expect(dialog).toContainText('All of its work is committed and merged.');
    await click(desktop, button(dialog, 'Finish and remove worktree'));
    await until('its worktree to go', () => !existsSync(tasks[name]!.cwd), SLOW);
  }

  await test.step('the project is opened, and its scripts are approved', async () => {
    await click(desktop, page.getByRole('option', { name: 'shop' }));
    await click(desktop, button(page, 'Task sidebar'));
    await click(desktop, button(page, 'Show the scripts…'));
    await click(desktop, button(dialog, 'Approve'));
  });

  await test.step('each task is set up, does its work, and runs a server of its own', async () => {
    for (const [name, { agent, prompt, step, reply }] of Object.entries(WORK)) {
      model.script(prompt, step, { say: reply });
      await click(desktop, page.getByRole('radio', { name: agent }));
      await expect(page.getByRole('textbox', { name: 'Task name' })).toBeFocused();
      await input.type(name);
      await input.key('Tab');
      await input.type(`${prompt}\n`);
      const tab = await app.until(`the tab of ${name}`, (state) =>
        tabsOf(state).find(({ task }) => task === name),
      );
      tasks[name] = { name, tab: tab.id, pane: tab.activePane!, cwd: tab.panes[0]!.cwd };
      await seeThrough(name, reply);
      await click(desktop, button(page, `Run ${name}`));
    }
    for (const name of names) {
      const { port } = await rig.row({ name });
      await expect(sideRow(name).getByRole('link')).toHaveText([`${port}`]);
      await click(desktop, sideRow(name).getByRole('link', { name: `Open port ${port}` }));
      await expect.poll(opened).toBe(`http://localhost:${port}/`);
      expect(await pageAt(opened())).toBe(`secret built ${name.toLowerCase().replace(' ', '-')}`);
    }
  });

  await test.step('the two that changed one line are marked, and no other is', async () => {
    await expect(rowOf(page, 'Discounts')).toContainText(`conflicts with Sales tax: ${CART}`);
    await expect(sideRow('Sales tax')).toContainText(`conflicts with Discounts: ${CART}`);
    await expect(sidebar.getByText('conflicts with')).toHaveCount(2);
    await expect(page.getByRole('alert')).toHaveText([`Changed ${CART}, which “Discounts” has reserved`]);
    await expectAccessible(page);
  });

  await test.step('a comment reaches its agent, whose answer shows in the review', async () => {
    const guide = '# Logging in\n\nA login starts a session, which lasts a day.\n';
    const answer = model.script(
      COMMENT,
      { write: 'docs/login.md', content: guide },
      { say: 'It says so now.' },
    );
    await review('Write docs');
    await click(
      desktop,
      page.locator('.diff-line', { hasText: 'starts a session' }).locator('.diff-gutter').last(),
    );
    await expect(page.getByRole('textbox', { name: 'Comment on docs/login.md, line 3' })).toBeFocused();
    await input.type(COMMENT);
    await click(desktop, button(page, 'Send 1 comment'));
    await seeThrough('Write docs', 'It says so now.');
    await review('Write docs');
    await expect(page.getByRole('tabpanel')).toContainText('which lasts a day');
    expect([answer.starts, answer.history]).toEqual([1, expect.stringContaining('docs/login.md, line 3')]);
  });

  const pids = panesOf(await app.state()).flatMap(({ cwd, pid }) => (cwd.includes('worktrees') ? pid! : []));
  await test.step('four are merged as they are', async () => {
    for (const name of names.slice(0, -1)) {
      await review(name);
      await merge();
      await finish(name);
    }
  });

  await test.step('the last conflicts with the base, and its agent resolves that', async () => {
    await expect(sideRow('Sales tax')).toContainText(`conflicts with main: ${CART}`);
    await review('Sales tax');
    await merge();
    await expect(dialog).toContainText('Sales tax was not merged', { timeout: SLOW.timeoutMs });
    const resolve = `git merge -X ours --no-edit main && sed -i 's/+ tax/- discount + tax/' ${CART}`;
    model.script('Merge main into your branch', { run: resolve }, { say: 'Both changes are kept.' });
    await click(desktop, button(dialog, 'Hand it to the agent'));
    await seeThrough('Sales tax', 'Both changes are kept.');
    await expect(sidebar.getByText('conflicts with')).toHaveCount(0);
    await review('Sales tax');
    await merge();
    await finish('Sales tax');
  });

  await test.step('main has all the work, and nothing is left', async () => {
    await expect(sidebar).toContainText('No task is open');
    await expect.poll(() => branchesOf(shop)).toEqual(['main']);
    const read = (path: string) => readFileSync(join(shop, path), 'utf8');
    expect([CART, 'src/search.js', 'src/dark.css', 'docs/login.md'].map(read)).toEqual([
      cartWith('sum - discount + tax'),
      ...['search', 'dark', 'lasts a day'].map((text) => expect.stringContaining(text)),
    ]);
    expect([git(shop, 'status', '--short'), git(shop, 'worktree', 'list').split('\n').length]).toEqual([
      '',
      1,
    ]);
    expect(new Set(readFileSync(join(app.userHome, 'torn-down'), 'utf8').trim().split('\n')).size).toBe(5);
    expect([pids.length, pids.filter(isAlive)]).toEqual([10, []]);
    expect(await app.run('coordination.list', { active: true })).toEqual([]);
  });
});
