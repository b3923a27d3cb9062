import {
  awaitsFirstPrompt,
  needOf,
  stateOfPane,
  type PaneState,
  type Reason,
  type TaskState,
} from './pane-state';
import {
  byLongestWait,
  isShell,
  panesOf,
  shortTitleOf,
  tabsOfTask,
  taskOf,
  terminalTabOf,
  waitingPanes,
  type SharedState,
} from './queries';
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

/** A dev server or a shell that is open beside an agent says nothing about the work. */
export function mainPanesOf(state: SharedState, task: TaskId): Pane[] {
  const panes = panesOfTask(state, task);
  const own = panes.filter(({ script, next }) => !script || next);
  const programs = own.filter((pane) => !isShell(pane));
  return [programs, own].find(({ length }) => length > 0) ?? panes;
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
export function taskTitle(state: SharedState, task: Task, titleOfTab = shortTitleOf): string {
  const [tab] = task.implicit ? tabsOfTask(state, task.id) : [];
  return tab ? titleOfTab(state, tab) : task.name;
}

const isWork = (pane: Pane): boolean =>
  Boolean(pane.agent ?? pane.script ?? pane.programStatus ?? needOf(pane));

/** Only shells, opened without a task, in which no program reports a state or needs the operator. */
export function isPlainShell(state: SharedState, { id, implicit }: Task): boolean {
  return implicit && panesOfTask(state, id).every((pane) => isShell(pane) && !isWork(pane));
}

/** What the interface lists. A shell or an editor that was opened without a task is not one. */
export function listedTasks(state: SharedState): Task[] {
  return Object.values(state.tasks).filter(
    ({ id, implicit }) => !implicit || panesOfTask(state, id).some(isWork),
  );
}

/** The tasks that need the operator, the longest-waiting first. */
export function waitingTasks(state: SharedState): Task[] {
  return [...new Set(waitingPanes(state).map((pane) => taskOfPane(state, pane)))];
}

/** Those that need the operator come first. The rest keep their places, so that a row moves only for that reason. */
export function tasksByUrgency(state: SharedState): Task[] {
  const byProject = listedTasks(state).sort((a, b) => a.project.localeCompare(b.project));
  return [...new Set([...waitingTasks(state), ...byProject])];
}

export function taskOfPane(state: SharedState, { tab }: Pane): Task {
  return taskOf(state, terminalTabOf(state, tab).task);
}

/** The title that stands for a pane in place of its generated name. A plain shell has only that name. */
export function paneTitle(state: SharedState, pane: Pane): string {
  const task = taskOfPane(state, pane);
  return task.implicit && isShell(pane) && !pane.programStatus ? pane.name : taskTitle(state, task);
}

/** That title, and then the name that other agents know the pane by. */
export function paneLabel(state: SharedState, pane: Pane): string {
  const title = paneTitle(state, pane);
  return title === pane.name ? title : `${title} (${pane.name})`;
}
