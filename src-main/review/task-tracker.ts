// Follows the checkouts of the model's tasks.
import { createHash } from 'node:crypto';
import { identifyProject } from '../git/project-identity';
import type { Pane, State, Task, TaskId } from '../model/state';
import type { Store, Transition } from '../model/store';
import { panesOfTask } from '../model/task-status';
import { rootBeside } from '../projects/worktrees/folders';
import { MullionError } from '../shared/errors';
import { isRemote } from '../shared/is-remote';
import type { Paths } from '../shared/paths';
import type { Conflict, TaskProgress } from '../shared/task-progress';
import type { Measurement } from './measure';
import { RepositoryTracker, type Reading } from './repository-tracker';

/** Where files are not all watched, a task's are read this often while one of its programs is writing output. */
const WORKING_INTERVAL_MS = 1000;

interface Place {
  repository: RepositoryTracker;
  folder: string;
}

const trackers = new WeakMap<Store, TaskTracker>();

export function trackerOf({ store, paths }: { store: Store; paths: Paths }): TaskTracker {
  const tracker = trackers.get(store) ?? new TaskTracker(store, paths);
  trackers.set(store, tracker);
  return tracker;
}

/** It watches named tasks, and any other while a Review tab shows it. The rest are measured on request. */
export class TaskTracker {
  private readonly repositories = new Map<string, RepositoryTracker>();
  private readonly places = new Map<TaskId, Place>();
  private readonly requested = new Set<TaskId>();
  private readonly listeners = new Set<() => void>();
  private readonly instance: string;
  private ticker: NodeJS.Timeout | undefined;

  constructor(
    private readonly store: Store,
    paths: Paths,
  ) {
    this.instance = createHash('sha256').update(paths.data).digest('hex').slice(0, 8);
    store.subscribe((transition) => this.onTransition(transition));
    this.sync();
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Resolves once what is known of these tasks is no older than this call. */
  async refresh(tasks: Task[]): Promise<void> {
    for (const { id } of tasks) this.requested.add(id);
    this.sync();
    const places = tasks.flatMap(({ id }) => this.places.get(id) ?? []);
    await Promise.all(places.map(({ repository, folder }) => repository.refresh(folder)));
  }

  /** A fresh measurement, or an error that says why there is none. */
  async measure(task: Task): Promise<Measurement> {
    await this.refresh([task]);
    const { measurement, problem } = this.readingOf(task);
    if (measurement) return measurement;
    const { code, message } = problem ?? {
      code: 'task-finished',
      message: `"${task.name}" has been finished.`,
    };
    throw new MullionError(code, message);
  }

  readingOf({ id, cwd }: Task): Reading {
    const place = this.places.get(id);
    const problem = { code: 'not-a-repository', message: `${cwd} is not in a git repository.` };
    return place?.repository.readingOf(place.folder) ?? { problem, conflicts: new Map() };
  }

  progressOf(task: Task): TaskProgress | undefined {
    const { measurement, conflicts } = this.readingOf(task);
    if (!measurement) return undefined;
    const { base, ahead, behind, files, merged, baseConflicts } = measurement;
    const withTasks = Object.values(this.store.state.tasks).flatMap(({ id, name, implicit }): Conflict[] => {
      const paths = implicit ? undefined : conflicts.get(this.places.get(id)?.folder ?? '');
      return paths ? [{ with: name, files: paths }] : [];
    });
    return {
      base: base.name,
      ahead,
      behind,
      added: files.reduce((sum, { added }) => sum + added, 0),
      removed: files.reduce((sum, { removed }) => sum + removed, 0),
      files: files.length,
      merged,
      conflicts: [
        ...(baseConflicts.length > 0 ? [{ with: base.name, files: baseConflicts }] : []),
        ...withTasks,
      ],
    };
  }

  /** Tasks that are not in a repository, or have yet to be measured, have no entry. */
  progressOfAll(tasks: Task[]): Record<TaskId, TaskProgress> {
    const entries = tasks.map((task) => [task.id, this.progressOf(task)] as const);
    return Object.fromEntries(entries.flatMap(([id, progress]) => (progress ? [[id, progress]] : [])));
  }

  async patches(task: Task, blobs: string[], wholeFiles: boolean): Promise<Record<string, string | null>> {
    const place = this.places.get(task.id);
    return place ? place.repository.patches(place.folder, blobs, wholeFiles) : {};
  }

  isWatched({ id, implicit }: Task): boolean {
    return !implicit || reviewedTasks(this.store.state).includes(id);
  }

  private readonly notify = (): void => {
    for (const listener of this.listeners) listener();
    this.tickWhileWorking();
  };

  private sync(): void {
    const { state } = this.store;
    const wanted = new Map([...this.repositories.values()].map((each) => [each, new Map<string, boolean>()]));
    for (const id of this.requested) if (!state.tasks[id]) this.requested.delete(id);
    this.places.clear();
    for (const task of Object.values(state.tasks)) {
      const isWatched = this.isWatched(task);
      const folder = (isWatched || this.requested.has(task.id)) && folderOf(task);
      if (!folder) continue;
      const repository =
        this.repositories.get(task.project) ??
        new RepositoryTracker(rootBeside(task.project, folder), this.instance, this.notify);
      this.repositories.set(task.project, repository);
      this.places.set(task.id, { repository, folder });
      const folders = wanted.get(repository) ?? new Map<string, boolean>();
      wanted.set(repository, folders.set(folder, isWatched || folders.get(folder) === true));
    }
    for (const [repository, folders] of wanted) void repository.cover(folders);
  }

  private onTransition({ before, state }: Transition): void {
    const isReviewChanged =
      before.tabs !== state.tabs && String(reviewedTasks(before)) !== String(reviewedTasks(state));
    if (before.tasks !== state.tasks || isReviewChanged) {
      this.sync();
      this.notify();
    }
    // The operator is back from another program, such as an editor.
    if (before.focus.window === null && state.focus.window !== null) this.markUnwatched(() => true);
    if (before.panes === state.panes) return;
    const hasStopped = ({ id, active, programStatus }: Pane): boolean =>
      (!active && before.panes[id]?.active === true) ||
      programStatus?.since !== before.panes[id]?.programStatus?.since;
    this.markUnwatched((id) => panesOfTask(state, id).some(hasStopped));
    this.tickWhileWorking();
  }

  private unwatched(): [TaskId, Place][] {
    return [...this.places].filter(([, { repository, folder }]) => repository.missesChanges(folder));
  }

  /** Measures those of these tasks again whose files are not all watched. */
  private markUnwatched(which: (task: TaskId) => boolean): void {
    for (const [id, { repository, folder }] of this.unwatched()) if (which(id)) repository.markDirty(folder);
  }

  private tickWhileWorking(): void {
    const isWorking = (id: TaskId): boolean => panesOfTask(this.store.state, id).some(({ active }) => active);
    if (this.ticker || !this.unwatched().some(([id]) => isWorking(id))) return;
    this.ticker = setTimeout(() => {
      this.ticker = undefined;
      this.markUnwatched(isWorking);
      this.tickWhileWorking();
    }, WORKING_INTERVAL_MS);
  }
}

function reviewedTasks({ tabs }: State): TaskId[] {
  return Object.values(tabs).flatMap((tab) => (tab.kind === 'view' && tab.task ? tab.task : []));
}

function folderOf({ worktree, cwd, project }: Task): string | null {
  if (worktree) return worktree.path;
  if (isRemote(cwd)) return cwd;
  const { isRepository, root, checkout } = identifyProject(cwd);
  return isRepository && root === project ? checkout : null;
}
