import { z } from 'zod';
import { POLICIES, nameOf, updateAgent } from '../../coordination/identity/agents';
import { addContact, listContacts, removeContact } from '../../coordination/mail/contacts';
import { anywhereCommand } from '../define';
import { Scope, reading, writing } from './store-context';

const whose = {
  agent: z.string().optional().describe("Whose contacts. The caller's by default."),
  scope: Scope,
};
const Contact = z.strictObject({ contact: z.string().describe("Another agent's name or id."), ...whose });

const list = anywhereCommand({
  name: 'contacts.list',
  summary: "List an agent's contacts.",
  grant: 'read',
  input: z.strictObject(whose),
  run: ({ agent, scope }, context) =>
    reading(context, scope, (db) =>
      listContacts(db.store, db.agent(agent)).map((id) => ({
        agent_id: id,
        name: nameOf(db.store, db.project.id, id),
      })),
    ),
});

const add = anywhereCommand({
  name: 'contacts.add',
  summary: 'Let another agent write, also when the policy is contacts_only.',
  grant: 'coordinate',
  input: Contact,
  positional: ['contact'],
  run: ({ contact, agent, scope }, context) =>
    writing(context, scope, (db) => ({
      added: addContact(db.store, db.agent(agent), db.ownerId(contact)),
    })),
});

const remove = anywhereCommand({
  name: 'contacts.remove',
  summary: 'Remove a contact.',
  grant: 'coordinate',
  input: Contact,
  positional: ['contact'],
  run: ({ contact, agent, scope }, context) =>
    writing(context, scope, (db) => ({
      removed: removeContact(db.store, db.agent(agent), db.ownerId(contact)),
    })),
  isNo: ({ removed }) => !removed,
});

const policyCommand = anywhereCommand({
  name: 'contacts.policy',
  summary: 'Show or set who may write to an agent.',
  grant: 'coordinate',
  mcp: false,
  input: z.strictObject({
    policy: z.enum(POLICIES).optional().describe('Who may send it mail.'),
    live: z.enum(POLICIES).optional().describe('Whose mail may be typed into its pane.'),
    ...whose,
  }),
  positional: ['policy'],
  run: ({ policy, live, agent, scope }, context) =>
    reading(context, scope, (db) => {
      const before = db.agent(agent);
      const after = policy || live ? updateAgent(db.store, before, { policy, livePolicy: live }) : before;
      return { agent_id: after.id, policy: after.policy, live_contact_policy: after.livePolicy };
    }),
});

export const contactCommands = [list, add, remove, policyCommand] as const;
