// Tasks that are starting. They are kept outside React, so that they survive a tab switch.
import { create } from 'zustand';
import type { InputOf } from '../../src-main/commands/registry';
import { messageOf } from '../../src-main/shared/errors';
import { run } from '../host/commands';
import { showNotice } from '../host/notices';

export type TaskRequest = InputOf<'task.new'> & { project: string };

export interface PendingTask {
  id: number;
  request: TaskRequest;
  failure?: { code: unknown; message: string };
  /** Cancels it, or clears its failure. */
  dismiss: () => void;
}

export const usePendingTasks = create<PendingTask[]>(() => []);

const change = (edit: (pendingTasks: PendingTask[]) => PendingTask[]): void =>
  usePendingTasks.setState(edit, true);
let lastId = 0;

/** Starts a task, and shows what there is to know about its worktree. */
export async function runNewTask(request: InputOf<'task.new'>, signal: AbortSignal): Promise<void> {
  const { name, notes } = await run('task.new', request, { signal });
  if (notes.length > 0) showNotice([`Started ${name}.`, ...notes].join(' '), 'error');
}

export function startTask(request: TaskRequest): void {
  const id = ++lastId;
  const cancel = new AbortController();
  const forget = (): void => change((pendingTasks) => pendingTasks.filter((pending) => pending.id !== id));
  const dismiss = (): void => {
    cancel.abort();
    forget();
  };
  change((pendingTasks) => [...pendingTasks, { id, request, dismiss }]);
  runNewTask(request, cancel.signal).then(forget, (error: { code?: unknown }) => {
    const failure = { code: error.code, message: messageOf(error) };
    change((pendingTasks) =>
      pendingTasks.map((pending) => (pending.id === id ? { ...pending, failure } : pending)),
    );
  });
}
