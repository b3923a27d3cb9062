import { once } from 'node:events';
import { hostname } from 'node:os';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Context } from '../../commands/define';
import { hasIdentity } from '../../coordination/identity/caller';
import { coreTools, toolCommands } from './catalog';
import { createMcpServer } from './server';

/** Calls that were piped in just before the input ended get this long to be answered. */
const LAST_CALLS_MS = 2000;

/** Serves one client on this process's standard streams, until that client goes away. */
export async function serveStdio({ paths, caller }: Context, tools: 'all' | 'core'): Promise<void> {
  const nameless = { MULLION_AGENT_ID: `${hostname()}-${process.pid}` };
  const env = hasIdentity(caller.env) ? caller.env : { ...caller.env, ...nameless };
  // Presets approve the core tools ahead.
  const who = { paths, caller: { ...caller, env, isPreapproved: tools === 'core' } };
  const server = createMcpServer(who, tools === 'core' ? coreTools() : toolCommands());
  const ended = once(process.stdin, 'end');
  await server.connect(new StdioServerTransport());
  await ended;
  setTimeout(() => void server.close(), LAST_CALLS_MS).unref();
}
