import { z } from 'zod';
import {
  awaitAnswer,
  deferRelease,
  forceRelease,
  grantRelease,
  requestRelease,
} from '../../coordination/mail/negotiation';
import { anywhereCommand } from '../define';
import { writing } from './store-context';

// The inputs are spelled as interlock's tools spell them.

const MAX_WAIT_SECONDS = 3600;
const ThreadId = z.string().describe("The request's thread.");

const negotiate = anywhereCommand({
  name: 'coordination.negotiate',
  summary: 'Ask another agent to release its reservation on a file.',
  grant: 'coordinate',
  mcp: 'negotiate_release',
  input: z.strictObject({
    agent_name: z.string().describe("The holder's name or id."),
    file: z.string().describe('The path or pattern that you need.'),
    reason: z.string().describe('Why you need it.'),
    urgency: z
      .enum(['normal', 'urgent'])
      .default('normal')
      .describe('You may force it after 10 minutes, or 5 if urgent.'),
    wait_seconds: z
      .number()
      .min(0)
      .max(MAX_WAIT_SECONDS)
      .optional()
      .describe('How long to wait for an answer.'),
  }),
  positional: ['agent_name', 'file'],
  async run({ agent_name: holder, wait_seconds, ...request }, context) {
    const [party, sent] = await writing(
      context,
      undefined,
      (db) => [db, requestRelease(db, { ...request, holder })] as const,
    );
    const answer = wait_seconds
      ? await awaitAnswer(party, sent.thread_id, wait_seconds, context.signal)
      : ({ status: 'pending' } as const);
    return { ...answer, ...sent, urgency: request.urgency };
  },
  isNo: ({ status }) => status === 'deferred' || status === 'timeout',
});

const respond = anywhereCommand({
  name: 'coordination.respond',
  summary: 'Answer a release request: release the file now, or say when you will.',
  grant: 'coordinate',
  mcp: 'respond_to_release',
  input: z.strictObject({
    thread_id: ThreadId,
    action: z.enum(['release', 'defer']).describe('Your answer.'),
    requester: z.string().optional().describe('Who asked. The answer goes to whoever opened the thread.'),
    file: z.string().optional().describe('What to release. What was asked for by default.'),
    eta_minutes: z.number().min(0).max(60).default(0).describe('When deferring: how much longer you need.'),
    reason: z.string().default('').describe('Why.'),
  }),
  positional: ['thread_id', 'action'],
  run: ({ thread_id, action, file, eta_minutes, reason }, context) =>
    writing(context, undefined, (db) => {
      const answer = { threadId: thread_id, file, etaMinutes: eta_minutes, reason };
      if (action === 'release') return { action, thread_id, file, released: grantRelease(db, answer) };
      deferRelease(db, answer);
      return { action, thread_id, file, eta_minutes, reason };
    }),
});

const force = anywhereCommand({
  name: 'coordination.force-release',
  summary:
    'Take away a reservation that you asked for, once the request is overdue or its holder has gone silent.',
  grant: 'coordinate',
  mcp: 'force_release_negotiation',
  input: z.strictObject({
    thread_id: ThreadId,
    file: z.string().optional().describe('The file that you asked for. Nothing else is ever released.'),
    reason: z.string().describe('Why it cannot wait.'),
  }),
  positional: ['thread_id'],
  run: ({ thread_id, file, reason }, context) =>
    writing(context, undefined, (db) => {
      const { holder, released } = forceRelease(db, thread_id, reason);
      return {
        status: released > 0 ? 'force_released' : 'already_released',
        thread_id,
        file,
        holder,
        released,
        reason,
      };
    }),
});

export const negotiationCommands = [negotiate, respond, force] as const;
