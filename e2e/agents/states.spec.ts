// Every agent here is in a background tab.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../../test/projects/repository';
import { tabsOf } from '../support';
import { killAll, processTree } from '../support/processes';
import { expect, test, until } from './fixture';
import { AGENTS, SLOW, type AgentId } from './rig';

const NEVER = new Promise(() => {});
const INTERRUPT: Record<AgentId, string[]> = {
  claude: ['Esc'],
  codex: ['Esc'],
  gemini: ['Esc'],
  opencode: ['Esc', 'Esc'],
};

for (const agent of AGENTS) {
  test(`${agent}: from its trust prompt through a permission to its reply`, async ({ rig, desktop }) => {
    const { app } = rig;
    // OpenCode asks only about a path outside the project.
    const file = join(app.userHome, 'allowed');
    const script = rig.script(
      { run: `touch ${file}`, escalate: true },
      { say: 'It is <b>there</b>.\nAnything else?' },
    );
    const task = await rig.launch(agent, 'Work', { prompt: script.prompt });
    if (agent !== 'opencode') {
      await rig.rowWith(task, { state: 'needs-you', reason: 'permission', lastLine: /trust this folder/i });
      await expect(app.run('task.prompt', { id: 'Work', text: 'yes' })).rejects.toMatchObject({
        code: 'blocked',
      });
      expect(script.starts).toBe(0);
      await rig.acceptDialogs(task);
    }

    const asking = await rig.rowWith(task, {
      state: 'needs-you',
      reason: 'permission',
      lastLine: /touch .*allowed/,
    });
    await expect(app.run('task.prompt', { id: 'Work', text: 'yes' })).rejects.toMatchObject({
      code: 'blocked',
    });
    const activeTab = async () => (await app.window()).activeTab;
    await desktop.input.key('Control+Tab');
    await expect.poll(activeTab).toBe(task.tab);
    await desktop.input.key('Control+Tab');
    await expect.poll(activeTab).not.toBe(task.tab);
    expect(await rig.row(task)).toMatchObject({
      state: 'needs-you',
      reason: 'permission',
      since: asking.since,
    });
    expect(tabsOf(await app.state()).find(({ id }) => id === task.tab)!.attention).toBe(true);
    expect(existsSync(file)).toBe(false);

    await rig.allow(task);
    const reply = 'It is <b>there</b>. Anything else?';
    await rig.rowWith(task, { state: 'needs-you', reason: 'done', lastLine: reply });
    expect([existsSync(file), script.starts]).toEqual([true, 1]);
    await desktop.input.key('Control+Shift+A');
    await rig.rowWith(task, { state: 'idle', reason: null, lastLine: reply });
    expect([git(task.cwd, 'status', '--porcelain'), git(rig.shop, 'status', '--porcelain')]).toEqual([
      '',
      '',
    ]);
  });

  test(`${agent}: an interrupt, an error, a question and a kill leave no stale state`, async ({ rig }) => {
    const { app } = rig;
    const task = await rig.start(agent, 'Work');
    const prompt = (text: string, wait = false) => app.run('task.prompt', { id: 'Work', text, wait });

    const long = rig.model.script(
      `First line, "quoted" $HOME.\n${'A long second line. '.repeat(200)}\nLast line.`,
      { say: 'Got it.' },
    );
    expect(await prompt(long.prompt, true)).toMatchObject({ reason: 'done', lastLine: 'Got it.' });
    expect(long.starts).toBe(1);

    const refused = rig.script({ refuse: 'No such model' });
    expect(await prompt(refused.prompt, true)).toMatchObject({ state: 'needs-you', reason: 'failed' });

    if (agent !== 'codex') {
      const row = await prompt(rig.script({ ask: 'Which colour?' }).prompt, true);
      expect(row).toMatchObject({ reason: 'question', lastLine: expect.stringContaining('Which colour?') });
      await app.waitForText(task.pane, /1\.\s+Yes/);
      await rig.press(task, 'Esc');
      await rig.rowWith(task, { state: 'idle' });
    }

    const interrupted = rig.script({ run: 'ls' }, { say: 'Never', after: NEVER });
    expect(await prompt(interrupted.prompt)).toMatchObject({ state: 'working' });
    await until('the second request', () => interrupted.requests.length > 1, SLOW);
    await rig.press(task, ...INTERRUPT[agent]);
    await rig.rowWith(task, { state: 'idle', reason: null });

    await prompt(rig.script({ say: 'Never', after: NEVER }).prompt);
    await rig.rowWith(task, { state: 'working' });
    await killAll(processTree((await app.pane(task.pane)).pid!));
    await rig.rowWith(task, { state: 'needs-you', reason: 'failed', lastLine: 'Exited with code 137' });
    await expect(prompt('Hello')).rejects.toMatchObject({ code: 'agent-gone' });
  });

  test(`${agent}: a turn that ends while the app is closed is done when it opens`, async ({ rig }) => {
    const { app } = rig;
    const task = await rig.start(agent, 'Work');
    let resolve = (_: null) => {};
    const after = new Promise((done) => (resolve = done));
    const script = rig.script({ say: 'While you were away', after });
    await app.run('task.prompt', { id: 'Work', text: script.prompt });
    await app.quit();
    resolve(null);
    await rig.untilKeeperShows(task, 'While you were away');
    await app.start();
    await rig.rowWith(task, { reason: 'done', lastLine: 'While you were away' });
  });
}
