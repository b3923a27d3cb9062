import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Context } from '../../commands/define';
import { MullionError } from '../../shared/errors';
import { replaceFile } from '../../shared/replace-file';
import { McpSessions } from '../mcp/http';
import { NO_KEYS, readKeys, type Keys } from '../../compat/intermute/keys';
import { startServer } from './server';

export interface ServeInput {
  port?: number;
  host?: string;
  allowHost?: string[];
  keys?: string;
}

export interface Serving {
  socket: string | null;
  url: string | null;
  /** The file that gives MCP clients their address and token. */
  discovery: string | null;
}

/** Yields where it listens, and ends when the process is told to stop. */
export async function* serveInForeground(input: ServeInput, context: Context): AsyncGenerator<Serving> {
  const { port, host = '127.0.0.1', allowHost: allowHosts } = input;
  if (port === undefined && input.host !== undefined) throw new MullionError('usage', '--host needs --port.');
  if (host.trim() === '') throw new MullionError('usage', '--host is empty.');

  const token = randomBytes(32).toString('base64url');
  const sessions = new McpSessions(token, context);
  const tcp =
    port === undefined
      ? undefined
      : { port, host, allowHosts, mcp: (request: Request) => sessions.answer(request) };
  const { socket, url, close } = await startServer(context.paths, { keys: keysFor(input, context), tcp });
  const discovery = url && join(context.paths.data, 'mcp.json');
  try {
    const stopped = new Promise((stop) => {
      process.once('SIGINT', stop).once('SIGTERM', stop);
      context.signal.addEventListener('abort', stop);
    });
    if (discovery) publish(discovery, { url: `${url}/mcp`, token, pid: process.pid });
    yield { socket, url, discovery };
    await stopped;
  } finally {
    if (discovery) withdraw(discovery, token);
    await sessions.close();
    close();
  }
}

function keysFor(input: ServeInput, { paths, caller }: Context): Keys {
  const named = input.keys ?? (caller.env.MULLION_KEYS_FILE || caller.env.INTERMUTE_KEYS_FILE || undefined);
  const usual = [join(paths.config, 'keys.yaml'), join(caller.cwd, 'intermute.keys.yaml')];
  const file = named === undefined ? usual.find(existsSync) : resolve(caller.cwd, named);
  return file === undefined ? NO_KEYS : readKeys(file);
}

function publish(file: string, content: object): void {
  replaceFile(file, `${JSON.stringify(content, null, 2)}\n`);
}

/** A server started later may have replaced the file with its own. */
function withdraw(file: string, token: string): void {
  if (existsSync(file) && readFileSync(file, 'utf8').includes(token)) rmSync(file, { force: true });
}
