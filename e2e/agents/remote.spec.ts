// Through a real sshd and tmux, on loopback. Nothing is wired there, so the state comes only from the agent's output.
import { appendFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createRepository } from '../../test/projects/repository';
import { startHost } from '../../test/remote/sshd';
import { until } from '../support/wait';
import { expect, test } from './fixture';
import { pointAgentsAt } from './home';

/** A title does not distinguish a permission from a question. */
const BLOCKED = { claude: 'notice', codex: 'question', gemini: 'question' };

const CASES = Object.entries(BLOCKED).flatMap(([agent, reason]) =>
  ['up', 'down'].map((link) => ({ agent, reason, link })),
);

for (const { agent, reason, link } of CASES) {
  test(`${agent}: on another host it says that it needs the operator, with the link ${link} as it asks`, async ({
    stoppedRig: rig,
  }) => {
    const { app, model } = rig;
    const host = await startHost();
    try {
      const variables = { ...pointAgentsAt(model.url, host.home), GEMINI_CLI_TRUST_WORKSPACE: 'true' };
      const exports = Object.entries(variables).map(([name, value]) => `export ${name}=${value}\n`);
      appendFileSync(join(host.home, '.profile'), exports.join(''));
      symlinkSync(process.env.MULLION_TEST_AGENTS!, join(host.home, 'agents'));
      app.env.PATH = [host.environment.PATH.split(delimiter)[0], app.env.PATH].join(delimiter);
      await app.start();

      let release = (_: null) => {};
      const after = new Promise((done) => (release = done));
      const script = rig.script({ run: 'touch ~/allowed', escalate: true, after }, { say: 'Touched' });
      const project = `ssh://box${createRepository(join(host.home, 'shop'))}`;
      const task = await rig.launch(agent, 'Far', { project, worktree: false, prompt: script.prompt });
      if (agent !== 'gemini') await rig.acceptDialog(task);
      await expect.poll(() => script.starts, { timeout: 45_000 }).toBe(1);
      await rig.rowWith(task, { state: 'working' });
      if (link === 'down') host.disconnect({ silently: true });
      release(null);
      if (link === 'down') {
        await expect.poll(() => host.tmux('capture-pane', '-p')).toMatch(/1\. (Yes|Allow)/);
        if (agent === 'claude')
          await until('its bell', () => host.tmux('display-message', '-p', '#{@rang_at}'));
        host.allowConnections();
      }
      const { lastLine } = await rig.rowWith(task, { state: 'needs-you', reason });
      if (agent === 'claude' && link === 'up') expect(lastLine).toBe('Claude needs your permission');
      await app.waitForText(task.pane, /1\. (Yes|Allow)/);
      await rig.answer(task, 'Enter');
      await app.waitForText(task.pane, 'Touched');
      if (agent !== 'claude') await rig.rowWith(task, { state: 'needs-you', reason: 'done' });
    } finally {
      await host.stop();
    }
  });
}
