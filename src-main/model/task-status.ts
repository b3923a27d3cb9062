import { stateOfPane, type PaneState, type Reason, type TaskState } from './pane-state';
import { isShell, panesOf, tabsOfTask, titleOf, type SharedState } from './queries';
import type { Pane, Tab, Task, TaskId } from './state';

export interface TaskStatus extends Omit<PaneState, 'since'> {
  /** Null for a task whose tabs are closed. */
  since: number | null;
  /** The pane that the state is about, and that a jump goes to. */
  pane: Pane | undefined;
}

/** After `needs-you`, the most pressing first. */
const PRECEDENCE: TaskState[] = ['paused', 'working', 'idle', 'exited'];

export function panesOfTask(desk: SharedState, task: TaskId): Pane[] {
  return tabsOfTask(desk, task).flatMap((tab) => panesOf(desk, tab));
}

/** A shell that is open beside an agent says nothing about the work. */
export function mainPanesOf(desk: SharedState, task: TaskId): Pane[] {
  const panes = panesOfTask(desk, task);
  const programs = panes.filter((pane) => !isShell(pane));
  return programs.length > 0 ? programs : panes;
}

type WithPane = PaneState & { pane: Pane };

const withState = (pane: Pane): WithPane => ({ ...stateOfPane(pane), pane });

function oldestNeed(states: WithPane[]): WithPane | undefined {
  return states.filter(({ state }) => state === 'needs-you').sort((a, b) => a.since - b.since)[0];
}

export function statusOf(desk: SharedState, task: TaskId): TaskStatus {
  const all = panesOfTask(desk, task).map(withState);
  // The output of a server beside an agent does not mean that the agent is working.
  const reporting = all.filter(
    ({ pane }) => pane.programStatus ?? pane.reservationWait ?? pane.status === 'waiting',
  );
  const main = reporting.length > 0 ? reporting : mainPanesOf(desk, task).map(withState);
  const [first] = main.sort((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state));
  return (
    oldestNeed(all) ?? first ?? { state: 'exited', reason: null, since: null, message: null, pane: undefined }
  );
}

/** What a tab shows of its panes: the oldest need, else what a program says of its work. Output alone marks nothing. */
export function markOf(desk: SharedState, tab: Tab): Reason | 'working' | null {
  const states = panesOf(desk, tab).map(withState);
  const isWorking = states.some(({ state, pane }) => state === 'working' && pane.programStatus);
  return (
    (oldestNeed(states) ?? states.find(({ reason }) => reason))?.reason ?? (isWorking ? 'working' : null)
  );
}

/** A task that came with a tab goes by that tab's title. */
export function taskTitle(desk: SharedState, task: Task): string {
  const [tab] = task.implicit ? tabsOfTask(desk, task.id) : [];
  return tab ? titleOf(desk, tab) : task.name;
}
