import { randomUUID } from 'node:crypto';
import { WebStandardStreamableHTTPServerTransport as Transport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import type { Caller, ClientContext } from '../../commands/define';
import { hasIdentity, scopeOf } from '../../coordination/identity/caller';
import { MullionError } from '../../shared/errors';
import { bearerOf, sameSecret } from '../../compat/intermute/keys';
import { createMcpServer } from './server';

/** Clients rarely close their sessions, so past this many the session unused for longest is closed. */
const MAX_SESSIONS = 256;

/** The header of a session's first request that stands for each variable. */
const HEADERS = {
  MULLION_WINDOW_ID: 'X-Window-ID',
  MULLION_AGENT_ID: 'X-Agent-ID',
  MULLION_AGENT_NAME: 'X-Agent-Name',
  MULLION_SCOPE: 'X-Project',
  MULLION_TOKEN: 'X-Mullion-Token',
};

/** MCP over Streamable HTTP. Each session is one agent. */
export class McpSessions {
  readonly #sessions = new Map<string, Transport>();

  constructor(
    private readonly token: string,
    private readonly context: Omit<ClientContext, 'signal'>,
  ) {}

  async answer(request: Request): Promise<Response> {
    if (!sameSecret(bearerOf(request.headers.get('Authorization') ?? undefined), this.token)) {
      throw new MullionError('unauthorized', 'unauthorized');
    }
    const id = request.headers.get('Mcp-Session-Id');
    if (id === null) return (await this.#open(request.headers)).handleRequest(request);
    const transport = this.#sessions.get(id);
    if (!transport) throw new MullionError('not-found', 'That session has ended. Initialize a new one.');
    this.#remember(id, transport);
    return transport.handleRequest(request);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map((transport) => transport.close()));
  }

  async #open(headers: Headers): Promise<Transport> {
    const id = randomUUID();
    const transport: Transport = new Transport({
      sessionIdGenerator: () => id,
      onsessioninitialized: () => this.#remember(id, transport),
    });
    const server = createMcpServer({ paths: this.context.paths, caller: this.#callerFrom(headers, id) });
    server.onclose = () => this.#sessions.delete(id);
    await server.connect(transport);
    return transport;
  }

  /** It gets this server's project by default, but never its identity. A server in a pane has only that pane's grants. */
  #callerFrom(headers: Headers, session: string): Caller {
    const { caller } = this.context;
    const env: Caller['env'] = Object.fromEntries(
      Object.entries(HEADERS).map(([variable, header]) => [variable, headers.get(header) || undefined]),
    );
    env.MULLION_SCOPE ??= scopeOf(caller);
    env.MULLION_TOKEN = caller.env.MULLION_TOKEN || env.MULLION_TOKEN;
    if (!hasIdentity(env)) env.MULLION_AGENT_ID = `mcp-${session.slice(0, 8)}`;
    return { cwd: caller.cwd, env };
  }

  #remember(id: string, transport: Transport): void {
    this.#sessions.delete(id);
    this.#sessions.set(id, transport);
    const [oldest] = this.#sessions.values();
    if (this.#sessions.size > MAX_SESSIONS) void oldest?.close();
  }
}
