// Merging a task, and pushing its branch.
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { paneVariables } from '../../coordination/identity/panes';
import { Repository } from '../../git/repository';
import { searchPath } from '../../launch/environment';
import { taskOf } from '../../model/queries';
import type { Task } from '../../model/state';
import { mainPanesOf, taskTitle } from '../../model/task-status';
import { readScripts } from '../../projects/scripts';
import { rootBeside } from '../../projects/worktrees/folders';
import { handOverPrompt } from '../../review/hand-over';
import { commitWork, merge, type MergeRequest, type MergeResult, type MergeStep } from '../../review/merge';
import { findGh, openPullRequest, push, pushRemoteOf } from '../../review/publish';
import { trackerOf } from '../../review/task-tracker';
import { counted } from '../../shared/counted';
import { MullionError, errorBody, messageOf, type ErrorBody } from '../../shared/errors';
import { systemText } from '../../shared/text-schemas';
import { appCommand, type AppContext } from '../app-context';
import { ChangeStream } from '../change-stream';
import { internal } from '../define';
import { requiredTask, taskArgument } from '../projects/common';
import { scriptOf } from '../projects/script-of';
import type { drivingCommands } from '../projects/task-drive';

const MAX_SHOWN_OUTPUT = 20_000;

const mergeInput = z.strictObject({
  id: taskArgument,
  squash: z.boolean().default(false).describe('Make one commit of it.'),
  commit: z.boolean().default(false).describe('Commit its uncommitted files first.'),
  message: systemText
    .trim()
    .min(1)
    .max(10_000)
    .meta({ argument: 'text' })
    .optional()
    .describe("The message of the commits that this makes. By default, the task's name."),
});

export interface MergeReport {
  step: MergeStep | null;
  output: string;
  result?: MergeResult;
  /** What to tell the agent, if the result is a conflict or a failure. */
  prompt?: string;
  error?: ErrorBody;
}

type Options = Omit<z.output<typeof mergeInput>, 'id'>;

async function requestFor(
  context: AppContext,
  task: Task,
  { message, ...options }: Options,
): Promise<MergeRequest> {
  const { store, paths, signal } = context;
  const { top } = await trackerOf(context).measure(task);
  const [pane] = mainPanesOf(store.state, task.id);
  const httpSocket = paths.socket('http');
  return {
    ...options,
    root: rootBeside(task.project, top),
    checkout: top,
    message: message ?? taskTitle(store.state, task),
    environment: await context.loginEnvironment(),
    identity:
      pane && paneVariables({ pane: pane.id, name: pane.name, projectRoot: task.project, httpSocket }),
    signal,
  };
}

async function mergeTask(
  context: AppContext,
  task: Task,
  options: Options,
  listeners: Pick<MergeRequest, 'onStep' | 'onOutput'> = {},
): Promise<MergeResult> {
  const request = await requestFor(context, task, options);
  const check = await scriptOf(context, task, 'check');
  return merge({ ...request, check, ...listeners }).finally(() => trackerOf(context).refresh([task]));
}

function printMerge(result: MergeResult & { notes?: string[] }): string {
  if ('commit' in result) {
    if (result.alreadyMerged) return `It has nothing that ${result.base} lacks.`;
    return `Merged into ${result.base}, which is now at ${result.commit.slice(0, 8)}.`;
  }
  const reason =
    'conflicts' in result
      ? [`Not merged: it conflicts with ${result.base} in`, ...result.conflicts.map((path) => `  ${path}`)]
      : [
          result.failed.output,
          `Not merged: "${result.failed.command}" ended with code ${result.failed.exitCode}.`,
        ];
  const notes = result.notes ?? ['To have its agent deal with that, merge with --hand-over.'];
  return [...reason, ...notes].filter(Boolean).join('\n');
}

