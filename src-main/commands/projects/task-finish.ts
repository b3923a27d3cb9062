// Finishing a task, and removing a worktree.
import { z } from 'zod';
import { panesOfTask } from '../../model/task-status';
import { readScripts } from '../../projects/scripts';
import { conditionOf } from '../../projects/worktrees/condition';
import { worktreeAt, worktreePathFor, type Worktree } from '../../projects/worktrees/folders';
import { obstacleTo, refuseUnlessRemovable, removeWorktree } from '../../projects/worktrees/remove';
import { noUnsavedWork, unsavedWork, type UnsavedWork } from '../../projects/worktrees/unsaved';
import { MullionError, errorBody } from '../../shared/errors';
import { label } from '../../shared/text-schemas';
import { appCommand } from '../app-context';
import { processEnded } from '../process-ended';
import { endTasks, projectArgument, requiredTask, resolveRoot, taskArgument, tasksIn } from './common';
import { noWorktreeNote, worktreeOf, worktreePathOf } from './task-worktree';
import { prepareTeardown, teardownFlag } from './teardown';
import { describeUser, refuseIfInUse, usersOf, type WorktreeUser } from './worktree-users';

export interface RemovalReport extends UnsavedWork {
  /** Null when the task has none of its own. */
  worktree: Worktree | null;
  /** The panes of other tasks that work in it. While there are any, it is not removed. */
  usedBy: WorktreeUser[];
  /** Any other reason why it would not be removed. */
  obstacle: string | null;
  /** The project has a script to run before a removal. */
  hasTeardown?: boolean;
}

function printReport({
  worktree,
  uncommitted,
  unmerged,
  unchecked,
  usedBy,
  obstacle,
}: RemovalReport): string {
  if (!worktree) return 'It has no worktree of its own, so finishing it deletes no file.';
  const rows = [
    ...uncommitted.map(({ status, path }) => [status, path] as const),
    ...unmerged.map((commit) => ['unmerged', commit] as const),
    ...unchecked.map((reason) => ['unchecked', reason] as const),
    ...usedBy.map((user) => ['in use', describeUser(user)] as const),
    ...(obstacle ? [['stays', obstacle] as const] : []),
  ];
  const lines = rows.map(([kind, text]) => `${kind.padEnd(10)}  ${text}`);
  return lines.join('\n') || 'Nothing would be lost with its worktree.';
}

