// Starting the app from the CLI.
import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { appInvocation } from '../../runtime/launch';
import type { VirtualDisplay } from '../../runtime/virtual-display';
import { MullionError, errorBody, messageOf, type ErrorBody } from '../../shared/errors';
import { FLAGS, STARTUP_ERROR, ozoneFlags } from '../../shared/flags';
import { absoluteHome, ensurePrivateFolder } from '../../shared/paths';
import { isFolder } from '../../shared/user-paths';
import { callApp } from '../app-client';
import type { ClientContext } from '../define';
import type { readyCommand } from './ready';

const START_MS = 60_000;
const POLL_MS = 20;
const NOTIFY_MS = 5000;

interface Ready {
  pid: number;
  window: string;
}

export interface Started extends Ready {
  /** False when it was running already. */
  started: boolean;
  virtualDisplay: string | null;
}

/** Null while no app is running, or it is quitting. */
async function askIfReady(focus: boolean, context: ClientContext): Promise<Ready | null> {
  try {
    return await callApp<typeof readyCommand>('app.ready', { focus }, context);
  } catch (error) {
    if (['not-running', 'disconnected', 'quitting'].includes(errorBody(error).code)) return null;
    throw error;
  }
}

export async function startApp(focus: boolean, context: ClientContext): Promise<Started> {
  try {
    return await findOrStart(focus, context);
  } catch (error) {
    // As from the desktop's menu, where nobody sees stderr.
    if (focus && process.platform === 'linux' && !process.stderr.isTTY) notifyOfFailure(messageOf(error));
    throw error;
  }
}

/** A notification is cut short and cannot be copied from, so it has the first line and says where the rest is. */
function notifyOfFailure(message: string): void {
  const cause = message.replace(/\n.*/s, '');
  const text = `${cause}\nTo see more, run "mullion start" in a terminal.`;
  // notify-send reads backslash escapes in the body, and the desktop reads markup.
  const body = text.replaceAll('\\', '\\\\').replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const options = ['--app-name=Mullion', '--icon=mullion', '--urgency=critical'];
  spawnSync('notify-send', [...options, '--', 'Mullion cannot start', body], {
    stdio: 'ignore',
    timeout: NOTIFY_MS,
  });
}

async function findOrStart(focus: boolean, context: ClientContext): Promise<Started> {
  const running = await askIfReady(focus, context);
  if (running) return { ...running, started: false, virtualDisplay: null };

  const { DISPLAY, WAYLAND_DISPLAY } = context.caller.env;
  const needsDisplay = process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY;
  const display = needsDisplay
    ? await (await import('../../runtime/virtual-display')).startVirtualDisplay()
    : null;
  const output = join(ensurePrivateFolder(context.paths.logs), 'app-output.log');
  try {
    let child = await launch(focus, context, display, output);
    for (const deadline = performance.now() + START_MS; performance.now() < deadline; await sleep(POLL_MS)) {
      const ready = await askIfReady(false, context);
      if (ready) {
        const started = ready.pid === child.pid;
        if (started) display?.endWith(ready.pid);
        else display?.stop();
        return { ...ready, started, virtualDisplay: (started && display?.display) || null };
      }
      if (child.signalCode !== null || (child.exitCode ?? 0) !== 0) throw startupError(output);
      // Another instance had the single-instance lock. It may be starting, or quitting.
      if (child.exitCode === 0) child = await launch(focus, context, display, output);
    }
    throw new MullionError('timeout', `Mullion did not start within ${START_MS / 1000} s. See ${output}`);
  } catch (error) {
    display?.stop();
    throw error;
  }
}

async function launch(
  focus: boolean,
  context: ClientContext,
  display: VirtualDisplay | null,
  output: string,
): Promise<ChildProcess> {
  const { file, args, env } = await appInvocation();
  if (display) env.DISPLAY = display.display;
  if (env.MULLION_HOME) env.MULLION_HOME = absoluteHome(env.MULLION_HOME);
  const { SettingsFile } = env.WAYLAND_DISPLAY ? await import('../../settings/file') : { SettingsFile: null };
  const ozone = ozoneFlags(env, SettingsFile ? new SettingsFile(context.paths).current.wayland : 'xwayland');
  const flags = [...ozone, FLAGS.fromCli, ...(focus ? [] : [FLAGS.background])];
  const log = openOutput(output);
  const child = spawn(file, [...args, ...flags], {
    env,
    cwd: isFolder(context.caller.cwd) ? context.caller.cwd : homedir(),
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  child.unref();
  return new Promise((done, fail) => {
    child.once('spawn', () => done(child));
    child.once('error', (cause) =>
      fail(new MullionError('start-failed', `Cannot run ${file}: ${cause.message}`)),
    );
  });
}

function openOutput(file: string): number {
  try {
    return openSync(file, 'w', 0o600);
  } catch (cause) {
    throw new MullionError('unwritable', `Cannot write ${file}: ${messageOf(cause)}`);
  }
}

function startupError(output: string): MullionError {
  const lines = readFileSync(output, 'utf8').trim().split('\n');
  const own = lines.findLast((line) => line.startsWith(STARTUP_ERROR));
  const { code, message }: ErrorBody = own
    ? (JSON.parse(own.slice(STARTUP_ERROR.length)) as ErrorBody)
    : { code: 'start-failed', message: `Mullion exited as it started:\n${lines.slice(-5).join('\n')}` };
  return new MullionError(code, message);
}
