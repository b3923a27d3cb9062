import { z } from 'zod';
import type { ChangedFile } from '../../review/diff';
import { trackerOf } from '../../review/task-tracker';
import { counted } from '../../shared/counted';
import { describeConflict, type Conflict } from '../../shared/task-progress';
import { appCommand } from '../app-context';
import { ChangeStream } from '../change-stream';
import { internal } from '../define';
import { requiredTask, taskArgument } from '../projects/common';

export interface TaskDiff {
  base: string;
  mergeBase: string;
  merged: boolean;
  files: Omit<ChangedFile, 'blobs'>[];
  conflicts: Conflict[];
  notes: string[];
}

function printDiff({ base, merged, files, conflicts, notes }: TaskDiff): string {
  const lines = files.map(({ status, path, oldPath, added, removed, omitted }) => {
    const size = omitted?.replace('-', ' ') ?? `+${added} -${removed}`;
    return `${status.padEnd(8)}  ${oldPath ? `${oldPath} -> ` : ''}${path}  (${size})`;
  });
  const total = merged
    ? `It is merged into ${base}.`
    : `${counted(files.length, 'file')} changed against ${base}.`;
  const warnings = conflicts.map((conflict) => `WARNING: it ${describeConflict(conflict)}`);
  return [...lines, total, ...warnings, ...notes].join('\n');
}

export const diffCommands = [
  appCommand({
    name: 'task.diff',
    summary: 'List what a task has changed against its base, committed or not, and what that conflicts with.',
    grant: 'read',
    input: z.strictObject({ id: taskArgument }),
    positional: ['id'],
    async run({ id }, context): Promise<TaskDiff> {
      const task = requiredTask(context, id);
      const tracker = trackerOf(context);
      const { base, mergeBase, merged, files, warning } = await tracker.measure(task);
      return {
        base: base.name,
        mergeBase,
        merged,
        files: files.map(({ blobs, ...file }) => file),
        conflicts: tracker.progressOf(task)?.conflicts ?? [],
        notes: warning ? [warning] : [],
      };
    },
    print: printDiff,
  }),

  appCommand({
    ...internal,
    name: 'review.watch-progress',
    summary: "Stream each task's commits, changed lines and conflicts.",
    input: z.strictObject({}),
    async *run(_, context) {
      const tracker = trackerOf(context);
      const changes = new ChangeStream();
      const stop = tracker.onChange(changes.wake);
      try {
        const read = (): ReturnType<typeof tracker.progressOfAll> =>
          tracker.progressOfAll(
            Object.values(context.store.state.tasks).filter((task) => tracker.isWatched(task)),
          );
        yield* changes.follow(read, context.signal);
      } finally {
        stop();
      }
    },
  }),
] as const;
