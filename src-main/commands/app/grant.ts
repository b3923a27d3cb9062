import { z } from 'zod';
import { find, paneOf } from '../../model/queries';
import type { State } from '../../model/state';
import { MullionError } from '../../shared/errors';
import type { Grantable } from '../../shared/grants';
import { grantable, type GivenGrant } from '../../permissions/grant-store';
import { appCommand, type AppContext } from '../app-context';
import { ChangeStream } from '../change-stream';
import { idOf } from '../common';
import { Duration } from '../coordination/formats';
import { internal } from '../define';
import { requiredTask, taskArgument } from '../projects/common';

const MAX_SECONDS = 366 * 86_400;
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface GrantSummary {
  id: string;
  grant: Grantable;
  /** The id of the pane or task that has it. */
  holder: string;
  name: string;
  /** An ISO time, or null when it lasts until it is revoked. */
  expiresAt: string | null;
}

function nameOf(state: State, holder: string): string | undefined {
  return (find(state.panes, holder) ?? find(state.tasks, holder))?.name;
}

function summarise(state: State, { id, grant, holder, expiresAt }: GivenGrant): GrantSummary {
  const name = nameOf(state, holder) ?? holder;
  return {
    id,
    grant,
    holder,
    name,
    expiresAt: expiresAt === null ? null : new Date(expiresAt).toISOString(),
  };
}

export function addGrant(
  { store, grants, approvals, journal }: AppContext,
  wanted: Omit<GivenGrant, 'id'>,
): GivenGrant {
  const given = grants.add(wanted, (holder) => nameOf(store.state, holder) !== undefined);
  journal.note({ type: 'grant.added', ...given });
  approvals.settle(given.holder, given.grant);
  return given;
}

function listGrants({ store: { state }, grants }: AppContext): GrantSummary[] {
  return grants
    .list()
    .filter(({ holder }) => nameOf(state, holder) !== undefined)
    .map((given) => summarise(state, given));
}

async function* watchGrants(context: AppContext): AsyncGenerator<GrantSummary[]> {
  const { store, grants, signal } = context;
  const changes = new ChangeStream();
  let expiry: NodeJS.Timeout | undefined;
  const read = (): GrantSummary[] => {
    const listed = listGrants(context);
    const times = listed.map(({ expiresAt }) => (expiresAt ? Date.parse(expiresAt) - Date.now() : Infinity));
    clearTimeout(expiry);
    expiry = setTimeout(changes.wake, Math.min(...times, MAX_TIMER_MS));
    return listed;
  };
  const holders = ({ panes, tasks }: State): number => Object.keys(panes).length + Object.keys(tasks).length;
  const unsubscribe = store.subscribe(
    ({ before, state }) => holders(before) !== holders(state) && changes.wake(),
  );
  grants.events.on('change', changes.wake);
  try {
    yield* changes.follow(read, signal);
  } finally {
    clearTimeout(expiry);
    unsubscribe();
    grants.events.off('change', changes.wake);
  }
}

export const grantCommands = [
  appCommand({
    name: 'grant.add',
    summary: "Let a pane, or all of a task's panes, act beyond their own task.",
    grant: 'operator',
    mcp: false,
    input: z.strictObject({
      grant: grantable.describe('What it may do.'),
      pane: idOf('pane').optional().describe('The pane that gets it.'),
      task: taskArgument.optional().describe('The task whose panes get it.'),
      for: Duration.optional().describe('How long it lasts, such as 10m. By default, until it is revoked.'),
    }),
    positional: ['grant'],
    run({ grant, pane, task, for: seconds }, context) {
      const { store } = context;
      if (Boolean(pane) === Boolean(task)) throw new MullionError('usage', 'Give either --pane or --task.');
      if (seconds !== undefined && (seconds <= 0 || seconds > MAX_SECONDS)) {
        throw new MullionError('usage', '--for takes a time above zero and up to a year.');
      }
      const holder = (task ? requiredTask(context, task) : paneOf(store.state, pane ?? '')).id;
      const expiresAt = seconds === undefined ? null : Date.now() + seconds * 1000;
      return summarise(store.state, addGrant(context, { grant, holder, expiresAt }));
    },
  }),

  appCommand({
    name: 'grant.list',
    summary: 'List the grants in force.',
    grant: 'read',
    input: z.strictObject({}),
    run: (_, context) => listGrants(context),
  }),

  appCommand({
    ...internal,
    name: 'grant.watch',
    summary: 'Stream the grants in force.',
    input: z.strictObject({}),
    run: (_, context) => watchGrants(context),
  }),

  appCommand({
    name: 'grant.revoke',
    summary: 'Take a grant back.',
    grant: 'operator',
    mcp: false,
    input: z.strictObject({ id: z.string().trim().min(1).describe("The grant's id.") }),
    positional: ['id'],
    run({ id }, { grants, journal }) {
      grants.revoke(id);
      journal.note({ type: 'grant.revoked', id });
      return {};
    },
  }),
] as const;
