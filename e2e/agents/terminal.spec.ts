// Real keys, clicks and copies in the real agents.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { offset, rectOf } from '../support';
import { readClipboard, rowsOf } from '../support/terminal';
import { expect, test, until } from './fixture';
import { AGENTS, SLOW, type AgentId, type Rig } from './rig';

/** Runs one turn, and then shows the agent. */
async function afterReply(rig: Rig, agent: AgentId, say: string) {
  const task = await rig.start(agent, 'Work');
  await rig.turn(task, { say });
  await rig.app.run('tab.select', { id: task.tab, focus: true });
  const rows = await rowsOf(rig.app, task.pane);
  await expect(rows).toContainText(say.slice(-8));
  return { task, rows };
}

for (const agent of AGENTS) {
  test(`${agent}: Shift+Enter adds a line, Enter submits and Escape interrupts`, async ({ rig, desktop }) => {
    const { input } = desktop;
    const { task, rows } = await afterReply(rig, agent, 'Ready now.');
    const script = rig.model.script('Upper line\nlower 2', { say: 'Never.', after: new Promise(() => {}) });
    for (const [text, key] of [
      ['Upper line', 'Shift+Enter'],
      ['lower 2', 'Enter'],
    ] as const) {
      await input.type(text);
      await expect(rows).toContainText(text);
      // Gemini CLI takes an Enter that follows other keys at once for part of a paste.
      await rows.page().waitForTimeout(300);
      await input.key(key);
    }
    await until('the prompt to reach the model', () => script.starts > 0, SLOW);
    await rig.rowWith(task, { state: 'working' });
    await input.key('Escape');
    if (agent === 'opencode') {
      await expect(rows).toContainText('again to interrupt');
      await input.key('Escape');
    }
    await until('the turn to end', async () => (await rig.row(task)).state !== 'working', SLOW);
  });
}

test('claude: a link that it breaks over two rows opens whole, and once', async ({
  stoppedRig: rig,
  desktop,
}) => {
  const { app } = rig;
  const [bin, opened] = [join(app.userHome, 'bin'), join(app.userHome, 'opened')];
  mkdirSync(bin);
  writeFileSync(opened, '');
  writeFileSync(join(bin, 'xdg-open'), `#!/bin/sh\necho "$1" >> ${opened}\n`, { mode: 0o755 });
  await app.start({ env: { PATH: `${bin}:${app.env.PATH}` } });
  const urls = [`https://example.invalid/${'a'.repeat(150)}/end`, 'https://example.invalid/short'];
  const { task, rows } = await afterReply(rig, 'claude', `See ${urls[0]}\n\nAnd ${urls[1]}`);
  for (const [index, text] of ['a/end', 'invalid/short'].entries()) {
    const row = await rectOf(rows.getByText(text).last());
    await desktop.input.keyDown('Control');
    await desktop.input.click(offset(row, 100, row.height / 2));
    await desktop.input.keyUp('Control');
    await expect.poll(() => readFileSync(opened, 'utf8')).toContain(urls[index]);
  }
  // By the end of another turn, Claude would have opened them too.
  await app.run('task.prompt', { id: task.name, text: rig.script({ say: 'That is all.' }).prompt });
  await expect(rows).toContainText('That is all.');
  expect(readFileSync(opened, 'utf8')).toBe(`${urls.join('\n')}\n`);
});

test('opencode: what it says it has copied is on the clipboard', async ({ rig, desktop }) => {
  const { app } = rig;
  const { rows } = await afterReply(rig, 'opencode', 'Copyable');
  const word = await rectOf(rows.getByText('Copyable').last());
  await desktop.input.drag(offset(word, 1, word.height / 2), offset(word, word.width + 20, word.height / 2));
  // It also tries xclip, so only the notice shows that the sequence arrived.
  await expect(rows.page().locator('.notice')).toContainText('The program copied');
  expect(readClipboard(app)).toContain('Copyable');
});
