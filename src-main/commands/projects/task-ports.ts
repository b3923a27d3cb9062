// The ports that tasks are given, and those that their programs listen on.
import { z } from 'zod';
import type { Pane, State, Task, TaskId } from '../../model/state';
import { listedTasks, panesOfTask } from '../../model/task-status';
import { freePorts } from '../../projects/ports/allocate';
import { forwardPort } from '../../projects/ports/forward';
import { listenersAt } from '../../projects/ports/listeners';
import { onSameHost } from '../../remote/files';
import { isRemote } from '../../shared/is-remote';
import { appCommand, type AppContext } from '../app-context';
import { ChangeStream } from '../change-stream';
import { internal } from '../define';
import { requiredTask, taskArgument } from './common';

/** No event reports a new listener. One usually comes with output, so the checks thin out after the last. */
const RECHECK_MS = { soonest: 500, latest: 8000 };
const FIRST_EPHEMERAL_PORT = 32_768;

export type ListeningPorts = Record<TaskId, number[]>;

/** Returns a function that picks a block. Call it just before the block is recorded, with no wait between. */
export async function portPicker({ store }: AppContext, worktree: string): Promise<() => number> {
  const inUse = (await listenersAt(worktree, [])).map(({ port }) => port);
  return () =>
    freePorts(
      worktree,
      Object.values(store.state.tasks).flatMap(({ port }) => port ?? []),
      inUse,
    );
}

const machineOf = ({ cwd }: Pane): string => (isRemote(cwd) ? onSameHost(cwd, '/') : '');
const runningPanesOf = (state: State, tasks: Task[]): Pane[] =>
  tasks.flatMap(({ id }) => panesOfTask(state, id)).filter(({ pid }) => pid !== null);

/** An agent such as Codex listens, for its own use, on a port that the system picks. */
const isAgentsOwn = ({ agent }: Pane, port: number): boolean =>
  agent !== undefined && port >= FIRST_EPHEMERAL_PORT;

/** A host that cannot be reached has no ports to link to. */
export async function listeningOf(state: State, tasks: Task[]): Promise<ListeningPorts> {
  const running = runningPanesOf(state, tasks);
  const machines = [...new Set(running.map(machineOf))];
  const found = await Promise.all(machines.map((machine) => listenersAt(machine, running).catch(() => [])));
  const entries = tasks.map(({ id }) => {
    const own = panesOfTask(state, id);
    const ports = machines.flatMap((machine, index) =>
      (found[index] ?? []).flatMap(({ port, pane }) =>
        own.some((each) => each.id === pane && machineOf(each) === machine && !isAgentsOwn(each, port))
          ? port
          : [],
      ),
    );
    return [id, [...new Set(ports)].sort((a, b) => a - b)] as const;
  });
  return Object.fromEntries(entries);
}

async function* watchListening({ store, signal }: AppContext): AsyncGenerator<ListeningPorts> {
  const changes = new ChangeStream();
  let delay = RECHECK_MS.soonest;
  let timer: NodeJS.Timeout | undefined;
  const recheck = (afterMs: number): void => {
    clearTimeout(timer);
    timer = setTimeout(changes.wake, afterMs);
  };

  async function read(): Promise<ListeningPorts> {
    const tasks = listedTasks(store.state);
    const ports = await listeningOf(store.state, tasks);
    const running = runningPanesOf(store.state, tasks);
    delay = Math.min(
      2 * (running.some(({ active }) => active) ? RECHECK_MS.soonest : delay),
      RECHECK_MS.latest,
    );
    if (running.length > 0 && !signal.aborted) recheck(delay);
    return ports;
  }

  const stop = store.subscribe(({ before, state }) => {
    const differs = ([id, { pid, active, busy }]: [string, Pane]): boolean => {
      const was = before.panes[id];
      return was?.pid !== pid || was.active !== active || was.busy !== busy;
    };
    if (before.panes === state.panes) return;
    if (before.tabs === state.tabs && !Object.entries(state.panes).some(differs)) return;
    if (delay > RECHECK_MS.soonest) recheck(RECHECK_MS.soonest);
    delay = RECHECK_MS.soonest;
  });
  try {
    yield* changes.follow(read, signal);
  } finally {
    stop();
    clearTimeout(timer);
  }
}

export const portCommands = [
  appCommand({
    ...internal,
    name: 'task.watch-ports',
    summary: "Stream the ports that each task's programs listen on.",
    input: z.strictObject({}),
    run: (_, context) => watchListening(context),
  }),

  appCommand({
    ...internal,
    name: 'task.port-url',
    summary: "Give the address at which this machine reaches a task's port, through ssh if need be.",
    input: z.strictObject({ id: taskArgument, port: z.int().min(1).max(65_535) }),
    async run({ id, port }, context) {
      const { cwd } = requiredTask(context, id);
      const local = isRemote(cwd) ? await forwardPort(cwd, port, context.environment) : port;
      return { url: `http://localhost:${local}/` };
    },
  }),

  appCommand({
    ...internal,
    name: 'task.assign-ports',
    summary: 'Give ports to a task with a worktree that an earlier release started.',
    input: z.strictObject({ id: taskArgument }),
    async run({ id }, context) {
      const task = requiredTask(context, id);
      const pick = await portPicker(context, task.cwd);
      context.store.dispatch({ kind: 'assignPorts', task: task.id, port: pick() });
      return {};
    },
  }),
] as const;
