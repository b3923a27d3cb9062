import { z } from 'zod';
import { windowKeyOf } from '../../coordination/identity/caller';
import {
  expireWindow,
  listWindows,
  lookupWindow,
  renameWindow,
  type WindowIdentity,
} from '../../coordination/identity/windows';
import { wireWindow } from '../../coordination/wire';
import { MullionError } from '../../shared/errors';
import { anywhereCommand, type Context } from '../define';
import { Scope, reading, writing, type StoreContext } from './store-context';

const Window = z.string().optional().describe("A window key, or its agent's name. The caller's by default.");

function findWindow(
  db: StoreContext,
  context: Context,
  keyOrName: string | undefined,
): WindowIdentity | undefined {
  const wanted = keyOrName ?? windowKeyOf(context.caller.env);
  if (wanted === undefined) {
    throw new MullionError('usage', 'This terminal has no window key. Name one, or set MULLION_WINDOW_ID.');
  }
  const { store, project } = db;
  const keyed = lookupWindow(store, project, wanted);
  if (keyed) return keyed;
  const agent = db.ownerId(wanted);
  return listWindows(store, project).find((window) => window.agentId === agent);
}

const whoami = anywhereCommand({
  name: 'identity.whoami',
  summary: 'Say which agent the caller is, registering it if it is new.',
  grant: 'coordinate',
  input: z.strictObject({ scope: Scope }),
  run: ({ scope }, context) =>
    reading(context, scope, ({ me, project }) => ({
      agent_id: me.id,
      name: me.name,
      display_name: me.name,
      window_uuid: windowKeyOf(context.caller.env) ?? null,
      project: project.name,
      root: project.root,
    })),
  print: ({ name, agent_id, project }) => `${name} (${agent_id}) in ${project}`,
});

const list = anywhereCommand({
  name: 'identity.list',
  summary: "List a project's window identities, the latest active first.",
  grant: 'read',
  mcp: false,
  input: z.strictObject({ scope: Scope }),
  run: ({ scope }, context) =>
    reading(context, scope, ({ store, project }) =>
      listWindows(store, project).map((window) => wireWindow(window, project.name)),
    ),
  print: (windows) =>
    windows
      .map((one) => `${one.display_name}  ${one.window_uuid}  last active ${one.last_active_at}`)
      .join('\n') || 'There are no identities.',
});

const lookup = anywhereCommand({
  name: 'identity.lookup',
  summary: 'Find the identity of one window.',
  grant: 'read',
  input: z.strictObject({ window: Window, scope: Scope }),
  positional: ['window'],
  run: (input, context) =>
    reading(context, input.scope, (db) => {
      const window = findWindow(db, context, input.window);
      return window ? wireWindow(window, db.project.name) : null;
    }),
  isNo: (window) => window === null,
});

const rename = anywhereCommand({
  name: 'identity.rename',
  summary: "Change a window's name. Its reservations, inbox and contacts stay.",
  grant: 'coordinate',
  mcp: false,
  input: z.strictObject({
    name: z.string().describe('The new name.'),
    window: Window,
    scope: Scope,
  }),
  positional: ['name'],
  run: (input, context) =>
    writing(context, input.scope, (db) => {
      // Registers the caller, since a rename may be its first command.
      if (input.window === undefined) db.agent(undefined);
      const key = findWindow(db, context, input.window)?.windowKey ?? input.window ?? '';
      return wireWindow(renameWindow(db.store, db.project, key, input.name), db.project.name);
    }),
  print: (window) => `${window.window_uuid} is now ${window.display_name}.`,
});

const expire = anywhereCommand({
  name: 'identity.expire',
  summary: 'Retire an identity, so that the next agent in that window starts afresh.',
  grant: 'coordinate',
  mcp: false,
  input: z.strictObject({ window: Window, scope: Scope }),
  positional: ['window'],
  run: (input, context) =>
    writing(context, input.scope, (db) => {
      const key = findWindow(db, context, input.window)?.windowKey;
      return {
        window_uuid: key ?? input.window,
        expired: key !== undefined && expireWindow(db.store, db.project.id, key),
      };
    }),
  isNo: ({ expired }) => !expired,
});

export const identityCommands = [whoami, list, lookup, rename, expire] as const;
