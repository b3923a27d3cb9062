// Fake agents that send OSC 7501. The real agents are in e2e/agents.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../test/projects/repository';
import { expect, isAlive, pointOf, test, until, type App } from './support';
import { expectAccessible } from './support/axe';
import { button, click, createShop, installAgents, rowOf } from './support/launcher';
import { record, rowsOf } from './support/terminal';

const report = (state: string, message = '') =>
  `printf '\\033]7501;state=${state}:msg=${Buffer.from(message).toString('base64')}\\007'`;
const rowIn = async (app: App, name: string) =>
  (await app.run<any[]>('task.list')).find((row) => row.name === name);
async function tokenOf(app: App, pane: string) {
  await app.send(pane, `echo $MULLION_TOKEN > ~/${pane}`);
  return until('its token', () => readFileSync(join(app.userHome, pane), 'utf8').trim());
}

test.use({ appOptions: { settings: { welcome: true } } });

test('the row and the tab show what a program reports, and a jump goes to the end of its pane', async ({
  app,
  desktop,
}) => {
  const shop = createShop(app);
  const launcher = (await app.window()).activeTab;
  const { pane, tab } = await app.run('task.new', { name: 'Work', project: shop });
  const page = await app.page();
  const [row, handle] = [rowOf(page, 'Work'), page.locator(`[data-tab="${tab}"]`)];

  await app.run('tab.select', { id: tab });
  await app.send(pane, `seq $((5 * 100)); ${report('working', 'Counting')}`);
  const rows = await rowsOf(app, pane);
  await expect(rows).toContainText('500');
  await desktop.input.wheel(await pointOf(rows), -30);
  await expect(rows).not.toContainText('500');
  await app.run('tab.select', { id: launcher });
  await expect(row).toContainText(/Working\d+ s.*Counting/);
  await expect(handle).toHaveAccessibleName('Work, working');

  await app.send(pane, report('blocked:kind=permission', 'Run <img src=x>?'));
  await expect(row).toContainText(/Needs youPermission · [1-9] s.*Run <img src=x>\?/);
  await expect(handle).toHaveAccessibleName('Work, permission, needs you');
  await expectAccessible(page);
  await desktop.input.key('Control+Shift+A');
  await expect(rows).toContainText('500');
  await desktop.input.key('Control+Tab');
  await expect(handle).toHaveAttribute('aria-selected', 'false');
  await expect(handle).toHaveAccessibleName('Work, permission, needs you');

  await app.run('tab.select', { id: launcher });
  await app.send(pane, report('done', 'All counted'));
  await expect(row).toContainText(/Needs youDone.*All counted/);
  await expect(handle).toHaveAccessibleName('Work, done, needs you');
  await expectAccessible(page);
  await click(desktop, button(page, 'Go to Work'));
  await expect(handle).toHaveAccessibleName('Work');
  await app.quit();
  await app.start();
  expect(await rowIn(app, 'Work')).toMatchObject({ state: 'idle', reason: null, lastLine: 'All counted' });
});

test('a pane that waits for a reservation says so, until it has it or is interrupted', async ({ app }) => {
  const shop = createShop(app);
  const { pane } = await app.run('task.new', { name: 'Work', project: shop });
  await app.run('coordination.reserve', { owner: 'ada', scope: shop, pattern: 'src/**' });
  const row = rowOf(await app.page(), 'Work');
  for (const end of [
    () => app.run('pane.send', { id: pane, key: ['Ctrl+C'] }),
    () => app.run('coordination.release', { owner: 'ada', scope: shop }),
  ]) {
    await app.send(pane, 'mullion coordination reserve --pattern src/cart.ts --wait 600');
    await expect(row).toContainText(/IdleWaits for a file.*Waiting for src\/cart\.ts, held by ada/);
    expect(await rowIn(app, 'Work')).toMatchObject({ state: 'idle', reason: 'reservation' });
    await end();
    await expect(row).not.toContainText('Waits for a file');
  }
});

test('a program receives each focus change once, even if its pane was never shown', async ({ app }) => {
  const launcher = (await app.window()).activeTab;
  const { pane, tab } = await app.run('tab.new', {});
  await app.waitForText(pane);
  const received = await record(app, pane, '\x1b[?1004h');
  await expect.poll(received).toBe('\x1b[O');
  await app.run('tab.select', { id: tab });
  await expect(await rowsOf(app, pane)).toHaveClass(/xterm-focus/);
  await app.run('tab.select', { id: launcher });
  await app.run('pane.send', { id: pane, text: 'end' });
  await expect.poll(received).toBe('\x1b[O\x1b[I\x1b[Oend');
});