export const finishingCommands = [
  appCommand({
    name: 'task.unsaved',
    summary: "List the uncommitted files and unmerged commits in a task's worktree.",
    grant: 'read',
    input: z.strictObject({ id: taskArgument }),
    positional: ['id'],
    async run({ id }, context): Promise<RemovalReport> {
      const task = requiredTask(context, id);
      const worktree = await worktreeOf(context, task);
      if (!worktree) return { ...noUnsavedWork(), worktree, usedBy: [], obstacle: null };
      const [work, usedBy, project] = await Promise.all([
        unsavedWork(task.project, worktree),
        usersOf(context, worktree.path, task.id),
        // A file that cannot be read may name one.
        readScripts(context.paths, task.project).catch(() => null),
      ]);
      return {
        ...work,
        worktree,
        usedBy,
        obstacle: (await obstacleTo(task.project, worktree.path))?.message ?? null,
        hasTeardown: !project || 'teardown' in project.scripts,
      };
    },
    print: printReport,
  }),

  appCommand({
    name: 'task.finish',
    summary: "End a task's panes and release its reservations. Its worktree stays unless you say otherwise.",
    grant: 'close',
    targets: ({ id }) => ({ task: id }),
    operatorOnly: {
      when: ({ discard }) => discard,
      refusal: { code: 'operator-only', message: 'Only the operator may discard work.' },
    },
    input: z.strictObject({
      id: taskArgument,
      removeWorktree: z
        .boolean()
        .default(false)
        .describe('Remove its worktree and its branch, if no work would be lost.'),
      discard: z.boolean().default(false).describe('Remove them even with uncommitted or unmerged work.'),
      teardown: teardownFlag,
    }),
    positional: ['id'],
    async run({ id, discard, ...input }, context) {
      const task = requiredTask(context, id);
      const worktree = await worktreeOf(context, task);
      const wantsRemoval = input.removeWorktree || discard;
      if (worktree && wantsRemoval) {
        await refuseUnlessRemovable(task.project, worktree, discard);
        await refuseIfInUse(context, worktree.path, task.id);
      }
      const teardown =
        worktree && wantsRemoval && input.teardown
          ? await prepareTeardown(context, { ...task, worktree })
          : null;
      if (context.signal.aborted) throw new MullionError('cancelled', 'Cancelled. Nothing was changed.');
      // A caller inside the task disconnects as its pane ends, which is no cancellation.
      const endsCaller = panesOfTask(context.store.state, task.id).some((pane) => pane.id === context.pane);
      // Another caller may have finished it meanwhile.
      const { pids } = await endTasks(context, [requiredTask(context, task.id)]);
      // A program may still write as it ends, and Windows will not delete a folder that one is in.
      const ended = Promise.all(pids.map((pid) => processEnded('Its program', pid)));
      if (!worktree || !wantsRemoval) {
        await ended;
        return {
          kept: worktree?.path ?? null,
          removed: null,
          notes: wantsRemoval ? [noWorktreeNote(task)] : [],
        };
      }
      try {
        await ended;
        const signal = endsCaller ? undefined : context.signal;
        await teardown?.(signal);
        await removeWorktree(task.project, worktree, discard, signal, () =>
          refuseIfInUse(context, worktree.path),
        );
      } catch (cause) {
        const { code, message } = errorBody(cause);
        const outcome = `The task is finished${code === 'files-left' ? '' : ', but its worktree stays'}.`;
        throw new MullionError('worktree-kept', `${outcome} ${message}`, { cause });
      }
      return { kept: null, removed: worktree.path, notes: [] };
    },
    print: ({ kept, removed, notes }) =>
      ['Finished.', kept && `Its worktree stays in ${kept}`, removed && 'Its worktree is removed.', ...notes]
        .filter(Boolean)
        .join(' '),
  }),

  appCommand({
    name: 'project.remove-worktree',
    summary:
      'Remove a worktree that a finished task left, even a half-removed one, if no work would be lost.',
    grant: 'close',
    targets: 'all',
    mcp: false,
    operatorOnly: {
      when: ({ discard }) => discard,
      refusal: { code: 'operator-only', message: 'Only the operator may discard work.' },
    },
    input: z.strictObject({
      name: label.describe('The name of its task, or of its folder.'),
      project: projectArgument,
      discard: z.boolean().default(false).describe('Remove it even with uncommitted or unmerged work.'),
      teardown: teardownFlag,
    }),
    positional: ['name'],
    async run({ name, project, discard, ...input }, context) {
      const root = resolveRoot(context, project);
      const path = worktreePathFor(context.paths, root, name);
      const { kind, record } = await conditionOf(root, path);
      if (kind === 'missing' && !record)
        throw new MullionError('unknown-worktree', `${root} has no worktree "${name}" that Mullion made.`);
      const worktree = await worktreeAt(root, path);
      const refuseIfUsed = async (): Promise<void> => {
        const owner = tasksIn(context.store.state, root).find(
          (task) => worktreePathOf(context, task) === path,
        );
        if (owner) {
          const advice = 'Finish that with --remove-worktree.';
          throw new MullionError('worktree-in-use', `The task "${owner.name}" works in ${path}. ${advice}`);
        }
        await refuseIfInUse(context, path);
      };
      await refuseIfUsed();
      const teardown =
        input.teardown && (await prepareTeardown(context, { project: root, cwd: path, worktree }));
      if (teardown) {
        await refuseUnlessRemovable(root, worktree, discard);
        await teardown(context.signal);
      }
      await removeWorktree(root, worktree, discard, context.signal, refuseIfUsed);
      return { removed: path };
    },
    print: ({ removed }) => `Removed ${removed}`,
  }),
] as const;
