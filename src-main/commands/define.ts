import type { z } from 'zod';
import { MullionError, type ErrorBody } from '../shared/errors';
import type { Grantable } from '../shared/grants';
import type { Paths } from '../shared/paths';
import { zodErrorMessage } from '../shared/zod-errors';

/** Every pane has these. `configure` is for the command line only, and never an MCP tool. */
export const DEFAULT_GRANTS = ['read', 'coordinate', 'configure'] as const;

/** What a pane needs before it may run a command. No pane can have `operator`. */
export type Grant = (typeof DEFAULT_GRANTS)[number] | Grantable | 'operator';

/** What a command acts on. A pane needs no grant while all of it belongs to the pane's own task. */
export type Targets = 'all' | Partial<Record<'pane' | 'tab' | 'window' | 'task', string>>;

export type Permission<Input> =
  | { grant: Exclude<Grant, Grantable>; targets?: undefined }
  | { grant: Grantable; targets: 'all' | 'none' | Method<Input, Targets> };

/** As a method, its parameter is bivariant, so that any command can be held as a plain `Command`. */
type Method<Input, Result> = { call(input: Input): Result }['call'];

/**
 * - `app`: in the running app's main process; the CLI and MCP forward it over the socket.
 * - `anywhere`: in the caller's process, with the app open or closed. The app runs it off its main thread.
 * - `cli`: only in the `mullion` process.
 */
export type RunLocation = 'app' | 'anywhere' | 'cli';

export interface Caller {
  /** Relative paths in the input start here. */
  cwd: string;
  env: Record<string, string | undefined>;
  /** It is an agent's MCP client, and so never the operator. */
  isMcp?: boolean;
  /** An MCP tool call that the agent does not ask its user about. */
  isPreapproved?: boolean;
}

/** What a surface supplies to run a command. */
export interface ClientContext {
  paths: Paths;
  caller: Caller;
  /** Fires when the caller has gone away. Waits and streams end on it. */
  signal: AbortSignal;
  /** Prints a line for the person at the caller's terminal. Absent when there is no terminal. */
  notice?: (text: string) => void;
}

export interface Context extends ClientContext {
  /** The pane that the call comes from, or null outside any pane. */
  pane: string | null;
}

/** What a command prints: one value, or each item of a stream. */
export type Item<Output> = Output extends AsyncIterable<infer Each> ? Each : Output;

interface BaseSpec<Name extends string, Input extends z.ZodObject, Output, Ctx> {
  /** Dots separate the CLI's words: `tab.tear-off` is `mullion tab tear-off`. */
  name: Name;
  summary: string;
  /** Input that needs `operator` in place of the command's grant, and its own error if it has one. */
  operatorOnly?: { when(input: z.output<Input>): boolean; refusal?: ErrorBody };
  /** Only Mullion's own window may call it, and nothing that reaches the socket. */
  windowOnly?: boolean;
  /** Each key is a flag (`excludeOwner` is `--exclude-owner`), described by its schema's description. */
  input: Input;
  /** Keys that the CLI takes as arguments, in order. A last array key takes all that remain. */
  positional?: readonly (keyof z.input<Input> & string)[];
  /** The key that takes the words after `--`. */
  trailing?: keyof z.input<Input> & string;
  /** `false` keeps it out of MCP; a string names its tool. */
  mcp?: false | string;
  /** Left out of help, the palette and the reference: only Mullion itself calls it. */
  hidden?: boolean;
  /** Starts the app if it is not running, where other commands fail. */
  startsApp?: boolean;
  /** An async iterable is a stream, printed as one line for each item. */
  run(input: z.output<Input>, context: Ctx): Output | Promise<Output>;
  /** Answers in the caller's process while the app is not running. Undefined means that it cannot. */
  withoutApp?(input: z.output<Input>, context: ClientContext): NoInfer<Promise<Output>> | undefined;
  /** Text for people. Without it they get a table or key-value lines. */
  print?(output: Item<Output>): string;
  /** True when the answer is "no" or "conflict": exit code 1. */
  isNo?(output: Item<Output>): boolean;
}

export type Spec<Name extends string, Input extends z.ZodObject, Output, Ctx> = BaseSpec<
  Name,
  Input,
  Output,
  Ctx
> &
  Permission<z.output<Input>>;

export type Command<
  Name extends string = string,
  Input extends z.ZodObject = z.ZodObject,
  Output = unknown,
  Ctx = never,
> = Spec<Name, Input, Output, Ctx> & { place: RunLocation };

export type ResultOf<C extends Command> = Awaited<ReturnType<C['run']>>;

/** Calls a command by name. Give its type, as `call<typeof listCommand>(…)`, which needs no import at run time. */
export type Call<Rest extends unknown[] = []> = <C extends Command = never>(
  name: C['name'],
  input: z.input<C['input']>,
  ...rest: Rest
) => Promise<ResultOf<C>>;

export type Definer<Ctx> = <const Name extends string, Input extends z.ZodObject, Output>(
  spec: Spec<Name, Input, Output, Ctx>,
) => Command<Name, Input, Output, Ctx>;

export function definer<Ctx>(place: RunLocation): Definer<Ctx> {
  return (spec) => ({ ...spec, place });
}

/** For a command that only Mullion's own user interface calls. */
export const internal = { grant: 'operator', hidden: true } as const;

export const anywhereCommand = definer<Context>('anywhere');
export const cliCommand = definer<Context>('cli');

export function isStream(output: unknown): output is AsyncIterable<unknown> {
  return typeof output === 'object' && output !== null && Symbol.asyncIterator in output;
}

/** Checks input from any surface against the command's schema. */
export function parseInput(command: Command, input: unknown): Record<string, unknown> {
  const parsed = command.input.safeParse(input ?? {}, { error: zodErrorMessage });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new MullionError('usage', problems.join('; '));
}
