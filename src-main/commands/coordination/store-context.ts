import { z } from 'zod';
import type { Actor } from '../../coordination/actor';
import { OPERATOR, requireAgent, resolveAgentId, type Agent } from '../../coordination/identity/agents';
import { identifyCaller, scopeOf } from '../../coordination/identity/caller';
import { sendMail, type Outgoing, type Receipt } from '../../coordination/mail/deliver';
import type { LiveRoute } from '../../coordination/mail/live';
import { ensureProject, findProject, type Project } from '../../coordination/scopes';
import { retryWhileBusy, sharedStore, type CoordinationStore } from '../../coordination/store';
import type { Context } from '../define';

export const Scope = z.string().optional().describe("The project, by name or path. The caller's by default.");

/** One command's view of the store. Asking for `me` registers the caller if it is new. */
export class StoreContext {
  #me: Agent | undefined;
  project: Project;

  constructor(
    readonly store: CoordinationStore,
    private readonly context: Context,
    private readonly scope: string,
    findOrEnsure: typeof findProject,
  ) {
    this.project = findOrEnsure(store, scope);
  }

  get me(): Agent {
    if (this.#me) return this.#me;
    this.project = ensureProject(this.store, this.scope);
    return (this.#me = identifyCaller(this.store, this.project, this.context.caller.env));
  }

  /** The command line outside a pane is the operator's. An MCP client is always an agent. */
  get actor(): Actor {
    const { pane, caller } = this.context;
    if (pane === null && !caller.isMcp) return { role: 'operator', id: OPERATOR };
    return { role: pane === null ? 'agent' : 'pane', id: this.me.id };
  }

  /** The id of the owner so named, who need not be registered; the caller's if none is named. */
  ownerId(nameOrId: string | undefined): string {
    return nameOrId === undefined ? this.me.id : resolveAgentId(this.store, this.project, nameOrId);
  }

  agent(nameOrId: string | undefined): Agent {
    return nameOrId === undefined ? this.me : requireAgent(this.store, this.project, nameOrId);
  }
}

export async function withStore<T>({ paths }: Context, work: (store: CoordinationStore) => T): Promise<T> {
  const store = await sharedStore(paths);
  return retryWhileBusy(() => work(store));
}

/** Answers even while another process holds the write lock. */
export function reading<T>(
  context: Context,
  scope: string | undefined,
  work: (db: StoreContext) => T,
): Promise<T> {
  return withStore(context, (store) =>
    work(new StoreContext(store, context, scopeOf(context.caller, scope), findProject)),
  );
}

/** One transaction, so a command that fails leaves nothing behind, not even its caller's registration. */
export function writing<T>(
  context: Context,
  scope: string | undefined,
  work: (db: StoreContext) => T,
): Promise<T> {
  const meant = scopeOf(context.caller, scope);
  return withStore(context, (store) =>
    store.write(() => work(new StoreContext(store, context, meant, ensureProject))),
  );
}

/** Sends the mail that `compose` writes. */
export async function sending(
  context: Context,
  scope: string | undefined,
  compose: (db: StoreContext) => Pick<Outgoing, 'draft' | 'live'>,
  route?: LiveRoute,
): Promise<Receipt> {
  const store = await sharedStore(context.paths);
  const meant = scopeOf(context.caller, scope);
  return sendMail(
    store,
    () => {
      const db = new StoreContext(store, context, meant, ensureProject);
      return { ...compose(db), actor: db.actor, project: db.project };
    },
    route,
  );
}
