import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commit, git, write } from '../../test/projects/repository';
import { expect, test, until } from './fixture';
import { AGENTS, SLOW, type Rig, type Task } from './rig';

const edit = (task: Task, file: string) => ({ write: join(task.cwd, file), content: 'changed' });
const reserveAsAda = ({ app, shop }: Rig, pattern: string) =>
  app.cli('coordination', 'reserve', '--owner', 'ada', '--scope', shop, '--pattern', pattern);
const count = (text: string, words: string) => text.split(words).length - 1;

for (const agent of AGENTS) {
  test(`${agent}: a preset is refused reserved files and other tasks' panes, with no hooks installed`, async ({
    rig,
  }) => {
    const { app } = rig;
    const other = await app.run('task.new', { name: 'Other', project: rig.shop });
    const task = await rig.start(agent, 'Work');
    await reserveAsAda(rig, 'src/**');

    const edits = await rig.turn(task, edit(task, 'src/new.js'), edit(task, 'free.js'));
    expect(edits.results[0]).toContain('src/new.js is held by ada');
    expect([existsSync(join(task.cwd, 'src/new.js')), existsSync(join(task.cwd, 'free.js'))]).toEqual([
      false,
      true,
    ]);
    expect(await rig.row(task)).toMatchObject({ holds: ['free.js'], changed: ['free.js'] });

    git(task.cwd, 'add', 'free.js');
    git(task.cwd, 'commit', '-m', 'Free');
    const tools = await rig.turn(
      task,
      { tool: 'reserve_files', input: { patterns: ['docs/**'], reason: 'Writing' } },
      { tool: 'pane_send', input: { id: other.pane, text: 'touch typed', enter: true } },
      { tool: 'pane_send', input: { id: task.pane, text: '!touch typed', enter: true } },
    );
    expect(tools.results.slice(1)).toEqual(Array(2).fill(expect.stringContaining('grant-needed')));
    expect(await app.read(other.pane)).not.toContain('typed');
    // The committed file was released as the turn ended.
    await expect.poll(async () => (await rig.row(task)).holds).toEqual(['docs/**']);
    expect(JSON.stringify(tools.requests[0]!.body)).not.toContain('window_screenshot');

    const waiting = rig.script({ tool: 'task_wait', input: { id: 'Other', until: 'exited' } });
    await app.run('task.prompt', { id: 'Work', text: waiting.prompt });
    await app.send(other.pane, 'exit');
    await until('the wait to end', () => waiting.results[0]?.includes('exited'), SLOW);
  });

  test(`${agent}: installed hooks work for an agent started by hand, and run once under a preset`, async ({
    rig,
  }) => {
    const { app } = rig;
    expect((await app.cli('hooks', 'install', rig.shop)).code).toBe(0);
    await reserveAsAda(rig, 'src/**');
    const byHand = await app.run('task.new', { name: 'By hand', project: rig.shop, worktree: true });
    await app.waitForText(byHand.pane);
    await app.send(
      byHand.pane,
      `GEMINI_CLI_TRUST_WORKSPACE=true ${agent}${agent === 'codex' ? ' --no-daemon' : ''}`,
    );
    await rig.acceptDialogs(byHand);
    const preset = await rig.start(agent, 'Preset');

    for (const [index, task] of [byHand, preset].entries()) {
      const script = await rig.turn(task, edit(task, 'src/new.js'), {
        tool: 'reserve_files',
        input: { patterns: [`${index}.md`], reason: 'Mine' },
      });
      expect(script.results[0]).toContain('is held by ada');
      expect((await rig.row(task)).holds).toEqual([`${index}.md`]);
      const { stdout } = await app.cli('coordination', 'events');
      expect(count(stdout, 'coordination.conflict')).toBe(index + 1);
      expect(git(task.cwd, 'status', '--porcelain')).toBe('');
    }
  });

  test(`${agent}: finishing a task in mid-turn ends its work`, async ({ rig }) => {
    const task = await rig.start(agent, 'Work');
    const script = rig.script({ run: 'echo > started; until [ -e go ]; do sleep 0.1; done; echo > late' });
    await rig.app.run('task.prompt', { id: 'Work', text: script.prompt });
    await until(
      'the command to start',
      async () => {
        if ((await rig.row(task)).reason === 'permission') await rig.allow(task);
        return existsSync(join(task.cwd, 'started'));
      },
      SLOW,
    );
    expect(rig.processesIn(task.cwd)).not.toEqual([]);
    await rig.app.run('task.finish', { id: 'Work' });
    expect(rig.processesIn(task.cwd)).toEqual([]);
  });
}

test('codex: each runs its commands as its own pane, and is told why the sandbox refuses `mullion`', async ({
  rig,
}) => {
  const tasks = [await rig.start('codex', 'First'), await rig.start('codex', 'Second')];
  for (const task of tasks) {
    const { results } = await rig.turn(
      task,
      { run: 'echo "pane=$MULLION_PANE"' },
      { run: 'mullion task list' },
      { run: 'mullion coordination reserve --pattern README.md' },
    );
    expect(results).toEqual(
      [`pane=${task.pane}`, 'MCP tools', 'MCP tools'].map((text) => expect.stringContaining(text)),
    );
  }
});

test("gemini: the user's settings in the folder are kept, and tracked ones are not touched", async ({
  rig,
}) => {
  const file = '.gemini/settings.json';
  const theirs = '{\n  // Mine\n  "ui": { "hideTips": true }\n}\n';
  write(rig.shop, { [file]: theirs });
  await rig.app.run('project.trust', { project: rig.shop });
  const beside = await rig.start('gemini', 'Beside', { worktree: false });
  expect(readFileSync(join(rig.shop, file), 'utf8')).toMatch(/\/\/ Mine[^]*"hideTips": true[^]*mullion-hook/);
  await rig.app.run('task.finish', { id: beside.name });

  write(rig.shop, { [file]: theirs });
  git(rig.shop, 'add', '--force', file);
  commit(rig.shop, 'Share settings', {});
  const task = await rig.start('gemini', 'Tracked');
  const first = rig.script({ say: 'Still here' });
  await rig.app.run('task.prompt', { id: task.name, text: first.prompt, wait: true });
  await rig.rowWith(task, { reason: 'done' });
  expect(git(task.cwd, 'status', '--porcelain')).toBe('');
  expect((await rig.app.run('pane.inspect', { id: task.pane })).agent).toMatchObject({
    wired: false,
    obstacle: expect.stringContaining('hooks install --user'),
  });
  await rig.app.run('task.restart', { id: task.name, resume: true });
  await rig.acceptDialogs(task);
  expect((await rig.turn(task)).history).toContain(first.prompt);
});
