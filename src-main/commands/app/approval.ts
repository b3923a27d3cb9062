// The operator's answers to refused commands.
import { z } from 'zod';
import { find } from '../../model/queries';
import type { ApprovalRequest } from '../../permissions/approvals';
import { MullionError } from '../../shared/errors';
import { appCommand, type AppContext } from '../app-context';
import { appAuthority, appeal } from '../appeal';
import { authorise } from '../authorise';
import { ChangeStream } from '../change-stream';
import { internal, parseInput } from '../define';
import { addGrant } from './grant';

export const approvalRequestCommand = appCommand({
  name: 'approval.request',
  summary: "Authorise a command that runs in its caller's process.",
  grant: 'coordinate',
  hidden: true,
  input: z.strictObject({
    command: z.string(),
    input: z.unknown().optional(),
    asOperator: z.boolean().describe("It would change what is another agent's, which no grant allows."),
  }),
  async run({ command: name, input, asOperator }, context) {
    const command = await context.commandNamed(name);
    const call = { command, input: parseInput(command, input) };
    if (asOperator) await appeal({ ...call, grant: 'operator', affects: [] }, context);
    else await authorise(call, context, appAuthority(context));
    return {};
  },
});

async function* watchRequests({ store, approvals, signal }: AppContext): AsyncGenerator<ApprovalRequest[]> {
  const changes = new ChangeStream();
  const open = (): ApprovalRequest[] =>
    approvals.pending().filter(({ pane }) => find(store.state.panes, pane));
  const unsubscribe = store.subscribe(({ before, state }) => {
    if (before.panes !== state.panes && approvals.pending().length > 0) changes.wake();
  });
  approvals.events.on('change', changes.wake);
  try {
    yield* changes.follow(open, signal);
  } finally {
    unsubscribe();
    approvals.events.off('change', changes.wake);
  }
}

export const approvalCommands = [
  approvalRequestCommand,

  appCommand({
    ...internal,
    name: 'approval.watch',
    summary: 'Stream the requests that wait for an answer.',
    input: z.strictObject({}),
    run: (_, context) => watchRequests(context),
  }),

  appCommand({
    ...internal,
    windowOnly: true,
    name: 'approval.answer',
    summary: 'Allow a request once, give its task the grant, or deny it.',
    input: z.strictObject({ id: z.string(), answer: z.enum(['once', 'task', 'deny']) }),
    run({ id, answer }, context) {
      const request = context.approvals.pending().find((each) => each.id === id);
      if (!request) throw new MullionError('not-found', 'That request has expired.');
      const { grant, task } = request;
      if (answer === 'task' && grant !== 'operator')
        addGrant(context, { grant, holder: task, expiresAt: null });
      else context.approvals.answer(id, answer !== 'deny');
      return {};
    },
  }),
] as const;
