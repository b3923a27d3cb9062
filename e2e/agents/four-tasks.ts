// An operator starts the four agents on four tasks, with the real pointer and keys.
import type { Page } from '@playwright/test';
import { expect, panesOf, tabsOf, until, type Desktop } from '../support';
import { button, click, rowOf } from '../support/launcher';
import type { Step } from './mock/model';
import { SLOW, type Rig, type Task } from './rig';

export const SHOP_FILES = Object.fromEntries(
  [
    'auth/login.ts',
    'auth/session.ts',
    'cart/totals.ts',
    'cart/tax.ts',
    'search/index.ts',
    'theme/light.css',
  ].map((file) => [`src/${file}`, '']),
);
export const QUESTION = 'Should the guide cover single sign-on?';
export const REPLY = 'Dark mode follows the system now, and the colours are in src/theme/dark.css.';

const reserve = (pattern: string, reason: string): Step => ({
  tool: 'reserve_files',
  input: { patterns: [pattern], reason },
});

/** `loginFixed` ends the turn of the one that is left working. */
export async function startFourTasks(rig: Rig, desktop: Desktop, page: Page, loginFixed: Promise<unknown>) {
  const { app, model } = rig;
  const { input } = desktop;
  const scripts = {
    'Fix login': model.script('Find why sessions expire early', reserve('src/auth/**', 'session expiry'), {
      say: 'The expiry was in seconds, and was read as milliseconds.',
      after: loginFixed,
    }),
    'Cart totals': model.script(
      'Round the totals to whole cents',
      { write: 'src/cart/money.ts', content: 'export const CENTS = 100;' },
      { run: 'npm ls decimal.js', escalate: true },
      { say: 'Totals are in whole cents.' },
    ),
    'Dark mode': model.script(
      'Add a dark theme',
      reserve('src/theme/**', 'dark theme'),
      { write: 'src/theme/dark.css', content: ':root { color-scheme: dark; }' },
      { say: REPLY },
    ),
    'Write docs': model.script(
      'Document the login flow',
      { write: 'docs/login.md', content: '# Logging in' },
      { write: 'src/auth/login.ts', content: '/** Logs a user in. */' },
      { ask: QUESTION },
      { say: 'The guide is written.' },
    ),
  };
  const launcher = (await app.window()).activeTab;
  const showLauncher = async () => {
    await input.key('Control+Shift+Space');
    await app.until('the Launcher', ({ windows }) => windows.some(({ activeTab }) => activeTab === launcher));
  };

  /** Goes to a task by its row, and presses keys there once its question is drawn. */
  async function answer(task: Task, question: RegExp, drawn: string | RegExp, ...keys: string[]) {
    const { since } = await rig.rowWith(task, { state: 'needs-you', lastLine: question });
    await expect(rowOf(page, task.name).locator('.launcher-line')).toContainText(question);
    await click(desktop, button(page, `Go to ${task.name}`));
    const rows = page.locator(`[data-terminal="${task.pane}"] .xterm-rows`);
    await expect(rows).toHaveClass(/xterm-focus/);
    await expect(rows).toContainText(drawn);
    for (const key of keys) await input.key(key);
    await showLauncher();
    await until('the agent to continue', async () => (await rig.row(task)).since !== since, SLOW);
  }

  async function start(name: keyof typeof scripts, agent: string): Promise<Task> {
    await click(desktop, page.getByRole('radio', { name: agent }));
    await expect(page.getByRole('textbox', { name: 'Task name' })).toBeFocused();
    await input.type(name);
    await input.key('Tab');
    await input.type(`${scripts[name].prompt}\n`);
    const { id: tab, activePane } = await app.until(`the tab of ${name}`, (state) =>
      tabsOf(state).find(({ task }) => task === name),
    );
    const { cwd } = panesOf(await app.state()).find(({ id }) => id === activePane)!;
    return { name, tab, pane: activePane!, cwd };
  }

  const login = await start('Fix login', 'Claude Code');
  await answer(login, /trust this/, 'Yes, I trust', 'ArrowDown', 'Enter');
  await until('its reservation', async () => (await rig.row(login)).holds.length > 0, SLOW);
  const cart = await start('Cart totals', 'Codex');
  const dark = await start('Dark mode', 'Gemini CLI');
  const docs = await start('Write docs', 'OpenCode');
  await answer(cart, /Trust this folder/, 'Trust and continue', 'Enter');
  await answer(cart, /Trust these hooks/, 'Trust all', '2', 'Enter');
  await answer(dark, /Trust this folder/, 'Trust folder', 'Enter');
  await answer(dark, /dark\.css/, 'Allow once', 'Enter');
  await rig.rowWith(cart, { reason: 'permission', lastLine: /npm ls/ });
  await rig.rowWith(dark, { reason: 'done' });
  await rig.rowWith(docs, { reason: 'question' });
  return { tasks: { login, cart, dark, docs }, scripts, answer };
}
