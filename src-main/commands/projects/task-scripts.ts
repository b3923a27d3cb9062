// Running a project's setup and run scripts in panes of a task.
import { z } from 'zod';
import { describeExit } from '../../model/exit-text';
import { isSettingUp } from '../../model/pane-state';
import { find, paneOf } from '../../model/queries';
import type { Pane, PaneId, PaneSpec, Task } from '../../model/state';
import { mainPanesOf, panesOfTask } from '../../model/task-status';
import type { ScriptOwner } from '../../launch/task-scripts';
import { SCRIPTS_FILE } from '../../projects/scripts/schema';
import { MullionError } from '../../shared/errors';
import { appCommand, type AppContext } from '../app-context';
import { focusFlag, focusRequestOf, keeperOf, panesStarted } from '../common';
import { requiredTask, taskArgument, thisWindow } from './common';
import { scriptOf } from './script-of';

type PaneScript = 'setup' | 'run';

const CTRL_C = '\x03';
const FAILURE_LINES = 20;
const MAIN_PANE_SHARE = 0.75;

export const waitFlag = z
  .boolean()
  .default(true)
  .describe('With --no-wait, return while the set-up is still running.');

export async function scriptSpecOf(
  context: AppContext,
  owner: ScriptOwner,
  name: PaneScript,
): Promise<PaneSpec | null> {
  const script = await scriptOf(context, owner, name);
  if (!script) return null;
  const { command, cwd, variables } = script;
  return { command, resume: null, cwd, project: owner.project, script: { name, variables } };
}

/** Resolves once the pane's set-up, if it has one, has succeeded, and what waited for it has started. */
export async function setupDone(
  context: AppContext,
  task: Pick<Task, 'id' | 'name'>,
  id: PaneId,
): Promise<void> {
  const { store, signal, notice } = context;
  if (!store.state.panes[id]?.script) return panesStarted(context, [id]);
  notice?.(`Setting up in pane ${id}. Ctrl+C cancels it.`);
  const hasEnded = await store.until(({ panes }) => !panes[id] || !isSettingUp(panes[id]), Infinity, signal);
  if (!hasEnded) {
    // A tool call that times out is no request to stop.
    if (notice) await keeperOf(context).send(id, CTRL_C);
    throw new MullionError('cancelled', 'Cancelled.');
  }
  const pane = find(store.state.panes, id);
  if (pane && (!pane.script || pane.exitCode === 0)) return panesStarted(context, [id]);
  const output = pane ? await keeperOf(context).read(id, FAILURE_LINES) : '';
  throw new MullionError(
    'setup-failed',
    [
      `${pane ? describeExit(pane) : 'Set-up was cancelled'}. "${task.name}" and its worktree stay.`,
      output.trim(),
      `Try again with: mullion task setup ${task.id}`,
    ]
      .filter(Boolean)
      .join('\n'),
  );
}

const scriptPaneOf = ({ store }: AppContext, task: Task, name: PaneScript): Pane | undefined =>
  panesOfTask(store.state, task.id).find(({ script }) => script?.name === name);

async function requiredSpec(context: AppContext, task: Task, name: PaneScript): Promise<PaneSpec> {
  const spec = await scriptSpecOf(context, task, name);
  if (spec) return spec;
  throw new MullionError(
    'no-script',
    `${task.project} has no "${name}" script. Add one to its ${SCRIPTS_FILE}.`,
  );
}

/** Below the task's program, so that it moves with it and takes no room in the tab strip. */
function openScript(context: AppContext, task: Task, spec: PaneSpec): PaneId {
  const { store } = context;
  const [main] = mainPanesOf(store.state, task.id);
  if (main)
    return store.dispatch({
      kind: 'splitPane',
      pane: main.id,
      direction: 'down',
      spec,
      ratio: MAIN_PANE_SHARE,
    });
  const window = thisWindow(context);
  return store.dispatch({ kind: 'openTab', splits: { leaf: spec }, title: task.name, task: task.id, window })
    .panes[0] as PaneId;
}

export const taskScriptCommands = [
  appCommand({
    name: 'task.setup',
    summary: "Run the project's setup script in a task again, as it is written now.",
    grant: 'start',
    targets: ({ id }) => ({ task: id }),
    mcp: false,
    input: z.strictObject({
      id: taskArgument,
      skip: z.boolean().default(false).describe("After a failure, start the task's program without it."),
      cancel: z.boolean().default(false).describe('Interrupt the set-up that is running.'),
      wait: waitFlag,
    }),
    positional: ['id'],
    async run({ id, skip, cancel, wait }, context) {
      const { store } = context;
      const task = requiredTask(context, id);
      if (skip && cancel) throw new MullionError('usage', 'Give --skip or --cancel, not both.');
      const setup = skip || cancel ? undefined : await requiredSpec(context, task, 'setup');
      const earlier = scriptPaneOf(context, task, 'setup');
      if (cancel) {
        if (earlier?.status !== 'running')
          throw new MullionError('no-setup', `"${task.name}" is not setting up.`);
        await keeperOf(context).send(earlier.id, CTRL_C);
        return { pane: earlier.id };
      }
      if (earlier) store.dispatch({ kind: 'repeatSetup', pane: earlier.id, setup });
      const pane = earlier?.id ?? (setup && openScript(context, task, setup));
      if (!pane) throw new MullionError('no-setup', `"${task.name}" has no set-up to skip.`);
      await (setup && wait ? setupDone(context, task, pane) : panesStarted(context, [pane]));
      return { pane };
    },
  }),

  appCommand({
    name: 'task.run',
    summary: "Start the project's run script, such as its dev server, in a task's folder and on its port.",
    grant: 'start',
    targets: ({ id }) => ({ task: id }),
    input: z.strictObject({
      id: taskArgument,
      stop: z.boolean().default(false).describe('End it, and close its pane.'),
      focus: focusFlag,
    }),
    positional: ['id'],
    async run({ id, stop, focus }, context) {
      const { store } = context;
      const task = requiredTask(context, id);
      const port = task.port ?? null;
      const spec = stop ? null : await requiredSpec(context, task, 'run');
      if (spec && panesOfTask(store.state, task.id).some(isSettingUp)) {
        throw new MullionError('setting-up', `"${task.name}" is still setting up. Run it once that is done.`);
      }
      const earlier = scriptPaneOf(context, task, 'run');
      const isRunning = earlier?.status === 'running' || earlier?.status === 'starting';
      const pane = spec && (isRunning ? earlier.id : openScript(context, task, spec));
      if (earlier && earlier.id !== pane) store.dispatch({ kind: 'closePane', pane: earlier.id });
      if (!pane) return { pane: null, port };
      const { tab } = paneOf(store.state, pane);
      if (focus)
        store.dispatch({ kind: 'select', tab, pane, focusRequest: focusRequestOf(context), raise: true });
      await panesStarted(context, [pane]);
      return { pane, port };
    },
    print: ({ pane, port }) =>
      pane ? `Running in pane ${pane}${port ? `, with PORT=${port}` : ''}.` : 'It is not running now.',
  }),
] as const;
