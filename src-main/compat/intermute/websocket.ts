import { STATUS_CODES, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import { latestCursor, streamEvents, type CoordinationEvent } from '../../coordination/events';
import { LIMITS } from '../../coordination/limits';
import { exactScope, findProject } from '../../coordination/scopes';
import type { CoordinationStore } from '../../coordination/store';
import { MullionError, errorBody } from '../../shared/errors';
import { Text, type Api, type Call } from './call';

/** Without an agent it gets everyone's events, and without a project every project's. */
interface Subscription {
  agent?: string;
  /** As the client spelled it. */
  scope?: string;
  exactScope?: string;
}

const MAX_SUBSCRIBERS = 1024;
const MAX_UNSENT_BYTES = 4 * 1024 * 1024;
const GOING_AWAY = 1001;

/** The route that an upgrade is first put through, so that it meets the same checks as any other request. */
export function subscriptionOf(call: Call): Subscription | Response {
  const agent = call.param('agent') || undefined;
  if (agent && call.callerId && agent !== call.callerId) {
    throw new MullionError('forbidden', 'X-Agent-ID names another agent.');
  }
  const named = call.query({ project: Text }).project;
  const project = call.projectIfAny(named, agent);
  if (!call.http.req.header('Upgrade'))
    return Response.json({ error: 'This is a WebSocket.' }, { status: 426 });
  return {
    agent: agent && call.agentId(project, agent),
    scope: call.access.onlyProject ?? named,
    exactScope: project && exactScope(project),
  };
}

/** Follows the store's events only while someone is listening, and tells each subscriber its own. */
export class Subscribers {
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: LIMITS.bodyBytes });
  readonly #all = new Map<WebSocket, Subscription>();
  #following: AbortController | undefined;

  constructor(private readonly store: CoordinationStore) {}

  async upgrade(api: Api, incoming: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [
      name,
      String(value),
    ]);
    const answer = incoming.url?.startsWith('/ws/')
      ? await api.request(incoming.url, { headers }, { incoming })
      : Response.json({ error: 'Only routes under /ws/ can be upgraded.' }, { status: 400 });
    if (!answer.ok) return refuse(socket, answer.status, await answer.text());
    if (this.#all.size >= MAX_SUBSCRIBERS) {
      return refuse(socket, 429, JSON.stringify({ error: `At most ${MAX_SUBSCRIBERS} may subscribe.` }));
    }
    const subscription = (await answer.json()) as Subscription;
    this.#server.handleUpgrade(incoming, socket, head, (client) => this.#add(client, subscription));
  }

  close(): void {
    this.#following?.abort();
    for (const client of this.#all.keys()) client.terminate();
  }

  #add(client: WebSocket, subscription: Subscription): void {
    this.#all.set(client, subscription);
    client.on('error', () => client.terminate());
    client.on('close', () => {
      this.#all.delete(client);
      if (this.#all.size > 0) return;
      this.#following?.abort();
      this.#following = undefined;
    });
    if (this.#following) return;
    this.#following = new AbortController();
    this.#follow(this.#following.signal).catch(() => {
      // Clients reconnect; left connected, they would wait for events that never come.
      this.#following = undefined;
      for (const each of this.#all.keys()) each.close(GOING_AWAY, 'The store cannot be read.');
    });
  }

  async #follow(signal: AbortSignal): Promise<void> {
    for await (const event of streamEvents(
      this.store,
      { since: latestCursor(this.store), follow: true },
      signal,
    )) {
      for (const [client, subscription] of this.#all) {
        const { agent, scope } = subscription;
        const frames = framesFor(event, agent);
        if (frames.length === 0 || !isInScope(this.store, subscription, event)) continue;
        if (client.bufferedAmount > MAX_UNSENT_BYTES) client.terminate();
        for (const frame of frames)
          client.send(JSON.stringify({ ...frame, project: scope ?? event.scope, created_at: event.at }));
      }
    }
  }
}

function isInScope(
  store: CoordinationStore,
  { agent, exactScope }: Subscription,
  event: CoordinationEvent,
): boolean {
  try {
    return exactScope === undefined || findProject(store, exactScope, agent).name === event.scope;
  } catch (error) {
    // A name may become ambiguous after its client has subscribed.
    if (errorBody(error).code === 'ambiguous-project') return false;
    throw error;
  }
}

function framesFor(event: CoordinationEvent, subscriber: string | undefined): object[] {
  const { type, message_id, cursor } = event;
  switch (type) {
    case 'message.created':
      return (event.to as string[])
        .filter((agent) => agent === (subscriber ?? agent))
        .map((agent) => ({ type, message_id, cursor, agent, entity_id: message_id }));
    case 'message.ack':
    case 'message.read':
      return [{ type, message_id, entity_id: message_id }];
    case 'coordination.expired': {
      const { lock_id, owner, pattern } = event;
      return [
        {
          type: 'reservation.expired',
          reservation_id: lock_id,
          agent_id: owner,
          path_pattern: pattern,
          entity_id: lock_id,
        },
      ];
    }
    default:
      return [];
  }
}

function refuse(socket: Duplex, status: number, body: string): void {
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
}
