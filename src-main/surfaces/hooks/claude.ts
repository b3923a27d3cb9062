import { appendFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { ACTIVE_MS, listAgents, updateAgent, type Agent } from '../../coordination/identity/agents';
import { hasIdentity, identifyCaller, scopeOf, type Caller } from '../../coordination/identity/caller';
import { gateEdit } from '../../coordination/gates';
import { describeConflict } from '../../coordination/holds/conflicts';
import { listLocks } from '../../coordination/holds/locks';
import { inboxCounts } from '../../coordination/mail/messages';
import { ensureProject, type Project } from '../../coordination/scopes';
import type { Store } from '../../coordination/store';
import { counted } from '../../shared/counted';
import { MullionError, messageOf } from '../../shared/errors';
import { ask, type HookResult, type HookRun } from './run';

/** What Claude Code sends a hook, as far as it is used here. */
interface Event {
  session_id?: unknown;
  cwd?: unknown;
  tool_input?: { file_path?: unknown; notebook_path?: unknown } | null;
}

/** A reply never says `allow`, as that would skip the user's own permission prompt. */
type Reply = { additionalContext: string } | { permissionDecision: 'deny'; permissionDecisionReason: string };

const MAX_LISTED = 20;

const HANDLERS = {
  SessionStart: startSession,
  UserPromptSubmit: async (caller) => mailNotice((await turnTo('thinking', caller)).unread),
  PreToolUse: beforeEdit,
  Stop: (caller) => turnTo('at-prompt', caller).then(() => undefined),
} satisfies Record<string, (caller: Caller, event: Event) => Promise<Reply | undefined>>;

export function isClaudeEvent(name: string): name is keyof typeof HANDLERS {
  return Object.hasOwn(HANDLERS, name);
}

export async function runClaudeHook(
  hookEventName: keyof typeof HANDLERS,
  readInput: () => Promise<string>,
  { caller, strict }: HookRun,
): Promise<HookResult> {
  const say = (reply?: Reply, systemMessage?: string): HookResult => ({
    code: 0,
    stdout:
      (reply ?? systemMessage) &&
      JSON.stringify({ systemMessage, hookSpecificOutput: reply && { hookEventName, ...reply } }),
  });
  try {
    const event = parseEvent(await readInput());
    return say(await HANDLERS[hookEventName](callerOf(event, caller), event));
  } catch (error) {
    const problem = `Mullion cannot check reservations: ${messageOf(error)}`;
    if (hookEventName !== 'PreToolUse') return say(undefined, problem);
    if (strict) return say(deny(`${problem} Its hooks are strict, so the edit is refused.`), problem);
    return say(undefined, `${problem} The edit goes ahead without a hold.`);
  }
}

function parseEvent(text: string): Event {
  try {
    return (JSON.parse(text.trim()) as Event | null) ?? {};
  } catch (cause) {
    throw new MullionError('usage', "The hook's input is not JSON.", { cause });
  }
}

function callerOf({ cwd, session_id }: Event, own: Caller): Caller {
  const known = hasIdentity(own.env) || typeof session_id !== 'string';
  return {
    cwd: typeof cwd === 'string' ? cwd : own.cwd,
    env: known ? own.env : { ...own.env, CLAUDE_SESSION_ID: session_id },
  };
}

async function beforeEdit(caller: Caller, { tool_input }: Event): Promise<Reply | undefined> {
  const file = tool_input?.file_path ?? tool_input?.notebook_path;
  if (typeof file !== 'string' || file === '') throw new MullionError('usage', 'The edit names no file.');
  const { conflict, unread } = await ask((store) => gateEdit(store, caller, resolve(caller.cwd, file)));
  if (!conflict) return mailNotice(unread);
  return deny(
    `Mullion: ${describeConflict(conflict)} Do not change it by other means. Work on something else, or ask ` +
      `${conflict.name} for it with the negotiate_release tool.`,
  );
}

async function startSession(caller: Caller): Promise<Reply> {
  const { store, project, me, unread } = await turnTo('at-prompt', caller);
  // Its shell commands, git's hooks among them, must be the same agent. An id needs no quoting.
  if (caller.env.CLAUDE_ENV_FILE)
    appendFileSync(caller.env.CLAUDE_ENV_FILE, `export INTERMUTE_AGENT_ID=${me.id}\n`);

  const others = listAgents(store, project)
    .filter(({ id, lastSeen }) => id !== me.id && store.now() - lastSeen <= ACTIVE_MS)
    .map((agent) => agent.name);
  const holds = listLocks(store, { project, owner: me.id, active: true }).map((lock) => lock.pattern);
  const listed = (label: string, items: string[]): string | false =>
    items.length > 0 && `${label}: ${items.slice(0, MAX_LISTED).join(', ')}.`;
  const lines = [
    `You are the agent ${me.name} in the project ${project.name}. Mullion reserves each file that you edit, ` +
      'until you commit it, and refuses an edit to a file that another agent holds.',
    listed('Other agents here', others),
    listed('You hold', holds),
    unread > 0 && describeMail(unread),
  ];
  return { additionalContext: lines.filter(Boolean).join('\n') };
}

/** Live mail is typed only into a pane whose agent is at its prompt. */
function turnTo(
  focusState: Agent['focusState'],
  caller: Caller,
): Promise<{ store: Store; project: Project; me: Agent; unread: number }> {
  return ask((store) =>
    store.write(() => {
      const project = ensureProject(store, scopeOf(caller));
      const me = updateAgent(store, identifyCaller(store, project, caller.env), { focusState });
      return { store, project, me, unread: inboxCounts(store, project, me.id).unread };
    }),
  );
}

function mailNotice(unread: number): Reply | undefined {
  return unread > 0 ? { additionalContext: describeMail(unread) } : undefined;
}

function describeMail(unread: number): string {
  return `Mullion has ${counted(unread, 'unread message')} for you: see the fetch_inbox tool.`;
}

function deny(reason: string): Reply {
  return { permissionDecision: 'deny', permissionDecisionReason: reason };
}
