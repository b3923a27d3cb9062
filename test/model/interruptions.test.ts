import { describe, expect, test } from 'vitest';
import { agentStateOf } from '../../src-main/agents/commands';
import type { KeptPane } from '../../src-main/model/actions/session';
import { jobLine } from '../../src-main/model/job-line';
import { namedLayoutOf, mapSlots } from '../../src-main/model/named-layout';
import { waitingPanes } from '../../src-main/model/queries';
import { reduce } from '../../src-main/model/reduce';
import { savedSession } from '../../src-main/model/saved-session';
import { initialState, type PaneSpec } from '../../src-main/model/state';
import type { PaneStatus } from '../../src-main/shared/pane-status';
import { sessionSchema } from '../../src-main/storage/session-schema';
import { restartChoicesOf } from '../../src-renderer/panes/restart-choices';
import { AGENT, LAPTOP, SHELL, paneStatus } from './support/fixtures';
import { Simulation } from './support/simulation';

const commands = { command: ['claude', '--', 'Go'], resume: ['claude', '--resume'] };
const CLAUDE = { ...SHELL, ...commands, agent: agentStateOf(commands) };
const SESSION = { hasReported: true, conversation: { session: 'abc', turns: 1 } };

function running(spec: PaneSpec, sim = new Simulation()) {
  const [id] = sim.openTab({ splits: { leaf: spec } }).panes;
  sim.run();
  const report = (more: Partial<PaneStatus>) =>
    sim.dispatch({ kind: 'paneReported', paneStatus: paneStatus(id, more) });
  const kept = (more: Partial<PaneStatus>): KeptPane => ({
    paneStatus: paneStatus(id, more),
    recoveryInfo: { ...spec, name: 'brisk-otter' },
  });
  return { sim, id, report, kept, pane: () => sim.state.panes[id] };
}

/** The state of the next app, if this one ended now. */
function nextStart(sim: Pick<Simulation, 'state'>, kept: KeptPane[] = []) {
  const saved = sessionSchema.parse(JSON.parse(JSON.stringify(savedSession(sim.state))));
  const start = { saved, monitors: [LAPTOP], knowsPositions: true, poolSize: 0, focus: false };
  const { state } = reduce(initialState(1), { kind: 'started', ...start }, 0);
  return reduce(state, { kind: 'keeperConnected', kept }, 0).state;
}

describe.each([0, 1, 143])('an exit with code %i', (exitCode) => {
  const exit = { pid: null, exitCode };

  test('is an interruption if the app ends soon after, even if an old keeper goes on reporting it', () => {
    const { sim, id, report, kept } = running(AGENT);
    report(exit);
    sim.run(2000);
    for (const held of [[], [kept(exit)]]) {
      const state = nextStart(sim, held);
      expect(state.panes[id]).toMatchObject({ status: 'waiting', exitCode: null, attention: null });
      const later = reduce(state, { kind: 'paneReported', paneStatus: kept(exit).paneStatus }, 1).state;
      expect(later.panes[id].status).toBe('waiting');
    }
  });

  test.each([
    [true, 'waiting'],
    [false, 'exited'],
  ])('before a new connection, when the keeper has died is %s, leaves it %s', (keeperDied, status) => {
    const { sim, report, kept, pane } = running(AGENT);
    report(exit);
    sim.dispatch({ kind: 'keeperConnected', kept: [kept(exit)], keeperDied });
    expect(pane().status).toBe(status);
  });

  test.each<[string, (sim: Simulation) => unknown, string]>([
    ['five seconds', (sim) => sim.run(5100), 'exited'],
    ["the operator's quit", (sim) => sim.dispatch({ kind: 'quit' }), 'exited'],
    [
      'a signal to the app',
      (sim) => (sim.dispatch({ kind: 'quit', signalled: true }), sim.run(6000)),
      'waiting',
    ],
  ])('and then %s', (_, next, status) => {
    const { sim, id, report } = running(AGENT);
    report(exit);
    next(sim);
    expect(nextStart(sim).panes[id].status).toBe(status);
  });
});

test('a shell that exits closes at once after a key, and otherwise only once that is confirmed', () => {
  const typed = running(SHELL);
  typed.report({ pid: null, exitCode: 0 });
  expect(typed.pane()).toBeUndefined();

  const { sim, id, report, pane } = running(SHELL);
  report({ pid: null, exitCode: 0, exitedWithoutInput: true });
  sim.run(2000);
  expect(nextStart(sim).panes[id].status).toBe('starting');
  sim.run(3100);
  expect(pane()).toBeUndefined();
});

