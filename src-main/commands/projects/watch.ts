// Every watcher belongs to one of these streams, so none runs while no view is subscribed.
import { z } from 'zod';
import { identifyProject } from '../../git/project-identity';
import { branchOf } from '../../git/status';
import { CheckoutWatcher } from '../../git/checkout-watcher';
import { appCommand } from '../app-context';
import { internal } from '../define';
import { watchLauncherData } from './launcher-data';
import { ChangeStream } from '../change-stream';

async function* watchBranch(folder: string, signal: AbortSignal): AsyncGenerator<{ branch: string | null }> {
  const { isRepository, checkout } = identifyProject(folder);
  const changes = new ChangeStream();
  const watcher = isRepository ? new CheckoutWatcher(checkout, branchOf, changes.wake) : null;
  try {
    yield* changes.follow(() => ({ branch: watcher?.value ?? null }), signal);
  } finally {
    watcher?.close();
  }
}

export const watchCommands = [
  appCommand({
    ...internal,
    name: 'project.watch',
    summary: "Stream the projects, and each task's branch, changes and last line.",
    input: z.strictObject({}),
    run: (_, context) => watchLauncherData(context),
  }),

  appCommand({
    ...internal,
    name: 'project.watch-branch',
    summary: 'Stream the branch that a folder is on.',
    input: z.strictObject({ folder: z.string() }),
    run: ({ folder }, { signal }) => watchBranch(folder, signal),
  }),
] as const;
