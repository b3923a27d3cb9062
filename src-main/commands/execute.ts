import { NotOwnerError } from '../coordination/actor';
import { GrantStore } from '../permissions/grant-store';
import { errorBody } from '../shared/errors';
import { callApp } from './app-client';
import type { approvalRequestCommand } from './app/approval';
import { authorise, grantNeededFor, type Invocation } from './authorise';
import { parseInput, type ClientContext, type Command } from './define';
import { identifyLocalCaller } from './local-caller';

/** Runs a command from outside the app: here when it can run here, otherwise over the app's socket. */
export async function execute(command: Command, input: unknown, client: ClientContext): Promise<unknown> {
  const parsed = parseInput(command, input);
  if (command.place !== 'app') return runHere({ command, input: parsed }, input, client);
  try {
    return await callApp<Command>(command.name, input as never, client);
  } catch (error) {
    if (errorBody(error).code !== 'not-running') throw error;
    const answer = command.withoutApp?.(parsed, client);
    if (answer) return answer;
    if (!command.startsApp) throw error;
    await (await import('./app/launch')).startApp(parsed.focus === true, client);
    return callApp<Command>(command.name, input as never, client);
  }
}

async function runHere(call: Invocation, rawInput: unknown, client: ClientContext): Promise<unknown> {
  const { command, input } = call;
  const { task, ...context } = await identifyLocalCaller(client);
  const askApp = (asOperator: boolean): Promise<unknown> =>
    callApp<typeof approvalRequestCommand>(
      'approval.request',
      { command: command.name, input: rawInput, asOperator },
      client,
    );

  if (grantNeededFor(call, context)) {
    // The app makes the check if it can, since it also logs a refusal and asks the operator.
    await askApp(false).catch((error: unknown) => {
      if (!['not-running', 'unknown-command'].includes(errorBody(error).code)) throw error;
      return authorise(call, context, { task, grants: new GrantStore(client.paths) });
    });
  }
  try {
    return await command.run(input, context as never);
  } catch (error) {
    if (!(error instanceof NotOwnerError) || !client.notice) throw error;
    // The operator's own shell is a pane too.
    await askApp(true).catch(() => Promise.reject(error));
    return command.run(input, { ...context, pane: null } as never);
  }
}
