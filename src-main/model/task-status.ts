import {
  awaitsFirstPrompt,
  needOf,
  stateOfPane,
  type PaneState,
  type Reason,
  type TaskState,
} from './pane-state';
import { byLongestWait, isShell, panesOf, tabsOfTask, titleOf, type SharedState } from './queries';
import type { Pane, Tab, Task, TaskId } from './state';

export interface TaskStatus extends Omit<PaneState, 'since'> {
  /** Null for a task whose tabs are closed. */
  since: number | null;
  /** The pane that the state is about, and that a jump goes to. */
  pane: Pane | undefined;
}

/** After `needs-you`, the most urgent first. */
const PRECEDENCE: TaskState[] = ['paused', 'working', 'idle', 'exited'];

export function panesOfTask(state: SharedState, task: TaskId): Pane[] {
  return tabsOfTask(state, task).flatMap((tab) => panesOf(state, tab));
}

/** A shell that is open beside an agent says nothing about the work. */
export function mainPanesOf(state: SharedState, task: TaskId): Pane[] {
  const panes = panesOfTask(state, task);
  const programs = panes.filter((pane) => !isShell(pane));
  return programs.length > 0 ? programs : panes;
}

type WithPane = PaneState & { pane: Pane };

const withState = (pane: Pane): WithPane => ({ ...stateOfPane(pane), pane });

function oldestNeed(states: WithPane[]): WithPane | undefined {
  return states.filter(({ state }) => state === 'needs-you').sort((a, b) => byLongestWait(a.pane, b.pane))[0];
}

export function statusOf(state: SharedState, task: TaskId): TaskStatus {
  const all = panesOfTask(state, task).map(withState);
  // The output of a server beside an agent does not mean that the agent is working.
  const reporting = all.filter(
    ({ pane }) =>
      pane.programStatus ?? pane.reservationWait ?? (pane.status === 'waiting' || awaitsFirstPrompt(pane)),
  );
  const main = reporting.length > 0 ? reporting : mainPanesOf(state, task).map(withState);
  const [first] = main.sort((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state));
  return (
    oldestNeed(all) ?? first ?? { state: 'exited', reason: null, since: null, message: null, pane: undefined }
  );
}

/** What a tab shows of its panes: the oldest need, else what a program says of its work. Output alone marks nothing. */
export function markOf(state: SharedState, tab: Tab): Reason | 'working' | null {
  const states = panesOf(state, tab).map(withState);
  const isWorking = states.some(({ state, pane }) => state === 'working' && pane.programStatus);
  // A pane that the keeper's death has marked is paused, and so has no reason.
  const pausedNeed = states.map(({ pane }) => needOf(pane)).find(Boolean);
  const marked = oldestNeed(states) ?? pausedNeed ?? states.find(({ reason }) => reason);
  return marked?.reason ?? (isWorking ? 'working' : null);
}

/** An implicit task takes its tab's title. */
export function taskTitle(state: SharedState, task: Task): string {
  const [tab] = task.implicit ? tabsOfTask(state, task.id) : [];
  return tab ? titleOf(state, tab) : task.name;
}
