import { Hono } from 'hono';
import { agentWithToken, markSeen } from '../../coordination/identity/agents';
import { paneAgentId } from '../../coordination/identity/panes';
import { latestCursor } from '../../coordination/events';
import type { LiveRoute } from '../../coordination/mail/live';
import { PolicyDenied } from '../../coordination/mail/send';
import type { CoordinationStore } from '../../coordination/store';
import { MullionError, errorBody, messageOf } from '../../shared/errors';
import { workingFolderOf } from '../../shared/linux-processes';
import { peerPid } from '../../shared/peer-pid';
import { authenticate, refuseBrowsers } from './access';
import { Call, bodyOf, route, type Api, type ApiEnv } from './call';
import type { Keys } from './keys';
import { addAgentRoutes } from './agents';
import { addReadingRoutes } from './reading';
import { addReservationRoutes } from './reservations';
import { addSendingRoutes } from './sending';
import { addWindowRoutes } from './windows';
import { statusOf } from './status';
import { subscriptionOf } from './websocket';

export interface ApiOptions {
  store: CoordinationStore;
  keys: Keys;
  overTcp: boolean;
  /** Host names that this server answers for, besides those of loopback. */
  ownNames: readonly string[];
  type: LiveRoute['type'];
  /** The pane that a process on this machine belongs to. */
  paneOf?: (pid: number) => Promise<string | null>;
  /** Answers /mcp, and checks its own token. */
  mcp?: (request: Request) => Promise<Response>;
}

const RETRY_AFTER_SECONDS: Record<string, number> = { 'rate-limit': 60, busy: 1 };

export function createApi({ store, keys, overTcp, ownNames, type, paneOf, mcp }: ApiOptions): Api {
  const api = new Hono<ApiEnv>();
  api.onError(failure);
  api.notFound(() => Response.json({ error: 'There is no such route.' }, { status: 404 }));

  api.use((http, next) => {
    refuseBrowsers(http.env.incoming, ownNames);
    return next();
  });
  api.get('/health', () => health(store));
  if (mcp) {
    api.all('/mcp', async ({ req: { raw } }) => {
      const { url, method, headers } = raw;
      return mcp(new Request(url, { method, headers, body: (await bodyOf(raw)) || null }));
    });
  }

  api.use(async (http, next) => {
    http.set('store', store);
    const pid = overTcp ? undefined : await peerPid(http.env.incoming.socket);
    const changesReservations = http.req.method !== 'GET' && http.req.path.startsWith('/api/reservations');
    const pane = pid && changesReservations && (await paneOf?.(pid));
    http.set('cwd', workingFolderOf(pid));
    http.set('paneAgent', pane ? paneAgentId(pane) : undefined);
    http.set('access', authenticate(http.env.incoming, keys, overTcp));
    recognizeAgent(new Call(http, ''));
    return next();
  });
  addAgentRoutes(api);
  addWindowRoutes(api);
  addReservationRoutes(api);
  addSendingRoutes(api, type);
  addReadingRoutes(api);
  api.get('/ws/agents/:agent', route(subscriptionOf));
  api.get('/ws/events', route(subscriptionOf));
  refuseOtherMethods(api);
  return api;
}

/** intermute's clients send no heartbeats, so any request counts as one. */
function recognizeAgent(call: Call): void {
  const token = call.http.req.header('X-Agent-Token');
  const bearer = token ? agentWithToken(call.store, token) : undefined;
  if (bearer && bearer.id !== call.callerId) {
    throw new MullionError('forbidden', 'X-Agent-Token belongs to another agent than X-Agent-ID names.');
  }
  if (call.callerId) markSeen(call.store, call.callerId, call.projectIfAny(undefined));
}

function health(store: CoordinationStore): Response {
  try {
    latestCursor(store);
    return Response.json({ status: 'ok' });
  } catch (error) {
    return Response.json({ status: 'degraded', error: messageOf(error) }, { status: 503 });
  }
}

function refuseOtherMethods(api: Api): void {
  const routes = api.routes.filter(({ method }) => method !== 'ALL');
  for (const path of new Set(routes.map((one) => one.path))) {
    const Allow = routes.flatMap((one) => (one.path === path ? one.method : [])).join(', ');
    api.all(path, () => Response.json({ error: `Use ${Allow}.` }, { status: 405, headers: { Allow } }));
  }
}

/** The code goes in `kind`: intermute's clients lose the message of an error whose `code` is text. */
function failure(error: unknown): Response {
  const status = statusOf(error);
  if (error instanceof PolicyDenied)
    return Response.json({ error: 'policy_denied', denied: error.denied }, { status });
  const { code: kind, message } = errorBody(error);
  const seconds = RETRY_AFTER_SECONDS[kind];
  if (seconds === undefined) return Response.json({ error: message, kind }, { status });
  return Response.json(
    {
      error: kind === 'rate-limit' ? 'rate_limit' : message,
      message,
      kind,
      retry_after: seconds,
      retry_after_seconds: seconds,
    },
    { status, headers: { 'Retry-After': String(seconds) } },
  );
}
