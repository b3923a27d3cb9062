// Tasks that are starting. They are kept outside React, so that they survive a tab switch.
import { create } from 'zustand';
import type { InputOf } from '../../src-main/commands/registry';
import { messageOf } from '../../src-main/shared/errors';
import { run } from '../host/commands';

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

export function startTask(request: TaskRequest): void {
  const id = ++lastId;
  const cancel = new AbortController();
  const forget = (): void => change((pendingTasks) => pendingTasks.filter((pending) => pending.id !== id));
  const dismiss = (): void => {
    cancel.abort();
    forget();
  };
  change((pendingTasks) => [...pendingTasks, { id, request, dismiss }]);
  run('task.new', request, { signal: cancel.signal }).then(forget, (error: { code?: unknown }) => {
    const failure = { code: error.code, message: messageOf(error) };
    change((pendingTasks) =>
      pendingTasks.map((pending) => (pending.id === id ? { ...pending, failure } : pending)),
    );
  });
}
