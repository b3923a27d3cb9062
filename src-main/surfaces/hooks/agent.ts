import { appendFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { HookAnswer, HookEvent, WiredAgent } from '../../agents/adapter';
import { textAt } from '../../agents/hook-format';
import { gateEdit, releaseCommitted } from '../../coordination/gates';
import { describeConflict } from '../../coordination/reservations/conflicts';
import { listReservations } from '../../coordination/reservations/records';
import { ACTIVE_MS, listAgents, updateAgent, type Agent } from '../../coordination/identity/agents';
import { hasIdentity, identifyCaller, scopeOf, type Caller } from '../../coordination/identity/caller';
import { inboxCounts } from '../../coordination/mail/messages';
import { ensureProject, type Project } from '../../coordination/scopes';
import type { CoordinationStore } from '../../coordination/store';
import { counted } from '../../shared/counted';
import { MullionError, messageOf } from '../../shared/errors';
import { withStore, type HookResult, type HookRun } from './run';
import { signalKeeper } from './signal';

const MAX_LISTED = 20;

export async function runAgentHook(
  { integration }: WiredAgent,
  name: string,
  readInput: () => Promise<string>,
  { caller, strict }: HookRun,
): Promise<HookResult> {
  const hook = integration.hooks[name];
  const reply = (answer: HookAnswer): HookResult => {
    const text = JSON.stringify(integration.reply(name, answer));
    return { code: 0, stdout: text === '{}' ? undefined : text };
  };
  try {
    const input = parseInput(await readInput());
    const event = hook?.read(input);
    if (!event) return reply({});
    if (!integration.reportsOwnStatus) await signalKeeper(caller.env, event, textAt(input, 'session_id'));
    return reply(await answer(event, callerOf(input, caller)));
  } catch (error) {
    const problem = `Mullion cannot check reservations: ${messageOf(error)}`;
    if (hook?.read({})?.kind !== 'edit') return reply({ warning: problem });
    if (strict)
      return reply({ refusal: `${problem} Its hooks are strict, so the edit is refused.`, warning: problem });
    return reply({ warning: `${problem} The edit goes ahead without a reservation.` });
  }
}

function parseInput(text: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(text.trim()) as object) };
  } catch (cause) {
    throw new MullionError('usage', "The hook's input is not JSON.", { cause });
  }
}

function callerOf(input: Record<string, unknown>, own: Caller): Caller {
  const session = textAt(input, 'session_id');
  return {
    cwd: textAt(input, 'cwd') || own.cwd,
    env: hasIdentity(own.env) || !session ? own.env : { ...own.env, CLAUDE_SESSION_ID: session },
  };
}

async function answer(event: HookEvent, caller: Caller): Promise<HookAnswer> {
  switch (event.kind) {
    case 'start':
      return startSession(caller);
    case 'prompt':
      return mailNotice((await setFocusState('thinking', caller)).unread);
    case 'edit':
      return beforeEdit(caller, event.files);
    case 'status':
      return {};
    case 'stop': {
      const { store, project, me } = await setFocusState('at-prompt', caller);
      await releaseCommitted(store, project, me.id);
      return {};
    }
  }
}

async function beforeEdit(caller: Caller, files: string[]): Promise<HookAnswer> {
  if (files.length === 0 || files.includes('')) throw new MullionError('usage', 'The edit names no file.');
  let unread = 0;
  for (const file of files) {
    const outcome = await withStore((store) => gateEdit(store, caller, resolve(caller.cwd, file)));
    if (outcome.conflict) {
      const advice = `Work on something else, or ask ${outcome.conflict.name} for it with the negotiate_release tool.`;
      return {
        refusal: `Mullion: ${describeConflict(outcome.conflict)} Do not change it by other means. ${advice}`,
      };
    }
    unread = Math.max(unread, outcome.unread);
  }
  return mailNotice(unread);
}

async function startSession(caller: Caller): Promise<HookAnswer> {
  const { store, project, me, unread } = await setFocusState('at-prompt', caller);
  // Its shell commands, git's hooks among them, must be the same agent. An id needs no quoting.
  if (caller.env.CLAUDE_ENV_FILE)
    appendFileSync(caller.env.CLAUDE_ENV_FILE, `export INTERMUTE_AGENT_ID=${me.id}\n`);

  const others = listAgents(store, project)
    .filter(({ id, lastSeen }) => id !== me.id && store.now() - lastSeen <= ACTIVE_MS)
    .map((agent) => agent.name);
  const patterns = listReservations(store, { project, owner: me.id, active: true }).map(
    (reservation) => reservation.pattern,
  );
  const listed = (label: string, items: string[]): string | false =>
    items.length > 0 && `${label}: ${items.slice(0, MAX_LISTED).join(', ')}.`;
  const lines = [
    `You are the agent ${me.name} in the project ${project.name}. Mullion reserves each file that you edit, ` +
      'until you commit it, and refuses an edit to a file that another agent holds.',
    listed('Other agents here', others),
    listed('You hold', patterns),
    mailNotice(unread).context,
  ];
  return { context: lines.filter(Boolean).join('\n') };
}

/** Live mail is typed only into a pane whose agent is at its prompt. */
function setFocusState(
  focusState: Agent['focusState'],
  caller: Caller,
): Promise<{ store: CoordinationStore; project: Project; me: Agent; unread: number }> {
  return withStore((store) =>
    store.write(() => {
      const project = ensureProject(store, scopeOf(caller));
      const me = updateAgent(store, identifyCaller(store, project, caller.env), { focusState });
      return { store, project, me, unread: inboxCounts(store, project, me.id).unread };
    }),
  );
}

function mailNotice(unread: number): HookAnswer {
  if (unread === 0) return {};
  return { context: `Mullion has ${counted(unread, 'unread message')} for you: see the fetch_inbox tool.` };
}
