import { z } from 'zod';
import { digest } from '../../coordination/identity/names';
import { paneAgentId } from '../../coordination/identity/panes';
import { sendMessage } from '../../coordination/mail/send';
import { describeConflict, listFiles } from '../../shared/task-progress';
import { writing } from '../coordination/store-context';
import { anywhereCommand, internal } from '../define';

const SENDER = 'mullion';
const FILES_NAMED = 30;
const MAX_SUBJECT_LENGTH = 200;

export const conflictMailCommand = anywhereCommand({
  ...internal,
  name: 'review.mail-conflict',
  summary: "Tell a task's agent of a conflict, unless it has been told.",
  input: z.strictObject({
    project: z.string(),
    pane: z.string(),
    conflict: z.strictObject({ with: z.string(), files: z.array(z.string()) }),
    isBase: z.boolean(),
    /** The same conflict is news again once the task has taken in more of its base. */
    mergeBase: z.string(),
  }),
  run: (input, context) =>
    writing(context, input.project, ({ store, project }) => {
      const { pane, conflict, isBase } = input;
      const advice = isBase
        ? `Merge ${conflict.with} into your branch, and resolve that, before you finish.`
        : 'Whichever is merged second will have to resolve that. Keep your changes there small, or agree with its agent.';
      const other = isBase ? `the branch ${conflict.with}` : `the task "${conflict.with}"`;
      sendMessage(store, project, {
        id: `conflict-${digest(JSON.stringify(input)).slice(0, 24)}`,
        from: SENDER,
        to: [paneAgentId(pane)],
        topic: 'conflicts',
        subject: `Your work ${describeConflict(conflict)}`.slice(0, MAX_SUBJECT_LENGTH),
        body: `Your work conflicts with ${other} in ${listFiles(conflict.files, FILES_NAMED)}. ${advice} The task_list tool shows whether it still does.`,
        fromOperator: true,
      });
      return {};
    }),
});
