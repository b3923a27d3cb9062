// A start from the desktop's menu reads no shell's start-up files, where version managers put agents on the PATH.
import { spawn } from 'node:child_process';
import { delimiter } from 'node:path';
import { text } from 'node:stream/consumers';
import { MullionError } from '../shared/errors';
import { nodeInvocation } from '../shared/install';
import { operatorEnvironment } from './environment';
import type { Environment } from '../shared/environment';
import { loginShell } from './programs';

const TIME_LIMIT_MS = 5000;
/** What describes that one shell, and what shell-env sets to keep it quiet. */
const INCIDENTAL = /^(_|SHLVL|(OLD)?PWD|PS\d|DISABLE_AUTO_UPDATE|ZSH_TMUX_AUTOSTART(ED)?)$/;

/** The app's environment, with what the login shell adds to it. */
export async function readLoginEnvironment(
  own: Environment,
  timeLimitMs = TIME_LIMIT_MS,
): Promise<Environment> {
  if (process.platform === 'win32') return own;
  const [shell = ''] = loginShell(own);
  const { file, args, env } = nodeInvocation('login-shell');
  // The library has no time limit. In a session of its own, it can be ended with all that the shell has started.
  const child = spawn(file, [...args, shell], {
    env: { ...own, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let failure = `${shell} failed when it was asked for its environment.`;
  const timer = setTimeout(() => {
    failure = `${shell} took over ${timeLimitMs / 1000} s to start.`;
    if (child.pid) process.kill(-child.pid, 'SIGKILL');
  }, timeLimitMs);
  child.on('error', () => child.stdout.destroy()).on('close', () => clearTimeout(timer));
  try {
    return merged(own, operatorEnvironment(JSON.parse(await text(child.stdout)) as Environment));
  } catch (cause) {
    throw new MullionError('login-shell', failure, { cause });
  }
}

function merged(own: Environment, login: Environment): Environment {
  const added = Object.entries(login).filter(([name]) => /^\w+$/.test(name) && !INCIDENTAL.test(name));
  const [ownPath = [], loginPath = []] = [own, login].map(({ PATH }) => PATH?.split(delimiter) ?? []);
  // A folder that only the app has was put there on purpose, as by a virtual environment.
  const folders = [...ownPath.filter((folder) => !loginPath.includes(folder)), ...loginPath];
  return { ...Object.fromEntries(added), ...own, PATH: [...new Set(folders)].join(delimiter) };
}
