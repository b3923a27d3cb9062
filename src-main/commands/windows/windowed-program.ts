// Starts a program that has a window of its own, and gives that window to a task.
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { resolveProgram } from '../../keeper/pty/program';
import { LAUNCH_VARIABLE, cameFrom, type Launch } from '../../launch/applications';
import { foreignWindows } from '../../model/foreign/queries';
import type { TaskId } from '../../model/state';
import type { Store } from '../../model/store';
import { spawnDetached } from '../../shared/detached';
import type { AppContext } from '../app-context';

/** How long a program gets to open its window. */
const WINDOW_TIMEOUT_MS = 30_000;
/** How long a running program gets to respond, once the launch has been handed to it. */
const HANDOVER_TIMEOUT_MS = 10_000;

interface Program {
  command: string[];
  cwd: string;
  /** The name of the file for its errors. */
  log: string;
  task: TaskId | undefined;
}

export async function startWindowedProgram(context: AppContext, program: Program): Promise<void> {
  const token = randomUUID();
  const env = { ...(await context.loginEnvironment()), [LAUNCH_VARIABLE]: token };
  const { file, args, cwd } = resolveProgram({ command: program.command, cwd: program.cwd, env });
  // On Windows the arguments are a finished command line, and VS Code is a batch file whose console would show.
  const verbatim = {
    argv0: `"${file}"`,
    windowsVerbatimArguments: true,
    windowsHide: /cmd\.exe$/i.test(file),
  };
  const options = { cwd, env, ...(typeof args === 'string' && verbatim) };
  const child = spawnDetached(file, [args].flat(), join(context.paths.logs, program.log), options);
  await once(child, 'spawn');
  if (program.task) void claimWindow(context.store, child, { pid: child.pid as number, token }, program.task);
}

/**
 * A new window of the launched process is attached. If that process ends without one, a running program has
 * taken over, and the operator is asked about the window that it opens or brings forward.
 */
async function claimWindow(store: Store, child: ChildProcess, launch: Launch, task: TaskId): Promise<void> {
  const { order, focused: focusedAtStart } = store.state.foreign;
  const older = new Set(order);
  const ended = new AbortController();
  let deadline = performance.now() + WINDOW_TIMEOUT_MS;
  child.once('exit', (code) => {
    // Explorer's exit code means nothing.
    if (code !== 0 && process.platform !== 'win32') deadline = 0;
    ended.abort(performance.now());
  });

  while (performance.now() < deadline) {
    const { foreign } = store.state;
    const fresh = foreignWindows({ foreign }).filter(({ nativeId }) => !older.has(nativeId));
    const isOurs = await Promise.all(fresh.map(({ pid }) => cameFrom(pid, launch)));
    const own = fresh.findLast((_, index) => isOurs[index]);
    const isHandedOver =
      ended.signal.aborted && performance.now() - ended.signal.reason < HANDOVER_TIMEOUT_MS;
    const broughtForward = foreign.focused === focusedAtStart ? null : foreign.focused;
    const uncertain = isHandedOver
      ? (fresh[0]?.nativeId ?? broughtForward)
      : fresh.find(({ pid }) => pid === null)?.nativeId;
    const nativeId = own?.nativeId ?? uncertain;
    if (!(task in store.state.tasks)) return;
    if (nativeId && nativeId in store.state.foreign.windows)
      return void store.dispatch({ kind: own ? 'attachWindow' : 'offerWindow', nativeId, task });
    const signal = ended.signal.aborted ? undefined : ended.signal;
    await store.until((state) => state.foreign !== foreign, deadline - performance.now(), signal);
  }
}
