import { z } from 'zod';
import { find, paneOf } from '../../model/queries';
import type { State } from '../../model/state';
import { MullionError } from '../../shared/errors';
import type { Grantable } from '../../shared/grants';
import { grantable, type GivenGrant } from '../../permissions/grant-store';
import { appCommand } from '../app-context';
import { idOf } from '../common';
import { Duration } from '../coordination/formats';
import { requiredTask, taskArgument } from '../projects/shared';

const LONGEST_SECONDS = 366 * 86_400;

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
      const { store, grants, journal } = context;
      if (Boolean(pane) === Boolean(task)) throw new MullionError('usage', 'Give either --pane or --task.');
      if (seconds !== undefined && (seconds <= 0 || seconds > LONGEST_SECONDS)) {
        throw new MullionError('usage', '--for takes a time above zero and up to a year.');
      }
      const holder = (task ? requiredTask(context, task) : paneOf(store.state, pane ?? '')).id;
      const expiresAt = seconds === undefined ? null : Date.now() + seconds * 1000;
      const given = grants.add(
        { grant, holder, expiresAt },
        (other) => nameOf(store.state, other) !== undefined,
      );
      journal.note({ type: 'grant.added', ...given });
      return summarise(store.state, given);
    },
  }),

  appCommand({
    name: 'grant.list',
    summary: 'List the grants in force.',
    grant: 'read',
    input: z.strictObject({}),
    run: (_, { store: { state }, grants }) =>
      grants
        .list()
        .filter(({ holder }) => nameOf(state, holder) !== undefined)
        .map((given) => summarise(state, given)),
  }),

  appCommand({
    name: 'grant.revoke',
    summary: 'Take a grant back.',
    grant: 'operator',
    mcp: false,
    input: z.strictObject({ id: idOf('grant') }),
    positional: ['id'],
    run({ id }, { grants, journal }) {
      grants.revoke(id);
      journal.note({ type: 'grant.revoked', id });
      return {};
    },
  }),
] as const;
