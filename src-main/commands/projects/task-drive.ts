// For scripts and agents that drive other agents.
import { z } from 'zod';
import { wiredAgent } from '../../agents';
import { REASONS, TASK_STATES, awaitsFirstPrompt, isSettingUp, isWired } from '../../model/pane-state';
import { find, isShell, paneOf } from '../../model/queries';
import { isRemote } from '../../shared/is-remote';
import type { Pane, PaneId, State, Task } from '../../model/state';
import { mainPanesOf, panesOfTask, statusOf } from '../../model/task-status';
import { MullionError } from '../../shared/errors';
import { isInTurn } from '../../shared/program-status';
import { appCommand, type AppContext } from '../app-context';
import { keeperOf } from '../common';
import { refuseIfCancelled, timeoutFlag, timeoutMsOf } from '../waiting';
import { requiredTask, taskArgument } from './common';
import { printTask, summarise, type TaskSummary } from './task-row';
import { freeText } from '../fields';

/** An agent that has just been started may take this long to show its prompt. */
const READY_MS = 60_000;
/** A prompt that has begun no turn by then, such as `/help`, is not going to. */
const TURN_START_MS = 10_000;
const MAX_PROMPT_LENGTH = 200_000;
const AWAITABLE: string[] = [...TASK_STATES, ...REASONS];

type Row = TaskSummary & { timedOut?: true };

const states = z
  .string()
  .transform((text) => text.split(',').map((word) => word.trim().toLowerCase().replace(/[ _]/, '-')))
  .refine((words) => words.every((word) => AWAITABLE.includes(word)), `must be of: ${AWAITABLE.join(', ')}`)
  .describe(`States or reasons, with commas between: ${AWAITABLE.join(', ')}.`);

/** Waits for the condition, and gives the task's row as it is at that moment. */
async function rowWhen(
  context: AppContext,
  task: Task,
  condition: (state: State) => boolean,
  timeoutMs: number,
): Promise<Row> {
  const { store, signal } = context;
  const held = await store.until((state) => !state.tasks[task.id] || condition(state), timeoutMs, signal);
  refuseIfCancelled(signal);
  if (!store.state.tasks[task.id])
    throw new MullionError('task-finished', `"${task.name}" has been finished.`);
  const [row] = (await summarise(context, [task])) as [TaskSummary];
  return held ? row : { ...row, timedOut: true };
}

function isIn(state: State, task: Task, wanted: string[]): boolean {
  const status = statusOf(state, task.id);
  // A program that failed needs the operator, and has exited too.
  const hasExited = mainPanesOf(state, task.id).every((pane) => pane.status === 'exited');
  return wanted.some(
    (word) => word === status.state || word === status.reason || (word === 'exited' && hasExited),
  );
}

/** A shell would run the prompt as a command, and a script would take it for an answer. */
const takesPrompts = (pane: Pane): boolean =>
  !pane.script &&
  (pane.status === 'running' || pane.status === 'starting') &&
  (!isShell(pane) || pane.busy || (isRemote(pane.cwd) && pane.programStatus !== null));

const agentGone = ({ name }: Task): MullionError =>
  new MullionError('agent-gone', `No agent is running in "${name}". Start it with: mullion task restart`);

function agentPaneOf(state: State, task: Task): Pane {
  const all = panesOfTask(state, task.id);
  const agents = all.filter((pane) => pane.agent ?? pane.programStatus);
  const [pane, ...others] = (agents.length > 0 ? agents : mainPanesOf(state, task.id)).filter(takesPrompts);
  if (!pane) throw agentGone(task);
  if (others.length === 0) return pane;
  const ids = [pane, ...others].map(({ id }) => id).join(', ');
  throw new MullionError(
    'ambiguous-pane',
    `"${task.name}" has several programs, in ${ids}. Use: mullion pane send`,
  );
}

function hasStarted(pane: Pane | undefined): boolean {
  if (pane?.status !== 'running') return pane?.status !== 'starting';
  return pane.programStatus ? !awaitsFirstPrompt(pane) : !isWired(pane);
}

