// Through a real sshd and tmux, on loopback. Nothing is wired there, so the state comes only from the agent's output.
import { appendFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createRepository } from '../../test/projects/repository';
import { startHost } from '../../test/remote/sshd';
import { expect, test } from './fixture';
import { pointAgentsAt } from './home';

/** A title does not distinguish a permission from a question. */
const BLOCKED = { claude: 'notice', codex: 'question', gemini: 'question' };

for (const [agent, reason] of Object.entries(BLOCKED)) {
  test(`${agent}: on another host it says when it needs the operator`, async ({ stoppedRig: rig }) => {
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
      release(null);
      await rig.rowWith(task, { state: 'needs-you', reason });
      await app.waitForText(task.pane, /1\. (Yes|Allow)/);
      await rig.answer(task, 'Enter');
      await app.waitForText(task.pane, 'Touched');
      if (agent !== 'claude') await rig.rowWith(task, { state: 'needs-you', reason: 'done' });
    } finally {
      await host.stop();
    }
  });
}
