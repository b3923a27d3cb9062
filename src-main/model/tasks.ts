import { checkLimit } from './limits';
import { find, tabsOfTask } from './queries';
import type { State, TabId, Task, TaskId } from './state';
import { log, generateId, refuse, type Step } from './step';

const TASK_COLOURS = 8;

export interface TaskSpec {
  /** Without a name the task is implicit. */
  name?: string;
  project: string;
  cwd: string;
  worktree?: Task['worktree'];
  port?: number;
}

function leastUsedColour(state: State): number {
  const tasks = Object.values(state.tasks);
  const uses = Array.from(
    { length: TASK_COLOURS },
    (_, colour) => tasks.filter((task) => task.colour === colour).length,
  );
  return uses.indexOf(Math.min(...uses));
}

export function createTask(step: Step, { name, project, cwd, worktree = null, port }: TaskSpec): Task {
  const { tasks } = step.state;
  checkLimit('tasks', Object.keys(tasks).length);
  if (Object.values(tasks).some((task) => task.name === name && task.project === project)) {
    refuse('task-exists', `This project already has a task named "${name}".`);
  }
  const id = generateId(step, 'k', tasks);
  const colour = leastUsedColour(step.state);
  const task: Task = { id, name: name ?? id, implicit: name === undefined, colour, project, cwd, worktree };
  if (port !== undefined) task.port = port;
  tasks[id] = task;
  log(step, 'task.created', { task: id });
  return task;
}

/** The tasks with this id or name. Where a name is shared, `project` decides. */
export function findTasks(state: Pick<State, 'tasks'>, idOrName: string, project?: string): Task[] {
  const byId = find(state.tasks, idOrName);
  if (byId) return [byId];
  const named = Object.values(state.tasks).filter((task) => task.name === idOrName);
  const here = named.filter((task) => task.project === project);
  return here.length > 0 ? here : named;
}

export function findTask(state: Pick<State, 'tasks'>, idOrName: string, project?: string): Task | undefined {
  const [task, ...others] = findTasks(state, idOrName, project);
  if (!task || others.length === 0) return task;
  const choices = [task, ...others].map(({ id, project: root }) => `${id} in ${root}`).join(', ');
  return refuse('ambiguous-task', `Several projects have a task named "${idOrName}". Use an id: ${choices}.`);
}

/** The task that a tab opened from this one joins. An implicit task is not joined. */
export function namedTaskOf(state: Pick<State, 'tabs' | 'tasks'>, id: TabId | undefined): TaskId | undefined {
  const tab = find(state.tabs, id);
  return tab?.kind === 'terminal' && find(state.tasks, tab.task)?.implicit === false ? tab.task : undefined;
}

export function removeTask(step: Step, task: TaskId): void {
  delete step.state.tasks[task];
  log(step, 'task.removed', { task });
}

export function removeIfUnused(step: Step, task: TaskId): void {
  if (step.state.tasks[task]?.implicit && tabsOfTask(step.state, task).length === 0) removeTask(step, task);
}
