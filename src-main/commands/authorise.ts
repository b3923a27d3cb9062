// The one permission check. A pane may read state, coordinate and act on its own task; the rest needs a grant.
import { find, paneOf, tabOf, terminalTabOf, windowOf } from '../model/queries';
import type { State, TaskId } from '../model/state';
import { findTasks } from '../model/tasks';
import type { GrantStore } from '../permissions/grant-store';
import { MullionError, type ErrorBody } from '../shared/errors';
import { GRANTABLE, type Grantable } from '../shared/grants';
import { DEFAULT_GRANTS, type Command, type Context, type Targets } from './define';

export interface Invocation {
  command: Command;
  input: Record<string, unknown>;
}

export interface Refusal extends Invocation {
  grant: Grantable | 'operator';
  /** The other tasks that it would act on, where those are known. */
  affects: TaskId[];
}

/** What the check can consult, in the app or outside it. */
export interface Authority {
  /** The calling pane's task. */
  task: TaskId | undefined;
  /** Absent while the app is closed. */
  state?: State;
  grants: Pick<GrantStore, 'allows'>;
  isWindow?: boolean;
  /** Asks the operator to override a refusal, and throws unless they do. */
  appeal?(refusal: Refusal): Promise<void>;
}

/** Throws unless the caller may run this. */
export async function authorise(call: Invocation, context: Context, authority: Authority): Promise<void> {
  const { pane, caller } = context;
  const { task, state, grants } = authority;
  if (call.command.windowOnly && !authority.isWindow)
    throw new MullionError('forbidden', "This can be done only in Mullion's window, by pointer or keys.");
  const grant = grantNeededFor(call, context);
  if (!grant) return;

  const owners = ownersOf(targetsOf(call), state);
  if (grant !== 'operator' && pane !== null) {
    // Typing into its own task would let an agent run commands past its own permission prompts.
    const mayActOnOwn = task !== undefined && !(grant === 'type' && caller.isPreapproved);
    if (mayActOnOwn && owners?.every((owner) => owner === task)) return;
    if (grants.allows(grant, task ? [pane, task] : [pane])) return;
  }
  const affects = [...new Set(owners)].flatMap((owner) => (owner === null || owner === task ? [] : owner));
  const refusal = { ...call, grant, affects };
  if (!authority.appeal) throw refusalError(refusal, pane);
  await authority.appeal(refusal);
}

/** The grant that this caller needs to act beyond its own task, or null if nothing needs checking. */
export function grantNeededFor(
  { command, input }: Invocation,
  { pane, caller }: Context,
): Refusal['grant'] | null {
  // Nobody was asked about a pre-approved tool call, so it is not the operator's even outside a pane.
  if (pane === null && !caller.isPreapproved) return null;
  if (command.operatorOnly?.when(input)) return 'operator';
  return DEFAULT_GRANTS.some((grant) => grant === command.grant) ? null : (command.grant as Refusal['grant']);
}

/** Whether the caller may read what a task's panes show. */
export function mayReadTask(
  { store: { state }, grants, pane, caller }: Context & { store: { state: State }; grants: GrantStore },
  wanted: TaskId,
): boolean {
  if (pane === null) return !caller.isPreapproved;
  const task = taskOfPane(state, pane);
  return task !== undefined && (task === wanted || grants.allows('read-panes', [pane, task]));
}

export function taskOfPane(state: State, id: string | null): TaskId | undefined {
  const pane = find(state.panes, id);
  return pane && terminalTabOf(state, pane.tab).task;
}

export function refusalReason(
  { command: { operatorOnly }, input, grant }: Refusal,
  pane: string | null,
): ErrorBody {
  if (operatorOnly?.refusal && operatorOnly.when(input)) return operatorOnly.refusal;
  const code = 'grant-needed';
  if (grant === 'operator')
    return { code, message: 'This needs the "operator" grant, which no pane can have.' };
  if (pane === null)
    return { code, message: `This needs the "${grant}" grant, which only a Mullion pane can have.` };
  return { code, message: `Pane ${pane} needs the "${grant}" grant to ${GRANTABLE[grant]}.` };
}

/** `outcome` says what came of asking the operator. */
export function refusalError(refusal: Refusal, pane: string | null, outcome?: string): MullionError {
  const { code, message } = refusalReason(refusal, pane);
  const elsewhere = 'from the command palette, or from a terminal outside Mullion';
  const advice =
    refusal.grant === 'operator'
      ? `It can be run ${elsewhere}.`
      : pane && `The operator can give it ${elsewhere}: mullion grant add ${refusal.grant} --pane ${pane}`;
  return new MullionError(code, [message, outcome, advice].filter(Boolean).join(' '));
}

function targetsOf({ command: { targets = 'all' }, input }: Invocation): Targets {
  if (targets === 'none') return {};
  return targets === 'all' ? targets : targets(input);
}

/** The tasks that own the targets, with null for a view, which is the operator's. Undefined when it could be any. */
function ownersOf(targets: Targets, state: State | undefined): (TaskId | null)[] | undefined {
  if (targets === 'all') return undefined;
  if (!state) return Object.keys(targets).length === 0 ? [] : undefined;
  const { pane, tab, window, task } = targets;
  const tabs = [
    ...(pane === undefined ? [] : [paneOf(state, pane).tab]),
    ...(tab === undefined ? [] : [tab]),
    ...(window === undefined ? [] : windowOf(state, window).tabs),
  ].map((id) => tabOf(state, id));
  // A name that several projects use stands for all of those tasks.
  const tasks = task === undefined ? [] : findTasks(state, task);
  return [...tabs.map((each) => (each.kind === 'terminal' ? each.task : null)), ...tasks.map(({ id }) => id)];
}
