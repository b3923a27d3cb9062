import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolvePaths } from '../src-main/shared/paths';
import { expect, pointOf, tabsOf, test, until, type App } from './support';
import { expectAccessible } from './support/axe';
import { overHttp } from './support/coordination';
import { firstShell, focusTerminal } from './support/terminal';

const NODE = `ELECTRON_RUN_AS_NODE=1 '${process.execPath}'`;

let lastRun = 0;

/** Runs a line in a pane's shell with no terminal on its streams, as an agent's tool does. The result waits for its JSON. */
async function startIn(app: App, pane: string, line: string) {
  const file = join(app.userHome, `${++lastRun}.json`);
  await app.send(pane, `{ ${line} ; } </dev/null >${file} 2>&1`);
  return () => until(`the answer to ${line}`, () => JSON.parse(readFileSync(file, 'utf8')));
}

const runIn = async (app: App, pane: string, line: string) => (await startIn(app, pane, line))();

test('the operator is asked in the window, and only real pointer or keys can answer', async ({
  app,
  desktop,
}) => {
  const { input } = desktop;
  const { pane, rows } = await firstShell(app);
  await app.run('tab.rename', { id: (await app.tab()).id, title: '<i>Mine</i>' });
  for (const task of ['one', 'two', 'three']) await app.run('tab.new', { task });
  await focusTerminal(desktop, rows, (await app.window()).nativeId);
  const page = await app.page();
  const prompt = page.getByRole('region', { name: /asks to/ });
  const button = (name: string) => prompt.getByRole('button', { name });
  const tasks = async () =>
    tabsOf(await app.state())
      .slice(1)
      .map(({ task }) => task);

  await test.step('a command typed in their own shell waits, and the prompt leaves focus where it is', async () => {
    await input.type('mullion task finish one; echo "first $?"\n');
    await expect(prompt).toContainText("<i>Mine</i> asks to close other tasks' panes: one");
    await expect(prompt).toContainText('mullion task finish one');
    await expect(rows).toContainText("for an answer in Mullion's window");
    await expect(rows).toHaveClass(/xterm-focus/);
    await expectAccessible(page, { include: '.approval' });
  });

  await test.step('a scripted click and the socket cannot answer', async () => {
    await button('Allow once').dispatchEvent('click');
    const requests = await app.run<AsyncGenerator<any[]>>('approval.watch');
    const answer = { id: (await requests.next()).value[0].id, answer: 'once' };
    await expect(app.run('approval.answer', answer)).rejects.toThrow('only in');
    await expect(app.run('palette.run', { command: 'approval.answer', input: answer })).rejects.toThrow(
      'no command',
    );
    await input.click(await pointOf(button('Deny')));
    expect((await app.waitForText(pane.id, 'first 2')).replace(/\s+/g, ' ')).toContain(
      'The operator denied it.',
    );
    expect(await tasks()).toEqual(['one', 'two', 'three']);
    await expect(prompt).toBeHidden();
  });

  await test.step('"Allow once", by keys, runs that one command', async () => {
    await input.type('mullion task finish one; echo "second $?"\n');
    await expect(prompt).toBeVisible();
    await input.key('Control+Shift+G');
    await expect(button('Allow once')).toBeFocused();
    await input.key('Enter');
    await app.waitForText(pane.id, 'second 0');
    expect([await tasks(), await app.run('grant.list')]).toEqual([['two', 'three'], []]);
    await expect(prompt).toBeHidden();
    await expect(rows).toHaveClass(/xterm-focus/);
  });

  await test.step('a caller with no terminal is refused at once, and "Allow once" is for its next try', async () => {
    const read = `mullion pane read ${tabsOf(await app.state())[1].panes[0].id} --json`;
    expect(await runIn(app, pane.id, read)).toMatchObject({ error: { code: 'grant-needed' } });
    await input.click(await pointOf(button('Allow once')));
    await expect(prompt).toBeHidden();
    expect(await runIn(app, pane.id, read)).toHaveProperty('text');
    expect(await runIn(app, pane.id, read)).toMatchObject({ error: { code: 'grant-needed' } });
    await input.click(await pointOf(button('Deny')));
    await expect(prompt).toBeHidden();
  });

  await test.step("another agent's reservation is released only once they allow it", async () => {
    const { lock } = (await app.cli('coordination', 'reserve', '--owner=ada', '--pattern=a.ts', '--json'))
      .json;
    await input.type(`mullion coordination release ${lock.id}\n`);
    await expect(prompt.getByRole('button')).toHaveText(['Allow once', 'Deny']);
    await input.click(await pointOf(button('Allow once')));
    await app.waitForText(pane.id, 'released: 1');
    await expect(prompt).toBeHidden();
  });

  await test.step('"Allow for this task" is a grant, which Settings shows at once', async () => {
    const settings = await app.page(
      (await app.run('view.open', { view: 'settings', newWindow: true })).window,
    );
    await input.type('mullion task finish two && mullion task finish three; echo "third $?"\n');
    await expect(prompt).toContainText('finish two');
    await input.key('Control+Shift+G');
    await input.key('Tab');
    await input.key('Enter');
    await app.waitForText(pane.id, 'third 0');
    await expect(settings.getByRole('button', { name: 'Revoke' })).toHaveCount(1);
    expect(await app.run('grant.list')).toMatchObject([{ grant: 'close', expiresAt: null }]);
  });
});

