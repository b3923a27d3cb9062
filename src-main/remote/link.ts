/** The program that a remote pane runs on this machine. It connects the pane's terminal to the host, and reconnects. */
import { randomBytes } from 'node:crypto';
import { errorBody } from '../shared/errors';
import type { Environment } from '../shared/environment';
import { quotePosix } from '../shared/shell-words';
import { INTERACTIVE_ERROR_CODES, SSH_FAILED, checkScriptOutput } from './failures';
import type { RemoteFolder } from './address';
import { endScript, prepareScript, type RemoteSession, type ScriptOutput } from './scripts';
import { Ssh } from './ssh';

export interface LinkSpec {
  target: RemoteFolder;
  session: RemoteSession;
  socketFolder: string;
  coordinationSocket: string;
  /** Whether to wait for a host that is unreachable from the start, as it may be just after a reboot. */
  waitsForHost: boolean;
}

/** Messages and prompts for the operator, while ssh is not using the terminal. */
export interface LinkConsole {
  print(message: string): void;
  /** Resets the terminal modes that a disconnected program left on. */
  reset(): void;
  /** Shows the message until the delay ends or the operator skips it. Resolves to false to stop retrying. */
  wait(message: string, ms: number): Promise<boolean>;
}

const INITIAL_DELAY_MS = 500;
const MAX_DELAY_MS = 30_000;
/** sshd drops some connections when many panes log in at once. */
const INITIAL_RETRIES = 2;
/** A link that fails sooner than this does not reset the backoff. */
const STABLE_MS = 10_000;

export const withoutTmux = ({ authority }: RemoteFolder): string =>
  `${authority} has no tmux, so its panes end if the link drops. Install tmux there to keep them.`;

/** Exponential backoff with jitter, as all panes of a host disconnect together. */
export function retryDelayMs(failures: number, random = Math.random()): number {
  return Math.min(INITIAL_DELAY_MS * 2 ** failures, MAX_DELAY_MS) * (1 - random / 4);
}

/** Resolves to the pane's exit code. */
export async function runLink(
  spec: LinkSpec,
  environment: Environment,
  console: LinkConsole,
): Promise<number> {
  const { target, session, socketFolder } = spec;
  const ssh = await Ssh.to(target, { socketFolder, environment });
  let hasConnected = false;
  for (let failures = 0; ; failures++) {
    let problem = `Lost the link to ${target.authority}.`;
    try {
      const output = await prepare(ssh, prepareScript(session, !hasConnected));
      if (!output.tmux) console.print(withoutTmux(target));
      hasConnected = true;
      const since = performance.now();
      const code = await attach(ssh, output, spec.coordinationSocket);
      if (code !== SSH_FAILED || output.code === String(SSH_FAILED)) {
        // Only now is it certain that the program's final output has arrived. Closing the pane also cleans up.
        await ssh.run(endScript(output.key || session.key)).catch(() => undefined);
        return code;
      }
      console.reset();
      if (!output.tmux) {
        console.print(`${problem} With no tmux there, this pane's program has ended.`);
        return code;
      }
      if (performance.now() - since >= STABLE_MS) failures = 0;
    } catch (error) {
      const { code, message } = errorBody(error);
      const mayWait = hasConnected || spec.waitsForHost || failures < INITIAL_RETRIES;
      if (code !== 'host-unreachable' || !mayWait) throw error;
      problem = message;
    }
    if (!(await console.wait(problem, retryDelayMs(failures)))) {
      console.print('Stopped trying. Restart this pane to return to whatever is still running on the host.');
      return SSH_FAILED;
    }
  }
}

async function prepare(ssh: Ssh, script: string): Promise<ScriptOutput> {
  const output = await ssh.run(script).catch((error: unknown) => {
    if (!INTERACTIVE_ERROR_CODES.includes(errorBody(error).code)) throw error;
    return ssh.run(script, { mayPrompt: true });
  });
  checkScriptOutput(ssh.target, output);
  return output;
}

function attach(ssh: Ssh, { dir }: ScriptOutput, local: string): Promise<number> {
  // A shared connection remembers its forwards, and would not listen on the same name again.
  const remote = `${dir}/link-${randomBytes(4).toString('hex')}`;
  return ssh.attach(`exec sh ${quotePosix(`${dir}/attach`)} ${quotePosix(remote)}`, { remote, local });
}