export const mergeCommands = [
  appCommand({
    name: 'task.merge',
    summary: "Bring a task's branch up to date, run the project's check, and merge it into its base.",
    grant: 'merge',
    // Its own task's too, since the base is everyone's.
    targets: 'all',
    input: mergeInput.extend({
      handOver: z
        .boolean()
        .default(false)
        .describe("Give a conflict or a failure to the task's agent, as a prompt."),
    }),
    positional: ['id'],
    async run({ id, handOver, ...options }, context): Promise<MergeResult & { notes?: string[] }> {
      const task = requiredTask(context, id);
      const result = await mergeTask(context, task, options);
      if ('commit' in result || !handOver) return result;
      const note = await context
        .call<(typeof drivingCommands)[1]>('task.prompt', { id: task.id, text: handOverPrompt(result) })
        .then(
          () => 'Its agent has been asked to deal with that.',
          (error: unknown) => `Its agent was not told. ${messageOf(error)}`,
        );
      return { ...result, notes: [note] };
    },
    print: printMerge,
    isNo: (result) => !('commit' in result),
  }),

  appCommand({
    ...internal,
    name: 'review.merge',
    summary: 'Merge a task, and stream its steps and output.',
    input: mergeInput,
    async *run({ id, ...options }, context) {
      const changes = new ChangeStream();
      let report: MergeReport = { step: null, output: '' };
      const update = (news: Partial<MergeReport>): void => {
        report = { ...report, ...news };
        changes.wake();
      };
      mergeTask(context, requiredTask(context, id), options, {
        onStep: (step) => update({ step }),
        onOutput: (text) =>
          update({ output: stripVTControlCharacters(report.output + text).slice(-MAX_SHOWN_OUTPUT) }),
      }).then(
        (result) => update({ result, prompt: 'commit' in result ? undefined : handOverPrompt(result) }),
        (error: unknown) => update({ error: errorBody(error) }),
      );
      for await (const shown of changes.follow(() => report, context.signal)) {
        yield shown;
        if (shown.result ?? shown.error) return;
      }
    },
  }),

  appCommand({
    name: 'task.push',
    summary: "Push a task's branch, and open a pull request for it if you like.",
    grant: 'merge',
    targets: 'all',
    input: mergeInput.omit({ squash: true }).extend({
      pullRequest: z.boolean().default(false).describe('Open a pull request with gh, or find the open one.'),
    }),
    positional: ['id'],
    async run({ id, pullRequest, commit, message }, context) {
      const task = requiredTask(context, id);
      const { top, branch, base, uncommitted } = await trackerOf(context).measure(task);
      if (!branch || base.ref === `refs/heads/${branch}`) {
        throw new MullionError('no-branch', `"${task.name}" has no branch of its own to push.`);
      }
      const options = { environment: await context.loginEnvironment(), signal: context.signal };
      const gh = pullRequest ? await findGh(top, searchPath(options.environment)) : null;
      if (pullRequest && !gh) {
        throw new MullionError(
          'no-gh',
          "A pull request needs GitHub's gh, which is not installed. Nothing was pushed.",
        );
      }
      const failed =
        commit && (await commitWork(await requestFor(context, task, { commit, message, squash: false })));
      if (failed)
        throw new MullionError('git-failed', `git commit failed, so nothing was pushed: ${failed.output}`);
      const remote = await push(new Repository(top, options), branch);
      const title = message?.split('\n')[0] ?? taskTitle(context.store.state, task);
      const url = gh && (await openPullRequest(gh, top, { branch, base, title }, options));
      const notes =
        uncommitted > 0 && !commit ? [`Left out: ${counted(uncommitted, 'uncommitted file')}.`] : [];
      return { remote, branch, url, notes };
    },
    print: ({ remote, branch, url, notes }) =>
      [`Pushed ${branch} to ${remote}.`, url, ...notes].filter(Boolean).join('\n'),
  }),

  appCommand({
    ...internal,
    name: 'review.merge-options',
    summary: 'Say what a task has yet to commit, how it is checked, and where it can be pushed.',
    input: z.strictObject({ task: z.string() }),
    async run(input, context) {
      const task = taskOf(context.store.state, input.task);
      const { top, branch, uncommitted } = await trackerOf(context).measure(task);
      const remote = branch && (await pushRemoteOf(new Repository(top), branch));
      const gh = remote && (await findGh(top, searchPath(await context.loginEnvironment())));
      const { scripts } = await readScripts(context.paths, task.project);
      return { uncommitted, remote, hasGh: Boolean(gh), check: scripts.check?.join(' && ') ?? null };
    },
  }),
] as const;
