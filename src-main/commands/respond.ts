import { homedir } from 'node:os';
import { find } from '../model/queries';
import { MullionError, errorBody } from '../shared/errors';
import type { Paths } from '../shared/paths';
import type { Reply, Request } from '../shared/wire';
import { identityVariables } from '../launch/environment';
import type { PaneTokens } from '../permissions/pane-tokens';
import type { App, AppContext } from './app-context';
import { authorise } from './authorise';
import { isStream, parseInput, type Command, type Context } from './define';

export interface Host {
  app: App;
  paths: Paths;
  tokens: PaneTokens;
  /** Runs an `anywhere` command off the main thread, as it may wait for a busy database. */
  runInWorker(command: string, input: unknown, context: Context): Promise<unknown>;
  /** Resolves once start-up is far enough along for commands to run. */
  ready: Promise<void>;
  /** Writes the layout. No reply goes out before this, so an acknowledged change survives a crash. */
  save(): void;
}

/** The one doorway for commands that reach the app, from the socket and from the renderer. */
export async function* respond(host: Host, request: Request, signal: AbortSignal): AsyncGenerator<Reply> {
  try {
    await host.ready;
    const context = contextFor(host, request, signal);
    const command = await commandNamed(request.command);
    const input = parseInput(command, request.input);
    authorise(command, input, context);
    const output = await run(host, command, input, context);
    if (!isStream(output)) {
      host.save();
      yield { v: 1, result: output ?? null };
      return;
    }
    yield { v: 1, stream: 'open' };
    for await (const item of output) yield { v: 1, item };
    yield { v: 1, stream: 'end' };
  } catch (error) {
    yield { v: 1, error: errorBody(error) };
  }
}

/** For the app's own services. A stream lasts until it is no longer read. */
export async function runAsOperator(
  host: Host,
  command: string,
  input: unknown,
  cwd?: string,
): Promise<unknown> {
  return contextFor(host, { v: 1, command, cwd }, new AbortController().signal).call(command, input);
}

/** Building every schema takes a while, and the first window needs none of them. */
async function commandNamed(name: string): Promise<Command> {
  return (await import('./registry')).findCommand(name);
}

async function run(
  host: Host,
  command: Command,
  input: Record<string, unknown>,
  context: AppContext,
): Promise<unknown> {
  switch (command.place) {
    case 'app':
      return await command.run(input, context as never);
    case 'anywhere':
      return host.runInWorker(command.name, input, context);
    case 'cli':
      throw new MullionError('usage', `"${command.name}" runs only from the command line.`);
  }
}

function contextFor(host: Host, { token, cwd, preapproved }: Request, signal: AbortSignal): AppContext {
  const { app, paths, tokens } = host;
  // Another instance's token names no pane here, and its holder is to us just another program of the user's.
  const pane = token ? tokens.paneOf(token) : null;
  const known = find(app.store.state.panes, pane);
  const identity = known && token ? identityVariables(paths, known, token) : {};
  const context: AppContext = {
    ...app,
    paths,
    signal,
    pane,
    caller: { cwd: cwd ?? homedir(), env: { ...app.environment, ...identity }, isPreapproved: preapproved },
    async call(name, input) {
      const command = await commandNamed(name);
      return run(host, command, parseInput(command, input), context);
    },
  };
  return context;
}