describe('a first prompt is not sent again', () => {
  test.each([129, 137, 143])('by a plain restart after exit code %i', (exitCode) => {
    const { sim, id, report, pane } = running(CLAUDE);
    report({ ...SESSION, pid: null, exitCode });
    sim.run(6000);
    sim.dispatch({ kind: 'restartPane', pane: id });
    expect(pane().agent?.start).toBe('session');
  });

  test('by applying a layout', () => {
    const { sim, report, pane } = running(CLAUDE);
    report({ ...SESSION, pid: null, exitCode: 1 });
    const namedLayout = mapSlots(namedLayoutOf(sim.state), (slot) => ({ pane: slot.pane }));
    sim.dispatch({ kind: 'applyLayout', namedLayout, focusRequest: null });
    expect(pane().agent?.start).toBe('session');
  });

  test.each<[Partial<PaneStatus>, string[]]>([
    [SESSION, ['Resume', 'Start afresh']],
    [{ hasReported: true }, ['Choose a conversation', 'Start afresh']],
    [{ hasReported: false }, ['Restart', 'Start without wiring']],
  ])('by Enter, after %j', (reported, labels) => {
    const { report, pane } = running(CLAUDE);
    report({ ...reported, pid: null, exitCode: 1 });
    expect(restartChoicesOf(pane()).map(({ label }) => label)).toEqual(labels);
  });
});

test('a command keeps its first folder and a shell its last, when saved and when adopted', () => {
  const moved = { cwd: '/project/web' };
  const command = running(AGENT);
  const shell = running(SHELL, command.sim);
  for (const { report } of [command, shell]) report(moved);
  const empty = reduce(
    new Simulation().state,
    { kind: 'keeperConnected', kept: [command.kept(moved), shell.kept(moved)] },
    0,
  );
  for (const state of [command.sim.state, empty.state]) {
    expect(state.panes[command.id].cwd).toBe('/project/web');
    const folders = Object.fromEntries(savedSession(state).panes.map(({ id, cwd }) => [id, cwd]));
    expect(folders).toMatchObject({ [command.id]: '/project', [shell.id]: '/project/web' });
  }
});

test("the keeper's death is a problem, also for the next app, until every pane is dealt with", () => {
  const agent = running(AGENT);
  const { sim } = agent;
  const [server, unknown] = [running({ ...SHELL, command: ['vite'] }, sim), running(CLAUDE, sim)];
  sim.dispatch({ kind: 'keeperConnected', kept: [], keeperDied: true });
  expect(waitingPanes(sim.state).map(({ id }) => id)).toEqual([agent.id, server.id, unknown.id]);
  expect(nextStart(sim).problems).toEqual({});
  sim.run(5100);
  expect(nextStart(sim).problems['keeper-died']).toContain('4 panes wait');

  const resumeAll = (commands: boolean) => sim.dispatch({ kind: 'resumeAll', commands });
  expect(resumeAll(false)).toEqual({ resumed: [agent.id], paused: [server.id, unknown.id] });
  expect(resumeAll(true)).toEqual({ resumed: [server.id], paused: [unknown.id] });
  expect(sim.state.problems['keeper-died']).toContain('1 pane waits');
  sim.dispatch({ kind: 'dismissInterruption' });
  expect([sim.state.problems, unknown.pane().status]).toEqual([{}, 'waiting']);
});

test('panes ring and queue in the order in which they did, whatever the clock says', () => {
  const first = running(AGENT);
  const { sim } = first;
  const [second, third] = [running(AGENT, sim), running(AGENT, sim)];
  const bell = (at: number) => ({ attention: { at, message: '' } });
  const blocked = { programStatus: { state: 'blocked', since: 9000 } } as const;
  const before = sim.state;
  third.report(bell(9500));
  sim.dispatch({ kind: 'restartPane', pane: third.id, replace: true });
  sim.run();
  second.report(blocked);
  third.report(bell(200));
  first.report(bell(100));
  const order = [second.id, third.id, first.id];
  expect(waitingPanes(sim.state).map(({ id }) => id)).toEqual(order);
  const kept = [first.kept(bell(100)), second.kept(blocked), third.kept(bell(200))];
  expect(waitingPanes(nextStart(sim, kept)).map(({ id }) => id)).toEqual(order);

  const whileClosed = [first.kept({ ...bell(1), sequence: 8 }), second.kept({ ...bell(2), sequence: 7 })];
  const queue = waitingPanes(nextStart({ state: before }, whileClosed));
  expect(queue.map(({ id }) => id)).toEqual([second.id, first.id]);
});

test('the offer to run a command again survives a second loss, and ends when it is run by hand', () => {
  const { sim, id, report, pane } = running(SHELL);
  const job = { command: ['npm', 'start'], cwd: '/project/my web' };
  report({ lostJob: job });
  report({ busy: true, job: { ...job, command: ['npm', 'ci'] } });
  expect(jobLine(nextStart(sim).panes[id].lostJob!, '/project')).toBe("cd '/project/my web' && npm start");
  report({ busy: true, job });
  expect(pane().lostJob).toBeUndefined();
});