test('scripts wait for tasks and panes, prompt them, and obey grants', async ({ app }) => {
  const script = `${report('idle')}; while read -r line; do ${report('working')}; eval "$line"; done`;
  const work = await app.run('task.new', { name: 'Work', command: ['sh', '-c', script] });
  const other = await app.run('task.new', { name: 'Other' });
  const cli = async (...words: string[]) => {
    const { code, json } = await app.cli(...words, '--json');
    return [code, json.error?.code ?? json];
  };
  const like = expect.objectContaining;

  expect(await cli('task', 'wait', 'Work', '--until', 'Idle, needs you')).toEqual([
    0,
    like({ state: 'idle' }),
  ]);
  expect(await cli('task', 'wait', 'Work', '--until', 'done', '--timeout', '0.1')).toEqual([
    1,
    like({ timedOut: true }),
  ]);
  expect(await cli('task', 'wait', 'Work', '--until', 'asleep')).toEqual([3, 'usage']);
  expect(await cli('pane', 'wait', work.pane, '--match', '^42$', '--timeout', '0.1')).toEqual([
    1,
    { line: null },
  ]);
  expect(await cli('pane', 'wait', work.pane, '--match', '(')).toEqual([3, 'usage']);
  expect(await cli('task', 'prompt', 'Other', 'touch prompted')).toEqual([2, 'agent-gone']);
  expect(await cli('task', 'prompt', 'Work', 'one\ntwo')).toEqual([2, 'no-bracketed-paste']);

  const waits = [
    cli('task', 'wait', 'Work', '--until', 'done'),
    cli('pane', 'wait', work.pane, '--match', '^4\\d$'),
  ];
  const turn = await cli(
    'task',
    'prompt',
    'Work',
    `echo $((6 * 7)); sleep 0.3; ${report('done', 'Answered')}`,
    '--wait',
  );
  expect([turn, ...(await Promise.all(waits))]).toEqual([
    [0, like({ state: 'needs-you', reason: 'done', lastLine: 'Answered' })],
    [0, like({ reason: 'done' })],
    [0, { line: '42' }],
  ]);
  expect(await cli('task', 'prompt', 'Work', report('blocked', 'Sure?'), '--wait')).toEqual([
    0,
    like({ reason: 'question' }),
  ]);
  expect(await cli('task', 'prompt', 'Work', 'yes')).toEqual([2, 'blocked']);

  const token = await tokenOf(app, other.pane);
  for (const [command, input] of [
    ['task.prompt', { id: 'Work', text: 'hello' }],
    ['pane.wait', { id: work.pane, match: '.' }],
    ['pane.send', { id: work.pane, key: ['Enter'] }],
  ] as const) {
    await expect(app.run(command, input, { token })).rejects.toMatchObject({ code: 'grant-needed' });
  }
  expect(await app.run('task.wait', { id: 'Work', until: 'question' }, { token })).toMatchObject({
    lastLine: null,
  });

  await app.send(work.pane, `echo ${'a'.repeat(40)}!`);
  expect(await cli('pane', 'wait', work.pane, '--match', '^(a+)+$')).toEqual([2, 'too-slow']);
  const ending = [
    cli('pane', 'wait', work.pane, '--match', 'never'),
    cli('task', 'wait', 'Work', '--until', 'exited'),
  ];
  await app.run('pane.send', { id: work.pane, key: ['Ctrl+C'] });
  expect(await Promise.all(ending)).toEqual([
    [2, 'pane-ended'],
    [0, like({ reason: 'failed' })],
  ]);
});

test('a running task restarts with the same identity, inbox and grants', async ({ stoppedApp: app }) => {
  installAgents(app, 'claude');
  const shop = createShop(app);
  await app.start();
  const other = await app.run('task.new', { name: 'Other', project: shop });
  const { pane } = await app.run('task.new', { name: 'Work', project: shop, preset: 'claude' });
  const before = await app.pane(pane);
  await app.send(pane, 'mullion coordination reserve --pattern docs');
  await app.waitForText(pane, 'exclusive');
  await app.run('mail.send', { to: [before.name], body: 'Still there?', scope: shop });
  await app.run('grant.add', { grant: 'read-panes', pane });
  await app.send(other.pane, 'echo secret $((6 * 7))');
  await app.waitForText(other.pane, 'secret 42');

  expect(await app.run('task.restart', { id: 'Work' })).toEqual({ panes: [pane], resumed: false });
  const after = await app.pane(pane);
  expect([after.name, after.pid === before.pid, isAlive(before.pid!)]).toEqual([before.name, false, false]);
  await app.send(pane, `mullion mail inbox --wait; mullion pane read ${other.pane}`);
  await app.waitForText(pane, /Still there\?[^]*secret 42/);
  expect((await rowIn(app, 'Work')).holds).toEqual(['docs']);
});

test('an agent that only .bashrc finds is offered; one that refuses the wiring says so, and starts without it', async ({
  stoppedApp: app,
  desktop,
}) => {
  const agent =
    '#!/usr/bin/env nvm-node\n[ $# = 0 ] || { echo "unknown option $1"; exit 1; }\necho plain; exec cat\n';
  write(join(app.userHome, 'nvm'), { claude: agent, 'nvm-node': '#!/bin/sh\nexec sh "$@"\n' }, 0o755);
  write(app.userHome, { '.bashrc': 'case $- in *i*) PATH=$HOME/nvm:$PATH; echo >> ~/read ;; esac\n' });
  const shop = createShop(app);
  await app.start();
  await app.run('open', { folder: shop });
  const page = await app.page();
  await expect(page.getByRole('radio', { name: 'Claude Code' })).toBeChecked();
  const { pane } = await app.run('task.new', { name: 'Work', project: shop, preset: 'claude' });

  await expect(rowOf(page, 'Work')).toContainText(/Failed.*this Claude Code may not accept Mullion's wiring/);
  await click(desktop, button(page, 'Go to Work'));
  await click(desktop, button(page, 'Start without wiring'));
  await app.waitForText(pane, /unknown option[^]*plain/);
  expect((await app.run('pane.inspect', { id: pane })).agent).toMatchObject({ wired: false });
  expect(existsSync(join(shop, '.claude'))).toBe(false);
});
