import { describe, expect, test } from 'vitest';
import { agentStateOf } from '../../src-main/agents/commands';
import { terminalTabOf } from '../../src-main/model/queries';
import type { PaneSpec } from '../../src-main/model/state';
import { statusOf } from '../../src-main/model/task-status';
import type { PaneStatus } from '../../src-main/shared/pane-status';
import { SHELL, paneStatus, rect } from './support/fixtures';
import { Simulation } from './support/simulation';

function agentTask(command = ['claude'], spec: Partial<PaneSpec> = {}) {
  const sim = new Simulation();
  const commands = { command, resume: ['claude', '--resume'] };
  const splits = { leaf: { ...SHELL, ...commands, agent: agentStateOf(commands), ...spec } };
  const { window, tab, panes } = sim.openWindow(rect(0, 0), { task: 'work', splits });
  const pane = panes[0]!;
  const focus = (isFocused: boolean) => {
    sim.os.focus(isFocused ? sim.frameOf(window) : null);
    sim.run();
  };
  focus(false);
  const report = (more: Partial<PaneStatus>) =>
    sim.dispatch({ kind: 'paneReported', paneStatus: paneStatus(pane, more) });
  const status = () => statusOf(sim.state, terminalTabOf(sim.state, tab).task);
  const reboot = () => sim.dispatch({ kind: 'keeperConnected', kept: [] });
  const restart = (more = {}) => {
    sim.dispatch({ kind: 'restartPane', pane, ...more });
    return sim.state.panes[pane]!.agent;
  };
  return { sim, tab, pane, focus, report, status, reboot, restart };
}

test('focus clears "done", but only the agent clears "blocked", and its bell with it', () => {
  const { focus, report, status } = agentTask();
  const attention = { at: 1, message: '' };
  report({
    active: true,
    attention,
    programStatus: { state: 'blocked', kind: 'permission', message: 'May I?', since: 5 },
  });
  expect(status()).toMatchObject({ state: 'needs-you', reason: 'permission', message: 'May I?', since: 5 });
  report({ attention, programStatus: { state: 'working', since: 6 } });
  expect(status()).toMatchObject({ state: 'working', reason: null });

  report({ programStatus: { state: 'blocked', since: 7 } });
  focus(true);
  focus(false);
  expect(status()).toMatchObject({ state: 'needs-you', reason: 'question' });

  report({ active: true, programStatus: { state: 'done', message: 'Fixed', since: 8 } });
  expect(status()).toMatchObject({ state: 'needs-you', reason: 'done' });
  focus(true);
  expect(status()).toMatchObject({ state: 'idle', message: 'Fixed' });
});

test('going to its review clears "done", and a result that comes meanwhile stays', () => {
  const { sim, tab, focus, report, status } = agentTask();
  const { task } = terminalTabOf(sim.state, tab);
  const review = sim.dispatch({ kind: 'openView', view: 'review', task, newWindow: true });
  sim.run();
  focus(false);
  report({ programStatus: { state: 'done', since: 8 } });
  expect(status().reason).toBe('done');
  sim.os.focus(sim.frameOf(review.window));
  sim.run();
  expect(status().state).toBe('idle');
  report({ programStatus: { state: 'done', since: 9 } });
  expect(status().reason).toBe('done');
});

test("a server's output beside an idle agent is not the agent's work", () => {
  const { sim, pane, report, status } = agentTask();
  const server = sim.dispatch({
    kind: 'splitPane',
    pane,
    direction: 'right',
    spec: { ...SHELL, command: ['vite'] },
  });
  sim.dispatch({ kind: 'paneReported', paneStatus: paneStatus(server, { active: true }) });
  expect(status().state).toBe('working');
  report({ programStatus: { state: 'idle', since: 1 } });
  expect(status().state).toBe('idle');
});

