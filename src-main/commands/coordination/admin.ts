import { z } from 'zod';
import { latestCursor, streamEvents } from '../../coordination/events';
import { filesIn } from '../../coordination/files';
import { watchOverview } from '../../coordination/overview';
import { releasePanes, syncPanes } from '../../coordination/identity/pane-registry';
import { changeSettings } from '../../coordination/stored-settings';
import { anywhereCommand } from '../define';
import { Duration } from './formats';
import { reading, withStore } from './store-context';

const eventsCommand = anywhereCommand({
  name: 'coordination.events',
  summary: 'Print what has happened to reservations, identities and mail.',
  grant: 'read',
  input: z.strictObject({
    since: z.int().min(0).optional().describe('Start after this cursor.'),
    follow: z.boolean().optional().meta({ argument: 'follow' }).describe('Keep printing new events.'),
    new: z.boolean().optional().describe('Leave out all that has happened so far.'),
  }),
  run: (input, context) =>
    withStore(context, (store) => {
      const since = input.since ?? (input.new ? latestCursor(store) : 0);
      return streamEvents(store, { since, follow: input.follow ?? false }, context.signal);
    }),
});

const configureCommand = anywhereCommand({
  name: 'coordination.configure',
  summary: 'Show or change the settings that every agent on this machine follows.',
  grant: 'configure',
  // Live delivery lets one pane type into another, and retention deletes everyone's mail.
  operatorOnly: {
    when: ({ liveDelivery, mailRetention }) => Boolean(liveDelivery) || Boolean(mailRetention),
  },
  mcp: false,
  input: z.strictObject({
    identityTtl: Duration.pipe(z.number().min(1))
      .optional()
      .describe('How long an unused identity lasts, such as 30d.'),
    liveDelivery: z.boolean().optional().describe("Let mail be typed into its recipient's pane."),
    mailRetention: Duration.optional().describe(
      'Delete mail that has been read once it is this old, such as 90d. 0 keeps it.',
    ),
  }),
  run: ({ identityTtl, liveDelivery, mailRetention }, context) =>
    withStore(context, (store) => {
      const settings = changeSettings(store, {
        identityTtlSeconds: identityTtl,
        liveDelivery,
        mailRetentionSeconds: mailRetention,
      });
      return {
        identity_ttl_seconds: settings.identityTtlSeconds,
        live_delivery: settings.liveDelivery,
        mail_retention_seconds: settings.mailRetentionSeconds,
      };
    }),
});

const watchCommand = anywhereCommand({
  name: 'coordination.watch',
  summary: 'Stream an overview of every project, once for each change.',
  grant: 'read',
  hidden: true,
  input: z.strictObject({}),
  run: (_, context) => withStore(context, (store) => watchOverview(store, context.signal)),
});

const filesCommand = anywhereCommand({
  name: 'coordination.files',
  summary: "List some of a project's folders, with the reservations that cover each file.",
  grant: 'read',
  hidden: true,
  input: z.strictObject({ scope: z.string(), folders: z.array(z.string()) }),
  async run({ scope, folders }, context) {
    const { store, project } = await reading(context, scope, (db) => db);
    return filesIn(store, project, folders, context.signal);
  },
});

const syncPanesCommand = anywhereCommand({
  name: 'identity.sync-panes',
  summary: 'Register the open panes, and release all others.',
  grant: 'operator',
  hidden: true,
  input: z.strictObject({
    panes: z.array(
      z.strictObject({
        pane: z.string(),
        name: z.string(),
        projectRoot: z.string(),
        folder: z.string().optional(),
      }),
    ),
    asOf: z.number(),
  }),
  run: ({ panes, asOf }, context) =>
    withStore(context, (store) =>
      syncPanes(store, panes, asOf).map(({ windowKey, agentId, displayName }) => ({
        pane: windowKey,
        agent: agentId,
        name: displayName,
      })),
    ),
});

export const releasePanesCommand = anywhereCommand({
  name: 'coordination.release-panes',
  summary: 'Release all that closed panes held, and retire their identities.',
  grant: 'operator',
  hidden: true,
  input: z.strictObject({ panes: z.array(z.string()) }),
  run: ({ panes }, context) => withStore(context, (store) => ({ released: releasePanes(store, panes) })),
});

export const adminCommands = [
  eventsCommand,
  configureCommand,
  watchCommand,
  filesCommand,
  syncPanesCommand,
  releasePanesCommand,
] as const;
