// Tasks that are starting. They are kept outside React, so that they survive a tab switch.
import { create } from 'zustand';
import type { InputOf, OutputOf } from '../../src-main/commands/registry';
import { MullionError, errorBody, messageOf } from '../../src-main/shared/errors';
import { run } from '../host/commands';
import type { DomWindow } from '../host/frame';
import { showNotice } from '../host/notices';
import { approveScripts } from '../scripts/approve';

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

/** Starts a task, after asking about a set-up that is not approved, and shows what there is to know about its worktree. */
export async function runNewTask(
  view: DomWindow,
  request: InputOf<'task.new'>,
  signal: AbortSignal,
): Promise<void> {
  const start = (): Promise<OutputOf<'task.new'>> => run('task.new', { ...request, wait: false }, { signal });
  const { name, notes } = await start().catch(async (error: unknown) => {
    const { code } = errorBody(error);
    if (code !== 'unapproved-scripts' || !request.project) throw error;
    if (await approveScripts(view, request.project, 'setup')) return start();
    throw new MullionError(code, "The project's set-up is not approved.");
  });
  if (notes.length > 0) showNotice([`Started ${name}.`, ...notes].join(' '), 'error');
}

export function startTask(view: DomWindow, request: TaskRequest): void {
  const id = ++lastId;
  const cancel = new AbortController();
  const forget = (): void => change((pendingTasks) => pendingTasks.filter((pending) => pending.id !== id));
  const dismiss = (): void => {
    cancel.abort();
    forget();
  };
  change((pendingTasks) => [...pendingTasks, { id, request, dismiss }]);
  runNewTask(view, request, cancel.signal).then(forget, (error: { code?: unknown }) => {
    const failure = { code: error.code, message: messageOf(error) };
    change((pendingTasks) =>
      pendingTasks.map((pending) => (pending.id === id ? { ...pending, failure } : pending)),
    );
  });
}
