// What the running app does with a refusal: it logs it, and offers it to the operator.
import { joinWords } from '../shared/shell-words';
import type { AppContext } from './app-context';
import {
  refusalError,
  refusalReason,
  taskOfPane,
  type Authority,
  type Invocation,
  type Refusal,
} from './authorise';
import { fieldsOf } from './fields';

const WAIT_SECONDS = 30;
const MAX_SHOWN_CHARACTERS = 4000;

export function appAuthority(context: AppContext, isWindow = false): Authority {
  const { store, grants, pane } = context;
  const { state } = store;
  return {
    task: taskOfPane(state, pane),
    state,
    grants,
    isWindow,
    appeal: (refusal) => appeal(refusal, context),
  };
}

/** Resolves if the operator allows it. Only a caller on a terminal waits for their answer. */
export async function appeal(refusal: Refusal, context: AppContext): Promise<void> {
  const { command, input, grant, affects } = refusal;
  const { store, journal, approvals, pane, caller, signal, notice } = context;
  const refuse = (outcome?: string): never => {
    journal.note({ type: 'grant.refused', pane, command: command.name, grant });
    throw refusalError(refusal, pane, outcome);
  };
  const task = taskOfPane(store.state, pane);
  const isInternal = command.hidden && command.grant === 'operator';
  if (pane === null || task === undefined || isInternal) return refuse();

  const key = JSON.stringify([pane, command.name, input, caller.cwd]);
  const request = { key, pane, task, grant, affects, commandLine: commandLineOf(refusal) };
  const retry = 'The operator is being asked in the window; once they allow it, run it again.';
  if (!approvals.consume(key)) {
    if (!notice) return refuse(approvals.offer(request) ? retry : undefined);
    notice(
      `${refusalReason(refusal, pane).message}\nWaiting ${WAIT_SECONDS} s for an answer in Mullion's window.`,
    );
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(), WAIT_SECONDS * 1000);
    const isAllowed = await approvals.ask(request, AbortSignal.any([signal, stop.signal]));
    clearTimeout(timer);
    if (!isAllowed) return refuse(isAllowed === null ? retry : 'The operator denied it.');
  }
  journal.note({ type: 'grant.approved', pane, command: command.name, grant });
}

/** The call as it would be typed. */
function commandLineOf({ command, input }: Invocation): string {
  const fields = fieldsOf(command).filter(
    ({ key, fallback }) =>
      input[key] !== undefined && JSON.stringify(input[key]) !== JSON.stringify(fallback),
  );
  const valuesOf = (key: string): string[] => [input[key] ?? []].flat().map(String);
  const { positional = [], trailing } = command;
  const flags = fields
    .filter(({ key }) => !positional.includes(key) && key !== trailing)
    .flatMap(({ key, flag, type }) => {
      if (type === 'boolean') return input[key] ? [flag] : [flag.replace('--', '--no-')];
      return valuesOf(key).flatMap((value) => [flag, value]);
    });
  const rest = trailing && input[trailing] ? ['--', ...valuesOf(trailing)] : [];
  const name = command.name.replace(/^app\./, '').split('.');
  const line = joinWords(['mullion', ...name, ...positional.flatMap(valuesOf), ...flags, ...rest]);
  const omitted = line.length - MAX_SHOWN_CHARACTERS;
  return omitted > 0 ? `${line.slice(0, MAX_SHOWN_CHARACTERS)}… (${omitted} more characters)` : line;
}
