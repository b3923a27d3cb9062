import { expect, test } from 'vitest';
import { namedLayoutOf, slotsOf } from '../../src-main/model/named-layout';
import { savedSession } from '../../src-main/model/saved-session';
import type { PaneSpec } from '../../src-main/model/state';
import { mainPanesOf, statusOf } from '../../src-main/model/task-status';
import { sessionSchema } from '../../src-main/storage/session-schema';
import { AGENT, SETUP, SHELL, paneStatus } from './support/fixtures';
import { Simulation } from './support/simulation';

function settingUp() {
  const sim = new Simulation();
  const { tab, panes } = sim.openTab({ splits: { leaf: SETUP }, task: 'Cart' });
  sim.run();
  const [id] = panes;
  const { task } = sim.state.tabs[tab];
  const exit = (exitCode: number) =>
    sim.dispatch({ kind: 'paneReported', paneStatus: paneStatus(id, { pid: null, exitCode }) });
  return { sim, id, task: task!, exit, pane: () => sim.state.panes[id] };
}

test('the agent takes the pane only once the set-up has succeeded', () => {
  const { sim, id, task, exit, pane } = settingUp();
  expect(statusOf(sim.state, task).state).toBe('working');
  expect(() => sim.dispatch({ kind: 'repeatSetup', pane: id })).toThrow(/still running/);
  exit(2);
  expect(statusOf(sim.state, task)).toMatchObject({ reason: 'failed', message: 'Set-up failed with code 2' });
  sim.dispatch({
    kind: 'repeatSetup',
    pane: id,
    setup: { ...SETUP, command: ['corrected'], next: undefined },
  });
  sim.run();
  expect(pane()).toMatchObject({ command: ['corrected'], next: AGENT, attention: null });
  const { name } = pane();
  exit(0);
  expect(pane()).toMatchObject({ ...AGENT, name, status: 'starting' });
  expect([pane().script, pane().next]).toEqual([undefined, undefined]);
});

test('the saved session keeps both programs, and a layout only the agent', () => {
  const { sim, id } = settingUp();
  const saved = sessionSchema.parse(JSON.parse(JSON.stringify(savedSession(sim.state))));
  expect(saved.panes.find((pane) => pane.id === id)).toMatchObject(SETUP);
  const slots = slotsOf(namedLayoutOf(sim.state));
  expect(slots.find(({ slot }) => slot.pane === id)?.slot.command).toEqual(AGENT.command);
});

test("a dev server is not the task's program", () => {
  const sim = new Simulation();
  const server: PaneSpec = { ...SHELL, command: ['vite'], script: { name: 'run', variables: {} } };
  const { tab, panes } = sim.openTab({ splits: { leaf: SHELL }, task: 'Cart' });
  sim.dispatch({ kind: 'splitPane', pane: panes[0], direction: 'down', spec: server });
  expect(mainPanesOf(sim.state, sim.state.tabs[tab].task!).map(({ id }) => id)).toEqual(panes);
});
