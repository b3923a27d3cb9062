import type { Task, TaskId } from '../../model/state';
import { trackerOf } from '../../review/task-tracker';
import type { TaskProgress } from '../../shared/task-progress';
import type { AppContext } from '../app-context';

/** As of this call. A task that is not in a repository has no entry. */
export async function progressOf(context: AppContext, tasks: Task[]): Promise<Record<TaskId, TaskProgress>> {
  const tracker = trackerOf(context);
  await tracker.refresh(tasks);
  return tracker.progressOfAll(tasks);
}
