import { join } from 'node:path';
import { z } from 'zod';
import { isRemote } from '../../shared/is-remote';
import type { PaneId, PaneSpec } from '../../model/state';
import { MullionError, errorBody } from '../../shared/errors';
import { applyFileEdit } from '../../hook-setup/file-edits';
import { planInheritedHooks } from '../../hook-setup/plan';
import { launchOptionsOf, presetNamed } from '../../launch/presets';
import { checkedPaneSpec } from '../../launch/programs';
import type { LocatedProject } from '../../projects/locate';
import { label, systemText } from '../../shared/text-schemas';
import { createWorktree, notesOn, type CreatedWorktree } from '../../projects/worktrees/create';
import { BRANCH_PREFIX, slugOf, worktreesFolder } from '../../projects/worktrees/folders';
import { appCommand, type AppContext } from '../app-context';
import { commandLine, panesStarted, windowSettled, focusRequestOf } from '../common';
import { presetArgument } from './preset';
import {
  destination,
  presetsIn,
  projectArgument,
  preflightProject,
  rememberProject,
  tasksIn,
  thisWindow,
} from './common';
import { worktreePathOf } from './task-worktree';

/** Windows allows a command line of 32,767 characters in all. */
const MAX_PROMPT_LENGTH = 30_000;

const gitName = z.string().trim().min(1).max(200).optional();

const input = z.strictObject({
  name: label.describe("The task's name."),
  project: projectArgument,
  preset: presetArgument.optional().describe('What to start, such as claude. By default, your shell.'),
  prompt: systemText.trim().min(1).max(MAX_PROMPT_LENGTH).optional().describe("The agent's first prompt."),
  worktree: z.boolean().default(false).describe('Give it a git worktree and a branch of its own.'),
  branch: gitName.describe("The worktree's branch. By default, task/NAME."),
  base: gitName.describe('Where the branch starts. By default, HEAD.'),
  reuse: z.boolean().default(false).describe('Carry on with the branch and its worktree if they exist.'),
  wiring: z
    .boolean()
    .default(true)
    .describe("With --no-wiring, start the agent without Mullion's hooks and tools."),
  ...destination,
  command: commandLine.describe('A program and its arguments, after --, in place of a preset.'),
});
type Input = z.output<typeof input>;

const wantsWorktree = ({ worktree, branch, base, reuse }: Input): boolean =>
  worktree || reuse || branch !== undefined || base !== undefined;

/** Validates all that it can before anything is created. */
async function checkedSpec(context: AppContext, project: LocatedProject, given: Input): Promise<PaneSpec> {
  const { name, preset: word, prompt, command } = given;
  if (command && (word ?? prompt)) {
    throw new MullionError('usage', 'Give a preset and its prompt, or a command after --, not both.');
  }
  if (tasksIn(context.store.state, project.root).some((task) => task.name === name)) {
    throw new MullionError(
      'task-exists',
      `${project.name} already has a task "${name}". Choose another name.`,
    );
  }
  if (wantsWorktree(given) && !project.isRepository) {
    const reason = isRemote(project.root) ? 'is on another host' : 'is not a git repository';
    const advice = isRemote(project.root) ? 'Start' : 'Run "git init" there, or start';
    throw new MullionError(
      'not-a-repository',
      `${project.root} ${reason}. ${advice} the task without a worktree.`,
    );
  }
  const launch = command
    ? { command }
    : launchOptionsOf(presetNamed(word ?? 'shell', await presetsIn(context, project.checkout)), prompt);
  const env = await context.loginEnvironment();
  const spec = checkedPaneSpec({ cwd: project.checkout, ...launch }, project.checkout, env);
  return { ...spec, agent: spec.agent && { ...spec.agent, wired: given.wiring } };
}

async function makeWorktree(
  context: AppContext,
  { root, checkout }: LocatedProject,
  given: Input,
): Promise<CreatedWorktree> {
  const slug = slugOf(given.name);
  const path = join(worktreesFolder(context.paths, root), slug);
  const user = tasksIn(context.store.state, root).find((task) => worktreePathOf(context, task) === path);
  if (user) {
    throw new MullionError('task-exists', `The task "${user.name}" works in ${path}. Choose another name.`);
  }
  return createWorktree({
    root,
    checkout,
    path,
    branch: given.branch ?? BRANCH_PREFIX + slug,
    base: given.base ?? 'HEAD',
    reuse: given.reuse,
    env: await context.loginEnvironment(),
    signal: context.signal,
  });
}

export const newTaskCommand = appCommand({
  name: 'task.new',
  summary: 'Start a task: an agent or another program, in a worktree of its own if you like.',
  grant: 'start',
  targets: 'none',
  input,
  positional: ['name'],
  trailing: 'command',
  async run(given, context) {
    const { store } = context;
    const project = await preflightProject(context, given.project);
    const spec = await checkedSpec(context, project, given);
    const made = wantsWorktree(given) ? await makeWorktree(context, project, given) : undefined;
    const { name, newWindow } = given;
    const worktree = made?.worktree ?? null;
    const cwd = worktree?.path ?? spec.cwd;

    let task: string | undefined;
    try {
      const notes = worktree ? await notesOn(worktree) : [];
      if (worktree) {
        const where = { paths: context.paths, env: context.environment, folder: worktree.path };
        (await planInheritedHooks(where, project.checkout)).forEach(applyFileEdit);
      }
      task = store.dispatch({ kind: 'createTask', name, project: project.root, cwd, worktree });
      const { tab, window, panes } = store.dispatch({
        kind: 'openTab',
        splits: { leaf: { ...spec, cwd } },
        title: name,
        task,
        window: given.window ?? thisWindow(context),
        newWindow,
        focusRequest: focusRequestOf(context, given.focus),
      });
      rememberProject(context, project, given.preset);
      await Promise.all([panesStarted(context, panes), newWindow && windowSettled(context, window)]);
      return {
        task,
        name,
        tab,
        pane: panes[0] as PaneId,
        window,
        cwd,
        branch: worktree?.branch ?? null,
        notes,
      };
    } catch (error) {
      // No rollback after a timeout: the pane may still start, and write to its worktree.
      if (errorBody(error).code === 'timeout') throw error;
      if (task && store.state.tasks[task]) store.dispatch({ kind: 'finishTask', task });
      await made?.undo();
      throw error;
    }
  },
  print: ({ name, cwd, branch, notes }) =>
    [`Started "${name}" in ${cwd}${branch ? `, on ${branch}` : ''}.`, ...notes].join('\n'),
});
