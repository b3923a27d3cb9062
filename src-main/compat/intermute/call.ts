import type { HttpBindings } from '@hono/node-server';
import type { Context, Handler, Hono } from 'hono';
import { z } from 'zod';
import type { Actor } from '../../coordination/actor';
import { findAgent, markSeen, resolveAgentId, type Agent } from '../../coordination/identity/agents';
import { scopeInFolder } from '../../coordination/identity/caller';
import { LIMITS } from '../../coordination/limits';
import { ensureProject, findProject, projectsOfAgent, type Project } from '../../coordination/scopes';
import { retryWhileBusy, type CoordinationStore } from '../../coordination/store';
import { MullionError, messageOf } from '../../shared/errors';
import type { Access } from './access';

export interface ApiEnv {
  Bindings: HttpBindings;
  Variables: { store: CoordinationStore; access: Access; cwd?: string; paneAgent?: string };
}
export type Api = Hono<ApiEnv>;

/** Go clients send null for what they leave out. */
export const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  z.preprocess((value) => value ?? undefined, schema.optional());
export const Text = optional(z.string());
export const Filled = z.string().min(1, 'is required');
/** A number in a query. */
export const Count = z
  .string()
  .regex(/^\d{1,15}$/, 'must be a whole number, 0 or more')
  .transform(Number)
  .optional();

/** One request, with the projects and agents that it is allowed to name. */
export class Call {
  readonly store: CoordinationStore;
  readonly access: Access;

  constructor(
    readonly http: Context<ApiEnv>,
    private readonly text: string,
  ) {
    this.store = http.var.store;
    this.access = http.var.access;
  }

  /** The agent that the request says it comes from. */
  get callerId(): string | undefined {
    return this.http.req.header('X-Agent-ID') || undefined;
  }

  param(name: string): string {
    return this.http.req.param(name) ?? '';
  }

  query<Shape extends z.ZodRawShape>(shape: Shape): z.output<z.ZodObject<Shape>> {
    const given = Object.entries(this.http.req.query()).filter(([, value]) => value !== '');
    return checked(z.object(shape), Object.fromEntries(given));
  }

  body<Shape extends z.ZodRawShape>(shape: Shape): z.output<z.ZodObject<Shape>> {
    let json: unknown;
    try {
      json = JSON.parse(this.text.trim() || '{}');
    } catch (cause) {
      throw new MullionError('usage', `The body is not JSON: ${messageOf(cause)}`, { cause });
    }
    return checked(z.object(shape), json);
  }

  /** The project named, or else the key's, or none. `agent` tells apart projects whose folders have one name. */
  projectIfAny(named: string | undefined, agent = this.callerId): Project | undefined {
    const { onlyProject } = this.access;
    if (onlyProject === undefined)
      return named ? findProject(this.store, this.scopeOf(named), agent) : undefined;
    if (named) this.checkAccessTo(named);
    return findProject(this.store, onlyProject);
  }

  /** interlock's hooks send only the name of their folder. Their working directory says which folder that is. */
  private scopeOf(named: string): string {
    const { cwd } = this.http.var;
    return cwd === undefined ? named : scopeInFolder(cwd, named);
  }

  checkAccessTo(scope: string): void {
    const { onlyProject } = this.access;
    if (onlyProject === undefined) return;
    if (findProject(this.store, scope).name === findProject(this.store, onlyProject).name) return;
    throw new MullionError('forbidden', 'This key belongs to another project.');
  }

  project(named: string | undefined, agent = this.callerId): Project {
    const project = this.projectIfAny(named, agent);
    if (!project) throw new MullionError('usage', 'project: is required');
    return project;
  }

  /** Runs `work` in one transaction, in a project that is created only if `work` succeeds. */
  writeIn<T>(named: string | undefined, agent: string | undefined, work: (project: Project) => T): T {
    return this.store.write(() => {
      this.project(named, agent);
      const { onlyProject } = this.access;
      const project =
        onlyProject === undefined
          ? ensureProject(this.store, this.scopeOf(named ?? ''), agent)
          : ensureProject(this.store, onlyProject);
      return work(project);
    });
  }

  /** The id of the agent that this request acts as, which is marked as active. */
  agentId(project: Project | undefined, nameOrId: string): string {
    const id = project ? resolveAgentId(this.store, project, nameOrId) : nameOrId;
    markSeen(this.store, id, project);
    return id;
  }

  /** interlock's hooks release with no X-Agent-ID. Such a request is its pane's, or from this machine the operator's. */
  actorFor(project: Project, owner: string): Actor {
    const { callerId } = this;
    if (callerId === undefined) {
      if (this.http.var.paneAgent) return { role: 'pane', id: this.http.var.paneAgent };
      if (this.access.local) return { role: 'operator', id: 'unnamed local caller' };
      throw new MullionError('forbidden', 'Name the caller in X-Agent-ID.');
    }
    // The owner may have registered since, and its name would then resolve to a new id.
    return { role: 'agent', id: callerId === owner ? owner : this.agentId(project, callerId) };
  }

  /** Routes under /api/agents/{id} name no project; unless the query does, it is the one the agent was last in. */
  agentInPath(): { agent: Agent; project: Project } {
    const id = this.param('id');
    const named = this.projectIfAny(this.query({ project: Text }).project, id);
    for (const project of named ? [named] : projectsOfAgent(this.store, id)) {
      const agent = findAgent(this.store, project.id, id);
      if (agent) return { agent, project };
    }
    throw new MullionError('not-found', `There is no agent "${id}".`);
  }
}

/** `work` runs again while the database is busy. It returns JSON, nothing, or a response of its own. */
export function route(work: (call: Call) => unknown): Handler<ApiEnv> {
  return async (http) => {
    const call = new Call(http, await bodyOf(http.req.raw));
    const answer: unknown = await retryWhileBusy(() => work(call));
    if (answer instanceof Response) return answer;
    return answer === undefined ? http.body(null) : Response.json(answer);
  };
}

export async function bodyOf({ body }: Request): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would close the connection before the client has read why.
  for await (const chunk of (body as ReadableStream<Uint8Array> | null)?.values({ preventCancel: true }) ??
    []) {
    size += chunk.length;
    if (size > LIMITS.bodyBytes)
      throw new MullionError('too-large', `A body may be at most ${LIMITS.bodyBytes} bytes.`);
    chunks.push(chunk);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch (cause) {
    throw new MullionError('usage', 'The body is not valid UTF-8.', { cause });
  }
}

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value, {
    error: ({ input }) => (input === undefined ? 'is required' : undefined),
  });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
  throw new MullionError('usage', problems.join('; '));
}
