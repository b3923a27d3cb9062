/** The program that a remote pane runs on this machine. It keeps the pane's terminal linked to the host. */
import { randomBytes } from 'node:crypto';
import { errorBody } from '../shared/errors';
import type { Environment } from '../shared/environment';
import { quotePosix } from '../shared/shell-words';
import { NEEDS_ANSWERS, SSH_FAILED, checkScriptOutput } from './failures';
import type { RemoteFolder } from './address';
import { endScript, prepareScript, type RemoteSession, type ScriptOutput } from './scripts';
import { Ssh } from './ssh';

export interface LinkSpec {
  place: RemoteFolder;
  session: RemoteSession;
  socketFolder: string;
  coordinationSocket: string;
  /** Whether to wait for a host that is out of reach from the start, as it is just after a reboot. */
  isPatient: boolean;
}

/** How the link talks to the operator while ssh does not have the terminal. */
export interface Console {
  say(message: string): void;
  /** Undoes the modes of a program that was cut off. */
  reset(): void;
  /** Shows the message until the time is up or the operator cuts it short. False means give up. */
  wait(message: string, ms: number): Promise<boolean>;
}

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 30_000;
/** sshd turns some away when many panes log in at once. */
const FIRST_RETRIES = 2;
/** A link that fails sooner than this does not start the delays afresh. */
const STEADY_MS = 10_000;

export const withoutTmux = ({ authority }: RemoteFolder): string =>
  `${authority} has no tmux, so its panes end if the link drops. Install tmux there to keep them.`;

/** Spread out, as the panes of one host lose their link together. */
export function retryDelayMs(failures: number, random = Math.random()): number {
  return Math.min(FIRST_DELAY_MS * 2 ** failures, LONGEST_DELAY_MS) * (1 - random / 4);
}

/** Resolves to the pane's exit code. */
export async function keepLinked(
  spec: LinkSpec,
  environment: Environment,
  console: Console,
): Promise<number> {
  const { place, session, socketFolder } = spec;
  const ssh = await Ssh.to(place, { socketFolder, environment });
  let hasConnected = false;
  for (let failures = 0; ; failures++) {
    let trouble = `Lost the link to ${place.authority}.`;
    try {
      const facts = await prepare(ssh, prepareScript(session, !hasConnected));
      if (!facts.tmux) console.say(withoutTmux(place));
      hasConnected = true;
      const since = performance.now();
      const code = await attach(ssh, facts, spec.coordinationSocket);
      if (code !== SSH_FAILED || facts.code === String(SSH_FAILED)) {
        // Only now is it certain that the program's last words have arrived. Closing the pane tidies up too.
        await ssh.run(endScript(session.key)).catch(() => undefined);
        return code;
      }
      console.reset();
      if (!facts.tmux) {
        console.say(`${trouble} With no tmux there, this pane's program has ended.`);
        return code;
      }
      if (performance.now() - since >= STEADY_MS) failures = 0;
    } catch (error) {
      const { code, message } = errorBody(error);
      const mayWait = hasConnected || spec.isPatient || failures < FIRST_RETRIES;
      if (code !== 'host-unreachable' || !mayWait) throw error;
      trouble = message;
    }
    if (!(await console.wait(trouble, retryDelayMs(failures)))) {
      console.say('Stopped trying. Restart this pane to return to whatever is still running on the host.');
      return SSH_FAILED;
    }
  }
}

async function prepare(ssh: Ssh, script: string): Promise<ScriptOutput> {
  const facts = await ssh.run(script).catch((error: unknown) => {
    if (!NEEDS_ANSWERS.includes(errorBody(error).code)) throw error;
    return ssh.run(script, { mayPrompt: true });
  });
  checkScriptOutput(ssh.place, facts);
  return facts;
}

function attach(ssh: Ssh, { dir }: ScriptOutput, here: string): Promise<number> {
  // A shared connection remembers its forwards, and would not listen on the same name again.
  const there = `${dir}/link-${randomBytes(4).toString('hex')}`;
  return ssh.attach(`exec sh ${quotePosix(`${dir}/attach`)} ${quotePosix(there)}`, { there, here });
}