/** Waits until the task's agent can be typed to. What is typed into one that is still starting is lost. */
async function readyPaneOf(context: AppContext, task: Task): Promise<Pane> {
  const { store, signal } = context;
  const isWaiting = (pane: Pane): boolean => pane.next !== undefined && isSettingUp(pane);
  await store.until((state) => !panesOfTask(state, task.id).some(isWaiting), Infinity, signal);
  refuseIfCancelled(signal);
  const { id } = agentPaneOf(store.state, task);
  // A keeper of protocol 1 never reports a start, and rejects the prompt with its own message.
  if (keeperOf(context).version < 2) return paneOf(store.state, id);
  for (const deadline = performance.now() + READY_MS; performance.now() < deadline;) {
    const started = await store.until(
      ({ panes }) => hasStarted(find(panes, id)),
      deadline - performance.now(),
      signal,
    );
    refuseIfCancelled(signal);
    const pane = find(store.state.panes, id);
    if (!started || pane?.status === 'starting') continue;
    // The model may be stale, so ask the keeper whether the agent still runs.
    const isThere =
      pane?.status === 'running' &&
      takesPrompts({ ...pane, busy: (await keeperOf(context).inspect(id)).busy });
    if (!isThere) throw agentGone(task);
    if (!pane.agent || pane.turns > 0 || isInTurn(pane.programStatus)) return pane;
    const sign = isWired(pane) ? wiredAgent(pane.agent.id)?.integration.readyWhen : undefined;
    if (await keeperOf(context).waitUntilReady(id, sign)) return paneOf(store.state, id);
  }
  throw new MullionError('not-ready', `The agent of "${task.name}" is not ready for a prompt. See its pane.`);
}

function hasTurnEnded({ panes }: State, id: PaneId): boolean {
  const pane = find(panes, id);
  if (pane?.status !== 'running') return true;
  return pane.programStatus ? pane.programStatus.state !== 'working' : !pane.active;
}

const printRow = (row: Row): string => `${row.timedOut ? 'Timed out.\n' : ''}${printTask(row)}`;

export const drivingCommands = [
  appCommand({
    name: 'task.wait',
    summary: 'Wait until a task is in one of some states, and show its row.',
    grant: 'read',
    input: z.strictObject({ id: taskArgument, until: states, timeout: timeoutFlag }),
    positional: ['id'],
    run({ id, until, timeout }, context) {
      const task = requiredTask(context, id);
      return rowWhen(context, task, (state) => isIn(state, task, until), timeoutMsOf(timeout));
    },
    print: printRow,
    isNo: ({ timedOut }) => timedOut === true,
  }),

  appCommand({
    name: 'task.prompt',
    summary: "Give a task's agent a prompt. It is refused if the agent is gone, or is asking something.",
    grant: 'type',
    targets: ({ id }) => ({ task: id }),
    input: z.strictObject({
      id: taskArgument,
      text: freeText.trim().min(1).max(MAX_PROMPT_LENGTH).describe('The prompt.'),
      wait: z.boolean().default(false).describe('Return once the turn has ended or is blocked.'),
      timeout: timeoutFlag,
    }),
    positional: ['id', 'text'],
    async run({ id, text, wait, timeout }, context) {
      const { store, signal } = context;
      const task = requiredTask(context, id);
      const before = await readyPaneOf(context, task);
      await keeperOf(context).submit(before.id, text);

      // Until the turn has begun, the row would still show the result of the last one.
      const hasBegun = ({ panes }: State): boolean => {
        const pane = find(panes, before.id);
        if (pane?.status !== 'running' || isInTurn(before.programStatus)) return true;
        return before.programStatus ? pane.turns > before.turns || isInTurn(pane.programStatus) : pane.active;
      };
      if (!(await store.until(hasBegun, TURN_START_MS, signal)) && wait) {
        refuseIfCancelled(signal);
        throw new MullionError(
          'no-turn',
          `The prompt was sent, but "${task.name}" began no turn. See its pane.`,
        );
      }
      return rowWhen(context, task, (state) => !wait || hasTurnEnded(state, before.id), timeoutMsOf(timeout));
    },
    print: printRow,
    isNo: ({ timedOut }) => timedOut === true,
  }),
] as const;
