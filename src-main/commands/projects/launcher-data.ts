import { isRepositoryAt } from '../../git/checkouts';
import type { Pane, Task, TaskId } from '../../model/state';
import { panesOfTask, statusOf } from '../../model/task-status';
import { branchOf, changesIn, type FileChange } from '../../git/status';
import { CheckoutWatcher } from '../../git/checkout-watcher';
import { RecentProjects } from '../../projects/recent';
import { addressOfRoot, onWorktreesChanged, worktreesOf } from '../../projects/worktrees/folders';
import { isRemote } from '../../shared/is-remote';
import type { Paths } from '../../shared/paths';
import type { AppContext } from '../app-context';
import { lastLineOf } from './last-line';
import { ChangeStream } from '../change-stream';
import { listProjects, type ProjectSummary } from './project';
import { checkoutOf, tasksIn } from './common';
import { worktreePathOf } from './task-worktree';

/** While a program is writing, its last line and its files are read this often. */
const WORKING_INTERVAL_MS = 1000;
const CHANGES_SHOWN = 200;

export interface Checkout {
  branch: string;
  changes: FileChange[];
  changeCount: number;
}

export interface LauncherProject extends ProjectSummary {
  isRepository: boolean;
  branch: string | null;
  /** What its last task was started with. */
  preset: string | null;
  trusted: boolean;
  /** Worktrees that finished tasks left. */
  kept: string[];
}

/** What the Launcher shows that the model does not hold. */
export interface LauncherData {
  projects: LauncherProject[];
  tasks: Record<TaskId, { checkout: Checkout | null; lastLine: string }>;
}

async function readCheckout(folder: string, signal: AbortSignal): Promise<Checkout> {
  const [branch, changes] = await Promise.all([branchOf(folder, signal), changesIn(folder, signal)]);
  return { branch, changes: changes.slice(0, CHANGES_SHOWN), changeCount: changes.length };
}

/** The watchers of one project, shared with no other. */
class ProjectWatch {
  private readonly checkouts = new Map<string, CheckoutWatcher<Checkout>>();

  constructor(private readonly wake: () => void) {}

  /** Watches these working trees, and no others. */
  cover(folders: (string | null)[]): void {
    for (const [folder, watcher] of this.checkouts) {
      if (folders.includes(folder)) continue;
      watcher.close();
      this.checkouts.delete(folder);
    }
    for (const folder of folders) {
      if (folder === null || this.checkouts.has(folder)) continue;
      this.checkouts.set(folder, new CheckoutWatcher(folder, readCheckout, this.wake));
    }
  }

  of(folder: string | null): CheckoutWatcher<Checkout> | undefined {
    return folder === null ? undefined : this.checkouts.get(folder);
  }
}

interface Repository {
  isRepository: boolean;
  worktrees: string[];
}

const NO_REPOSITORY: Repository = { isRepository: false, worktrees: [] };

async function readRepository(paths: Paths, root: string): Promise<Repository> {
  const [isRepository, worktrees] = await Promise.all([
    isRepositoryAt(addressOfRoot(paths, root)),
    worktreesOf(paths, root),
  ]);
  return { isRepository, worktrees };
}

/** Streams the Launcher's data. It queries git and the keeper only for tasks that are marked dirty. */
export async function* watchLauncherData(context: AppContext): AsyncGenerator<LauncherData> {
  const { store, paths, signal } = context;
  const recent = RecentProjects.of(paths);
  const changes = new ChangeStream();
  const watches = new Map<string, ProjectWatch>();
  const lines = new WeakMap<Pane, string>();
  const dirty = new Set<TaskId>();
  const remote = new Map<string, Repository>();
  const asked = new Set<string>();
  let ticker: NodeJS.Timeout | undefined;

  const markDirty = (which: (task: Task) => boolean): void => {
    for (const task of Object.values(store.state.tasks)) if (which(task)) dirty.add(task.id);
    changes.wake();
  };
  const isWorking = ({ id }: Task): boolean => panesOfTask(store.state, id).some(({ active }) => active);

  async function taskData(task: Task, watch: ProjectWatch): Promise<[TaskId, LauncherData['tasks'][TaskId]]> {
    const watcher = watch.of(checkoutOf(task));
    const status = statusOf(store.state, task.id);
    // A reported message takes the place of the last line.
    const pane = status.message === null ? status.pane : undefined;
    const stale = dirty.delete(task.id);
    if (stale) watcher?.markDirty();
    if (pane && (stale || !lines.has(pane))) lines.set(pane, await lastLineOf(context, pane.id));
    return [task.id, { checkout: watcher?.value ?? null, lastLine: (pane && lines.get(pane)) ?? '' }];
  }

  /** Another host is asked in the background, and only for an open project, so that the Launcher never waits for one. */
  async function repositoryOf({ root, state }: ProjectSummary): Promise<Repository> {
    const reading = (): Promise<Repository> => readRepository(paths, root).catch(() => NO_REPOSITORY);
    if (!isRemote(root)) return reading();
    if (state === 'open' && !asked.has(root)) {
      asked.add(root);
      void reading().then((found) => {
        remote.set(root, found);
        changes.wake();
      });
    }
    return remote.get(root) ?? NO_REPOSITORY;
  }

  async function read(): Promise<LauncherData> {
    const projects: LauncherProject[] = [];
    const reports: ReturnType<typeof taskData>[] = [];
    for (const project of listProjects(context)) {
      const { root } = project;
      const { isRepository, worktrees } = await repositoryOf(project);
      const tasks = tasksIn(store.state, root);
      const own = addressOfRoot(paths, root);
      const watch = watches.get(root) ?? new ProjectWatch(changes.wake);
      watches.set(root, watch);
      watch.cover(tasks.length > 0 ? [isRepository ? own : null, ...tasks.map(checkoutOf)] : []);
      reports.push(...tasks.map((task) => taskData(task, watch)));
      projects.push({
        ...project,
        isRepository,
        branch: watch.of(own)?.value?.branch ?? null,
        preset: recent.find(root)?.preset ?? null,
        trusted: recent.find(root)?.trusted ?? false,
        kept: worktrees.filter((path) => !tasks.some((task) => worktreePathOf(context, task) === path)),
      });
    }
    for (const [root, watch] of watches) {
      if (projects.some((project) => project.root === root)) continue;
      watch.cover([]);
      watches.delete(root);
    }
    if (!ticker && Object.values(store.state.tasks).some(isWorking)) {
      ticker = setTimeout(() => {
        ticker = undefined;
        markDirty(isWorking);
      }, WORKING_INTERVAL_MS);
    }
    return { projects, tasks: Object.fromEntries(await Promise.all(reports)) };
  }

  const stops = [
    recent.onChange(changes.wake),
    onWorktreesChanged(() => {
      asked.clear();
      changes.wake();
    }),
    store.subscribe(({ before, state }) => {
      const stopped = ({ id, active, programStatus }: Pane): boolean =>
        (!active && before.panes[id]?.active === true) ||
        programStatus?.since !== before.panes[id]?.programStatus?.since;
      // The operator is back from another program, such as an editor.
      if (before.focus.window === null && state.focus.window !== null) markDirty(() => true);
      else if (before.panes !== state.panes || before.tasks !== state.tasks) {
        markDirty(({ id }) => panesOfTask(state, id).some(stopped));
      }
    }),
  ];
  try {
    yield* changes.follow(read, signal);
  } finally {
    clearTimeout(ticker);
    for (const stop of stops) stop();
    for (const watch of watches.values()) watch.cover([]);
  }
}
