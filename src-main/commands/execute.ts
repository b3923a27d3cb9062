import { errorBody } from '../shared/errors';
import { callApp } from './app-client';
import { callingPane, operatorOnly } from './calling-pane';
import { parseInput, type Command, type Context } from './define';

/** Runs a command from outside the app: here when it can run here, otherwise over the app's socket. */
export async function execute(command: Command, input: unknown, context: Context): Promise<unknown> {
  const parsed = parseInput(command, input);
  if (command.place !== 'app') {
    if (command.grant === 'operator' && !command.openToPanes?.(parsed) && callingPane(context)) {
      // The app refuses it too, if it is running, and logs that.
      await callApp(command.name, input, context).catch(() => undefined);
      throw operatorOnly();
    }
    return await command.run(parsed, context as never);
  }
  try {
    return await callApp(command.name, input, context);
  } catch (error) {
    if (errorBody(error).code !== 'not-running') throw error;
    const answer = command.withoutApp?.(parsed, context);
    if (answer) return answer;
    if (!command.startsApp) throw error;
    await (await import('./app/launch')).startApp(parsed.focus === true, context);
    return callApp(command.name, input, context);
  }
}
