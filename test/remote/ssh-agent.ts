import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { endChild } from '../../e2e/support/processes';
import { until } from '../../e2e/support/wait';
import { answers } from '../../src-main/shared/sockets';

/** A real agent that holds one key, whose comment is `name`. */
export async function startAgent(folder: string, name: string) {
  const [socket, key] = [join(folder, `${name}.sock`), join(folder, `${name}.key`)];
  const child = spawn('ssh-agent', ['-D', '-a', socket], { stdio: 'ignore' });
  await until('the agent to listen', () => answers(socket));
  const env = { SSH_AUTH_SOCK: socket };
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', name, '-f', key]);
  execFileSync('ssh-add', ['-q', key], { env: { PATH: process.env.PATH, ...env } });
  return { env, stop: () => endChild(child) };
}
