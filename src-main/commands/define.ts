import type { z } from 'zod';
import { MullionError } from '../shared/errors';
import type { Grantable } from '../shared/grants';
import type { Paths } from '../shared/paths';
import { zodErrorMessage } from '../shared/zod-errors';

/**
 * What a pane needs before it may run a command. Every pane has `read` and `coordinate`; `operator`
 * is never given to one.
 */
export type Grant = 'read' | 'coordinate' | Grantable | 'operator';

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
  /** An agent's tool call that the agent does not ask its user about. */
  isPreapproved?: boolean;
}

export interface Context {
  paths: Paths;
  caller: Caller;
  /** Fires when the caller has gone away. Waits and streams end on it. */
  signal: AbortSignal;
}

/** What a command prints: one value, or each item of a stream. */
export type Item<Output> = Output extends AsyncIterable<infer Each> ? Each : Output;

export interface Spec<Name extends string, Input extends z.ZodObject, Output, Ctx> {
  /** Dots separate the CLI's words: `tab.tear-off` is `mullion tab tear-off`. */
  name: Name;
  summary: string;
  grant: Grant;
  /**
   * Lets a pane's command line run an `operator` command that needs no app. The operator's own shell is a
   * pane too, so this is for whatever gives a pane no hold on the others.
   */
  openToPanes?(input: z.output<Input>): boolean;
  /** Each key is a flag (`excludeOwner` is `--exclude-owner`), described by its schema's description. */
  input: Input;
  /** Keys that the CLI takes as arguments, in order. A last array key takes all that remain. */
  positional?: readonly (keyof z.input<Input> & string)[];
  /** The key that takes the words after `--`. */
  trailing?: keyof z.input<Input> & string;
  /** `false` keeps it out of MCP; a string names its tool. */
  mcp?: false | string;
  /** Kept out of help, the palette and the reference: only the interface itself calls it. */
  hidden?: boolean;
  /** Starts the app if it is not running, where other commands fail. */
  startsApp?: boolean;
  /** An async iterable is a stream, printed as one line for each item. */
  run(input: z.output<Input>, context: Ctx): Output | Promise<Output>;
  /** Answers in the caller's process while the app is not running. Undefined means that it cannot. */
  withoutApp?(input: z.output<Input>, context: Context): NoInfer<Promise<Output>> | undefined;
  /** Text for people. Without it they get a table or key-value lines. */
  print?(output: Item<Output>): string;
  /** True when the answer is "no" or "conflict": exit code 1. */
  isNo?(output: Item<Output>): boolean;
}

export type Command<
  Name extends string = string,
  Input extends z.ZodObject = z.ZodObject,
  Output = unknown,
  Ctx = never,
> = Spec<Name, Input, Output, Ctx> & { place: RunLocation };

export type Definer<Ctx> = <const Name extends string, Input extends z.ZodObject, Output>(
  spec: Spec<Name, Input, Output, Ctx>,
) => Command<Name, Input, Output, Ctx>;

export function definer<Ctx>(place: RunLocation): Definer<Ctx> {
  return (spec) => ({ ...spec, place });
}

/** For a command that only Mullion's own interface calls. */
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