test('whatever descends from a pane is that pane, with the app open or closed', async ({ app }) => {
  const mine = await app.run('tab.new', { task: 'mine' });
  const theirs = await app.run('tab.new', { task: 'theirs' });
  for (const name of ['kept', 'spare']) await app.run('layout.save', { name });
  const run = (line: string) => runIn(app, mine.pane, line);
  const refused = { error: { code: 'grant-needed', message: expect.stringContaining(`Pane ${mine.pane}`) } };
  const bare =
    'env -i HOME="$HOME" MULLION_HOME="$MULLION_HOME" XDG_RUNTIME_DIR="$XDG_RUNTIME_DIR" PATH="$PATH"';
  const send = `mullion pane send ${theirs.pane} x --json`;

  await test.step("with no token, with another pane's, or as an orphan", async () => {
    expect(await run(`env -u MULLION_TOKEN ${send}`)).toMatchObject(refused);
    const { token } = await runIn(app, theirs.pane, `echo "{\\"token\\":\\"$MULLION_TOKEN\\"}"`);
    expect(await run(`MULLION_TOKEN=${token} ${send}`)).toMatchObject(refused);
    expect(await run(`(${bare} sh -c 'sleep 0.2; ${send}' &)`)).toMatchObject(refused);
    expect(await run(`${bare} mullion pane read ${mine.pane} --json`)).toHaveProperty('text');
    expect((await run(`${bare} mullion identity whoami --json`)).window_uuid).toBe(mine.pane);
  });

  await test.step('a program that writes to the socket itself, and claims another pid', async () => {
    const request = JSON.stringify({ v: 1, command: 'app.quit', pid: 1 });
    const client = `require('net').connect(process.argv[2]).end('${request}\\n').pipe(process.stdout)`;
    writeFileSync(join(app.userHome, 'client.cjs'), client);
    const socket = resolvePaths(app.env).socket('app');
    expect(await run(`${NODE} ~/client.cjs '${socket}'`)).toMatchObject(refused);
  });

  await test.step("over HTTP, a release that names no agent frees only the pane's own", async () => {
    const client = `const [method, path, body] = process.argv.slice(2);
      require('http').request({ socketPath: process.env.INTERMUTE_SOCKET, method, path }, (answer) =>
        answer.toArray().then((parts) => console.log(parts.join('') || '{}'))).end(body)`;
    writeFileSync(join(app.userHome, 'http.cjs'), client);
    const http = (words: string) => run(`${NODE} ~/http.cjs ${words}`);
    await until('the server', () => overHttp(app)('GET /health'));
    const { lock } = await app.run('coordination.reserve', { scope: 'shop', owner: 'ada', pattern: 'a.ts' });
    const own = await http(
      `POST /api/reservations '{"project":"shop","agent_id":"job","path_pattern":"b.ts"}'`,
    );
    expect(await http(`DELETE /api/reservations/${lock.id}`)).toMatchObject({ kind: 'forbidden' });
    expect(await http(`DELETE /api/reservations/${own.id}`)).toEqual({});
  });

  await test.step('a layout needs the same grant to delete as to save', async () => {
    writeFileSync(join(app.home, 'token-secret'), '');
    for (const verb of ['save', 'delete'])
      expect(await run(`mullion layout ${verb} kept --json`)).toMatchObject(refused);
  });

  await test.step("with the app closed, the grants of the pane's task still count", async () => {
    await app.run('grant.add', { grant: 'arrange', task: 'theirs' });
    const go = join(app.userHome, 'go');
    const later = (layout: string) =>
      `until [ -e ${go} ]; do sleep 0.05; done; ${bare} mullion layout delete ${layout} --json`;
    const answers = [
      await startIn(app, mine.pane, later('kept')),
      await startIn(app, theirs.pane, later('spare')),
    ];
    await app.quit();
    writeFileSync(go, '');
    expect(await Promise.all(answers.map((answer) => answer()))).toMatchObject([
      refused,
      { deleted: 'spare' },
    ]);
  });
});
