// An app started from the desktop's menu has not read the shell's start-up files, where version managers put agents on the PATH.
import { spawn } from 'node:child_process';
import { delimiter } from 'node:path';
import { text } from 'node:stream/consumers';
import { MullionError } from '../shared/errors';
import { nodeInvocation } from '../shared/install';
import { operatorEnvironment } from './environment';
import type { Environment } from '../shared/environment';
import { loginShell } from './programs';

const TIMEOUT_MS = 5000;
/** Variables specific to that shell process, and those that shell-env sets to keep it quiet. */
const IGNORED = /^(_|SHLVL|(OLD)?PWD|PS\d|DISABLE_AUTO_UPDATE|ZSH_TMUX_AUTOSTART(ED)?)$/;

/** The app's environment, with what the login shell adds to it. */
export async function readLoginEnvironment(own: Environment, timeoutMs = TIMEOUT_MS): Promise<Environment> {
  if (process.platform === 'win32') return own;
  const [shell = ''] = loginShell(own);
  const { file, args, env } = nodeInvocation('login-shell');
  // shell-env has no timeout. Its own process group lets us kill everything that the shell started.
  const child = spawn(file, [...args, shell], {
    env: { ...own, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let failure = `${shell} failed when it was asked for its environment.`;
  const timer = setTimeout(() => {
    failure = `${shell} took over ${timeoutMs / 1000} s to start.`;
    if (child.pid) process.kill(-child.pid, 'SIGKILL');
  }, timeoutMs);
  child.on('error', () => child.stdout.destroy()).on('close', () => clearTimeout(timer));
  try {
    return merged(own, operatorEnvironment(JSON.parse(await text(child.stdout)) as Environment));
  } catch (cause) {
    throw new MullionError('login-shell', failure, { cause });
  }
}

function merged(own: Environment, login: Environment): Environment {
  const added = Object.entries(login).filter(([name]) => /^\w+$/.test(name) && !IGNORED.test(name));
  const [ownPath = [], loginPath = []] = [own, login].map(({ PATH }) => PATH?.split(delimiter) ?? []);
  // A folder that only the app has was put there on purpose, as by a virtual environment.
  const folders = [...ownPath.filter((folder) => !loginPath.includes(folder)), ...loginPath];
  return { ...Object.fromEntries(added), ...own, PATH: [...new Set(folders)].join(delimiter) };
}
