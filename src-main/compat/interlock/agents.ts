import { z } from 'zod';
import { reading, writing } from '../../commands/coordination/store-context';
import { POLICIES, listAgents, updateAgent } from '../../coordination/identity/agents';
import { expireWindow, listWindows, renameWindow } from '../../coordination/identity/windows';
import { wireAgent, wireWindow } from '../../coordination/wire';
import { tool } from './tool';

const WindowKey = z.string().min(1).describe('From list_window_identities.');

const listAgentsTool = tool('list_agents', {
  summary: 'List the agents in this project, the latest seen first.',
  grant: 'read',
  input: { capability: z.string().optional().describe('Only those with one of these, separated by commas.') },
  run: ({ capability }, context) =>
    reading(context, undefined, ({ store, project }) =>
      listAgents(store, project, capability?.split(',')).map((agent) => wireAgent(agent, project.name)),
    ),
});

const setContactPolicy = tool('set_contact_policy', {
  summary: 'Choose who may send you mail.',
  input: {
    policy: z.enum(POLICIES).describe('auto: your contacts, and agents whose reservations overlap yours.'),
  },
  run: ({ policy }, context) =>
    writing(context, undefined, ({ store, me }) => ({
      policy: updateAgent(store, me, { policy }).policy,
      updated: true,
    })),
});

const getContactPolicy = tool('get_contact_policy', {
  summary: 'Say who may send you mail.',
  grant: 'read',
  input: {},
  run: (_, context) => reading(context, undefined, ({ me }) => ({ policy: me.policy })),
});

const listWindowIdentities = tool('list_window_identities', {
  summary: 'List the terminal windows in this project, and the agent that belongs to each.',
  grant: 'read',
  input: {},
  run: (_, context) =>
    reading(context, undefined, ({ store, project }) => {
      const windows = listWindows(store, project).map((window) => wireWindow(window, project.name));
      return { project: project.name, count: windows.length, windows };
    }),
});

const renameWindowTool = tool('rename_window', {
  summary: "Change the name of a window's agent. Its reservations and mail stay.",
  input: { window_uuid: WindowKey, display_name: z.string().describe('The new name.') },
  run: ({ window_uuid, display_name }, context) =>
    writing(context, undefined, ({ store, project }) => {
      const { agentId, displayName } = renameWindow(store, project, window_uuid, display_name);
      return { window_uuid, agent_id: agentId, display_name: displayName, updated: true };
    }),
});

const expireWindowTool = tool('expire_window', {
  summary: "Retire a window's identity, so that the next agent there starts afresh.",
  input: { window_uuid: WindowKey },
  run: ({ window_uuid }, context) =>
    writing(context, undefined, ({ store, project }) => {
      expireWindow(store, project.id, window_uuid);
      return { window_uuid, expired: true };
    }),
});

export const agentTools = [
  listAgentsTool,
  setContactPolicy,
  getContactPolicy,
  listWindowIdentities,
  renameWindowTool,
  expireWindowTool,
];
