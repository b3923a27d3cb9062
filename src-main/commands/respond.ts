import { homedir } from 'node:os';
import { identityVariables } from '../launch/environment';
import { find } from '../model/queries';
import { callingPane } from '../permissions/calling-pane';
import type { PaneTokens } from '../permissions/pane-tokens';
import { MullionError, errorBody } from '../shared/errors';
import type { Paths } from '../shared/paths';
import type { Origin, Reply, Request } from '../shared/wire';
import type { App, AppContext } from './app-context';
import { appAuthority } from './appeal';
import { authorise } from './authorise';
import { isStream, parseInput, type Command, type Context, type ResultOf } from './define';
import type { CommandName, InputOf, Named } from './registry';

export interface Host {
  app: App;
  paths: Paths;
  tokens: PaneTokens;
  /** Runs an `anywhere` command off the main thread, as it may wait for a busy database. */
  runInWorker(command: string, input: unknown, context: Context): Promise<unknown>;
  /** Resolves once start-up is far enough along for commands to run. */
  ready: Promise<void>;
  /** Saves the session. No reply goes out before this, so an acknowledged change survives a crash. */
  save(): void;
}

/** The entry point for all commands that reach the app, from the socket and from the renderer. */
export async function* respond(
  host: Host,
  request: Request,
  origin: Origin,
  signal: AbortSignal,
): AsyncGenerator<Reply> {
  try {
    await host.ready;
    const noticed = Promise.withResolvers<{ notice: string }>();
    const notice = request.interactive ? (text: string) => noticed.resolve({ notice: text }) : undefined;
    const context = contextFor(host, await paneOfCaller(host, request, origin), request, { signal, notice });
    const command = await commandNamed(request.command);
    const input = parseInput(command, request.input);
    const running = authorise({ command, input }, context, appAuthority(context, origin === 'window')).then(
      () => run(host, command, input, context),
    );
    const first = await Promise.race([noticed.promise, running.then(() => null)]);
    if (first) yield { v: 1, ...first };

    const output = await running;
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
export function runAsOperator<Name extends CommandName>(
  host: Host,
  name: Name,
  input: InputOf<Name>,
  cwd?: string,
): Promise<ResultOf<Named<Name>>> {
  const context = contextFor(host, null, { cwd }, { signal: new AbortController().signal });
  return context.call<Command>(name, input) as Promise<ResultOf<Named<Name>>>;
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

async function paneOfCaller(
  { app, tokens }: Host,
  { token }: Request,
  origin: Origin,
): Promise<string | null> {
  if (origin === 'window') return null;
  return callingPane(
    { pid: origin.pid, token },
    Object.values(app.store.state.panes),
    () => tokens,
    process.pid,
  );
}

function contextFor(
  host: Host,
  pane: string | null,
  { cwd = homedir(), preapproved }: Pick<Request, 'cwd' | 'preapproved'>,
  connection: Pick<Context, 'signal' | 'notice'>,
): AppContext {
  const { app, paths, tokens } = host;
  const known = find(app.store.state.panes, pane);
  const identity = known && identityVariables(paths, known, tokens.tokenFor(known.id));
  const caller = { cwd, env: { ...app.environment, ...identity }, isPreapproved: preapproved };
  const call = async (name: string, input: unknown, signal = connection.signal): Promise<unknown> => {
    const command = await commandNamed(name);
    return run(host, command, parseInput(command, input), { ...context, signal });
  };
  const context: AppContext = {
    ...app,
    ...connection,
    paths,
    pane,
    caller,
    commandNamed,
    call: call as AppContext['call'],
  };
  return context;
}
