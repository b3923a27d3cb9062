// Starts a program that has a window of its own, and gives that window to a task.
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { resolveProgram } from '../../keeper/pty/program';
import { LAUNCH_VARIABLE, cameFrom, type Launch } from '../../launch/applications';
import { attachmentOf, foreignWindows } from '../../model/foreign/queries';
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
  let handoverDeadline = 0;
  child.once('exit', (code) => {
    // Explorer's exit code means nothing.
    if (code !== 0 && process.platform !== 'win32') deadline = 0;
    handoverDeadline = performance.now() + HANDOVER_TIMEOUT_MS;
    ended.abort();
  });

  let offered: number | undefined;
  while (performance.now() < deadline) {
    const { foreign } = store.state;
    const fresh = foreignWindows({ foreign }).filter(({ nativeId }) => !older.has(nativeId));
    const isOurs = await Promise.all(fresh.map(({ pid }) => cameFrom(pid, launch)));
    if (!(task in store.state.tasks) || attachmentOf(store.state, offered ?? null)?.task === task) return;

    const own = fresh.findLast((_, index) => isOurs[index]);
    const isHandedOver = performance.now() < handoverDeadline;
    const broughtForward = foreign.focused === focusedAtStart ? null : foreign.focused;
    // A window with no pid may be anyone's.
    const uncertain = isHandedOver
      ? (fresh.at(-1)?.nativeId ?? offered ?? broughtForward)
      : (offered ?? fresh.find(({ pid }) => pid === null)?.nativeId);
    const best = own?.nativeId ?? uncertain;
    if (best && best in store.state.foreign.windows && (own || best !== offered)) {
      if (offered) store.dispatch({ kind: 'offerWindow', nativeId: offered, task: null });
      store.dispatch({ kind: own ? 'attachWindow' : 'offerWindow', nativeId: best, task });
      if (own) return;
      offered = best;
    }
    const signal = ended.signal.aborted ? undefined : ended.signal;
    await store.until((state) => state.foreign !== foreign, deadline - performance.now(), signal);
  }
}
