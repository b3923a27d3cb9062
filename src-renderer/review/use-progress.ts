// A mirror of every task's progress: one stream, shared by every window.
import { useEffect } from 'react';
import { create } from 'zustand';
import type { TaskId } from '../../src-main/model/state';
import type { TaskProgress } from '../../src-main/shared/task-progress';
import { follow } from '../host/commands';

const useStore = create<Partial<Record<TaskId, TaskProgress>>>(() => ({}));
let isFollowing = false;

function followProgress(): void {
  if (isFollowing) return;
  isFollowing = true;
  follow('review.watch-progress', {}, (progress) => useStore.setState(progress, true));
}

export function useAllProgress(): Partial<Record<TaskId, TaskProgress>> {
  useEffect(followProgress, []);
  return useStore();
}

/** Undefined for a task that is not in a repository, or has yet to be measured. */
export function useProgress(task: TaskId): TaskProgress | undefined {
  useEffect(followProgress, []);
  return useStore((all) => all[task]);
}
