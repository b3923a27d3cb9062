// The Review tab, and what it reads and writes.
import { z } from 'zod';
import { find, taskOf } from '../../model/queries';
import type { Task } from '../../model/state';
import { joinAt } from '../../remote/files';
import type { ChangedFile } from '../../review/diff';
import { notesSchema, readNotes, writeNotes } from '../../review/notes';
import { trackerOf, type TaskTracker } from '../../review/task-tracker';
import { appCommand } from '../app-context';
import { ChangeStream } from '../change-stream';
import { focusRequestOf, windowSettled } from '../common';
import { internal } from '../define';
import { destination, requiredTask, taskArgument, thisWindow } from '../projects/common';

export interface ReviewData {
  /** The top of the working tree, with a separator at its end. */
  top: string;
  branch: string | null;
  hasOwnBranch: boolean;
  uncommitted: number;
  files: ChangedFile[];
  warning: string | null;
}

/** Null while the first measurement is under way. */
type Reviewed = ReviewData | { problem: string } | null;

function reviewOf(tracker: TaskTracker, task: Task | undefined): Reviewed {
  if (!task) return { problem: 'This task has ended.' };
  const { measurement, problem } = tracker.readingOf(task);
  if (!measurement) return problem ? { problem: problem.message } : null;
  const { top, branch, base, uncommitted, files, warning } = measurement;
  const hasOwnBranch = branch !== null && base.ref !== `refs/heads/${branch}`;
  return { top: joinAt(top, '/'), branch, hasOwnBranch, uncommitted, files, warning };
}

const taskInput = { task: z.string() };

export const reviewTabCommands = [
  appCommand({
    name: 'task.review',
    summary: "Review a task's changes in a tab.",
    grant: 'arrange',
    targets: ({ id, window }) => ({ task: id, window }),
    input: z.strictObject({ id: taskArgument, ...destination }),
    positional: ['id'],
    async run({ id, window, newWindow, focus }, context) {
      const opened = context.store.dispatch({
        kind: 'openView',
        view: 'review',
        task: requiredTask(context, id).id,
        window: window ?? thisWindow(context),
        newWindow,
        focusRequest: focusRequestOf(context, focus),
      });
      await windowSettled(context, opened.window);
      return opened;
    },
  }),

  appCommand({
    ...internal,
    name: 'review.watch',
    summary: "Stream a task's changed files.",
    input: z.strictObject(taskInput),
    async *run({ task }, context) {
      const tracker = trackerOf(context);
      const changes = new ChangeStream();
      const current = (): Task | undefined => find(context.store.state.tasks, task);
      const stop = tracker.onChange(changes.wake);
      // What is known is shown first, and is checked in case a change went unreported.
      void tracker.refresh([current() ?? []].flat());
      try {
        yield* changes.follow(() => reviewOf(tracker, current()), context.signal);
      } finally {
        stop();
      }
    },
  }),

  appCommand({
    ...internal,
    name: 'review.refresh',
    summary: "Read a task's files again.",
    input: z.strictObject(taskInput),
    run: ({ task }, context) => trackerOf(context).refresh([taskOf(context.store.state, task)]),
  }),

  appCommand({
    ...internal,
    name: 'review.patches',
    summary: "Read the hunks of some of a task's changed files.",
    input: z.strictObject({ ...taskInput, blobs: z.array(z.string()), wholeFiles: z.boolean() }),
    run: ({ task, blobs, wholeFiles }, context) =>
      trackerOf(context).patches(taskOf(context.store.state, task), blobs, wholeFiles),
  }),

  appCommand({
    ...internal,
    name: 'review.notes',
    summary: "Read the draft comments and the viewed files of a task's review.",
    input: z.strictObject(taskInput),
    run: ({ task }, { paths, store }) => readNotes(paths, taskOf(store.state, task).id),
  }),

  appCommand({
    ...internal,
    name: 'review.save-notes',
    summary: "Save the draft comments and the viewed files of a task's review.",
    input: z.strictObject({ ...taskInput, notes: notesSchema }),
    run({ task, notes }, { paths, store }) {
      if (find(store.state.tasks, task)) writeNotes(paths, task, notes);
    },
  }),
] as const;
