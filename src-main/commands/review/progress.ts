import { setTimeout as sleep } from 'node:timers/promises';
import type { Task, TaskId } from '../../model/state';
import { trackerOf } from '../../review/task-tracker';
import { isRemote } from '../../shared/is-remote';
import type { TaskProgress } from '../../shared/task-progress';
import type { AppContext } from '../app-context';

/** A list of tasks must not wait for a host that does not answer. */
const HOST_WAIT_MS = 5000;

/** As of this call, or as last known for a slow host. A task that is not in a repository has no entry. */
export async function progressOf(context: AppContext, tasks: Task[]): Promise<Record<TaskId, TaskProgress>> {
  const tracker = trackerOf(context);
  await Promise.all([
    tracker.refresh(tasks.filter(({ project }) => !isRemote(project))),
    Promise.race([
      tracker.refresh(tasks.filter(({ project }) => isRemote(project))),
      sleep(HOST_WAIT_MS, null, { ref: false }),
    ]),
  ]);
  return tracker.progressOfAll(tasks);
}
