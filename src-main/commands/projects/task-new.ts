import { z } from 'zod';
import { isRepositoryAt } from '../../git/checkouts';
import { isRemote } from '../../shared/is-remote';
import type { PaneId, PaneSpec, TabId, TaskId, WindowId } from '../../model/state';
import { MullionError, errorBody } from '../../shared/errors';
import { applyFileEdit } from '../../hook-setup/file-edits';
import { planInheritedHooks } from '../../hook-setup/plan';
import { launchOptionsOf, presetNamed } from '../../launch/presets';
import { checkedPaneSpec } from '../../launch/programs';
import type { LocatedProject } from '../../projects/locate';
import { approvedCommands } from '../../projects/scripts';
import { conditionOf } from '../../projects/worktrees/condition';
import { KeyedQueue } from '../../shared/keyed-queue';
import { label, systemText } from '../../shared/text-schemas';
import { createWorktree, type CreatedWorktree } from '../../projects/worktrees/create';
import { BRANCH_PREFIX, rootBeside, slugOf, worktreePathFor } from '../../projects/worktrees/folders';
import { appCommand, type AppContext } from '../app-context';
import { commandLine, panesStarted, windowSettled, focusRequestOf } from '../common';
import { presetArgument } from './preset';
import {
  destination,
  presetsIn,
  projectArgument,
  preflightProject,
  rememberProject,
  resolveProject,
  tasksIn,
  thisWindow,
} from './common';
import { portPicker } from './task-ports';
import { scriptSpecOf, setupDone, waitFlag } from './task-scripts';
import { worktreePathOf } from './task-worktree';

/** Windows allows a command line of 32,767 characters in all. */
const MAX_PROMPT_LENGTH = 30_000;

const creationQueue = new KeyedQueue();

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
  setup: z
    .boolean()
    .default(true)
    .describe("With --no-setup, do not run the project's setup script in its worktree."),
  wait: waitFlag,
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
  if (wantsWorktree(given) && !(await isRepositoryAt(rootBeside(project.root, project.checkout)))) {
    const problem = isRemote(project.root)
      ? 'is not the top of a git repository. Open that'
      : 'is not a git repository. Run "git init" there';
    throw new MullionError(
      'not-a-repository',
      `${project.root} ${problem}, or start the task without a worktree.`,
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
  project: LocatedProject,
  given: Input,
): Promise<CreatedWorktree> {
  const { paths, store, signal } = context;
  const root = rootBeside(project.root, project.checkout);
  const path = worktreePathFor(paths, root, given.name);
  const user = tasksIn(store.state, project.root).find((task) => worktreePathOf(context, task) === path);
  if (user) {
    throw new MullionError('task-exists', `The task "${user.name}" works in ${path}. Choose another name.`);
  }
  // A script that may not run is refused before anything is made. A kept worktree is set up already.
  if (given.setup && (await conditionOf(root, path)).kind !== 'whole')
    await approvedCommands(paths, project.root, 'setup');
  return createWorktree({
    root,
    checkout: project.checkout,
    path,
    branch: given.branch ?? BRANCH_PREFIX + slugOf(given.name),
    base: given.base ?? 'HEAD',
    reuse: given.reuse,
    env: await context.loginEnvironment(),
    signal,
  });
}

interface StartedTask {
  task: TaskId;
  name: string;
  tab: TabId;
  pane: PaneId;
  window: WindowId;
  cwd: string;
  branch: string | null;
  /** The first of its ten ports. */
  port: number | null;
  notes: string[];
}

interface CreatedTask {
  started: StartedTask;
  undo: () => Promise<void>;
}

/** Opens the task's tab, with its program or the set-up before it. A failure undoes everything. */
async function createTask(
  context: AppContext,
  project: LocatedProject,
  spec: PaneSpec,
  given: Input,
): Promise<CreatedTask> {
  const { store, paths, environment } = context;
  const { name, newWindow } = given;
  // Worktrees on another host are found by the address that this records.
  if (isRemote(project.root)) rememberProject(context, project);
  const made = wantsWorktree(given) ? await makeWorktree(context, project, given) : undefined;
  const worktree = made?.worktree ?? null;
  const cwd = worktree?.path ?? spec.cwd;

  let task: TaskId | undefined;
  const undo = async (): Promise<void> => {
    if (task && store.state.tasks[task]) store.dispatch({ kind: 'finishTask', task });
    await made?.undo();
  };
  try {
    if (worktree && !isRemote(cwd))
      (await planInheritedHooks({ paths, env: environment, folder: cwd }, project.checkout)).forEach(
        applyFileEdit,
      );
    const owner = { project: project.root, cwd, worktree };
    const setup = made?.isNew && given.setup ? await scriptSpecOf(context, owner, 'setup') : null;
    const pickPort = worktree && (await portPicker(context, cwd));
    const port = pickPort?.();
    task = store.dispatch({ kind: 'createTask', name, ...owner, port });
    const program = { ...spec, cwd };
    const { tab, window, panes } = store.dispatch({
      kind: 'openTab',
      splits: { leaf: setup ? { ...setup, next: program } : program },
      title: name,
      task,
      window: given.window ?? thisWindow(context),
      newWindow,
      focusRequest: focusRequestOf(context, given.focus),
    });
    rememberProject(context, project, given.preset);
    const facts = { branch: worktree?.branch ?? null, port: port ?? null, notes: made?.notes ?? [] };
    return { started: { task, name, tab, pane: panes[0] as PaneId, window, cwd, ...facts }, undo };
  } catch (error) {
    await undo();
    throw error;
  }
}

/** Tasks are created in the order they were asked for, but one without a worktree waits for no checkout. */
async function checkAndCreate(context: AppContext, given: Input): Promise<CreatedTask> {
  const key = JSON.stringify([resolveProject(context, given.project).root, wantsWorktree(given)]);
  const checks = preflightProject(context, given.project).then(async (project) => ({
    project,
    spec: await checkedSpec(context, project, given),
  }));
  const creation = creationQueue.run(key, async () => {
    const { project, spec } = await checks;
    return createTask(context, project, spec, given);
  });
  // A refusal does not wait for its turn.
  const [created] = await Promise.all([creation, checks]);
  return created;
}

async function start(context: AppContext, given: Input): Promise<StartedTask> {
  const { started, undo } = await checkAndCreate(context, given);
  const { pane, window } = started;
  try {
    await Promise.all([panesStarted(context, [pane]), given.newWindow && windowSettled(context, window)]);
    return started;
  } catch (error) {
    // No rollback after a timeout: the pane may still start, and write to its worktree.
    if (errorBody(error).code !== 'timeout') await undo();
    throw error;
  }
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
    const started = await start(context, given);
    const { task: id, name, pane } = started;
    if (given.wait) await setupDone(context, { id, name }, pane);
    return started;
  },
  print: ({ name, cwd, branch, notes }) =>
    [`Started "${name}" in ${cwd}${branch ? `, on ${branch}` : ''}.`, ...notes].join('\n'),
});