describe('an agent that has written and reported nothing yet', () => {
  const PROMPTED = ['claude', '--', 'Go'];
  const SILENT = { active: false, programStatus: null, awaitsReport: true };
  const agent = agentStateOf({ command: PROMPTED, resume: ['claude', '--resume'] })!;

  test('is working from its start until its first turn ends', () => {
    const { report, status } = agentTask(PROMPTED);
    const turn = { hasReported: true, conversation: { session: 'abc', turns: 1 } };
    const reports: Partial<PaneStatus>[] = [
      SILENT,
      { active: true, hasReported: true, programStatus: { state: 'idle', since: 1 } },
      { ...turn, programStatus: { state: 'working', since: 2 } },
      { ...turn, programStatus: { state: 'done', since: 3 } },
    ];
    const states = reports.map((each) => (report(each), status().state));
    expect(states).toEqual(['working', 'working', 'working', 'needs-you']);
  });

  test('keeps its task working beside an idle agent', () => {
    const { sim, pane, report, status } = agentTask(PROMPTED);
    const other = sim.dispatch({ kind: 'splitPane', pane, direction: 'right', spec: SHELL });
    const programStatus = { state: 'idle', since: 1 } as const;
    sim.dispatch({ kind: 'paneReported', paneStatus: paneStatus(other, { programStatus }) });
    report(SILENT);
    expect(status().state).toBe('working');
  });

  test.each<[string, Partial<PaneSpec>, Partial<PaneStatus>]>([
    ['it has no first prompt', { agent: { ...agent, hasFirstPrompt: false } }, SILENT],
    ['it is not wired', { agent: { ...agent, wired: false } }, SILENT],
    ['it is remote', { cwd: 'ssh://host/project' }, SILENT],
    ['its keeper speaks protocol 1', {}, { conversation: undefined }],
  ])('is idle when %s', (_, spec, reported) => {
    const { report, status } = agentTask(PROMPTED, spec);
    report(reported);
    expect(status().state).toBe('idle');
  });

  test('is idle when its wiring failed', () => {
    const { sim, pane, report, status } = agentTask(PROMPTED);
    sim.dispatch({ kind: 'wiringFailed', pane, obstacle: 'It does not trust this folder.' });
    report(SILENT);
    expect(status().state).toBe('idle');
  });

  test('is idle when it was resumed', () => {
    const { report, status, reboot, restart } = agentTask(PROMPTED);
    reboot();
    restart({ how: 'choose' });
    report(SILENT);
    expect(status().state).toBe('idle');
  });
});

describe('after a reboot', () => {
  test.each<[string, string[], Partial<PaneStatus>, string | null]>([
    ['a recorded session', ['claude'], { conversation: { session: 'abc', turns: 1 } }, 'session'],
    ['no prompt yet', ['claude'], {}, 'empty'],
    ['a turn with no id', ['claude'], { conversation: { session: null, turns: 1 } }, null],
    ['a first prompt that may have run', ['claude', '--', 'Go'], {}, null],
    ['a keeper of protocol 1', ['claude'], { conversation: undefined }, null],
  ])('%s', (_, command, reported, start) => {
    const { report, reboot, restart } = agentTask(command);
    report(reported);
    reboot();
    if (start) return expect(restart()).toMatchObject({ start });
    expect(restart).toThrow(/No session id was recorded.*--choose/);
    expect(restart({ how: 'choose' })).toMatchObject({ start: 'choose' });
  });

  test('starting afresh forgets the session', () => {
    const { report, reboot, restart } = agentTask();
    report({ conversation: { session: 'abc', turns: 1 } });
    reboot();
    expect(restart({ how: 'fresh' })).toMatchObject({ session: null, prompted: false });
  });
});

test.each([
  [{ exitCode: 2, hasReported: false }, /^Exited with code 2 .*may not accept Mullion's wiring/],
  [{ exitCode: 2, hasReported: true }, /^Exited with code 2$/],
  [{ exitCode: 137, hasReported: false }, /^Exited with code 137$/],
])('an exit with %j reads %s', (reported, pattern) => {
  const { report, status } = agentTask();
  report({ pid: null, ...reported });
  expect(status()).toMatchObject({ reason: 'failed', message: expect.stringMatching(pattern) });
});
