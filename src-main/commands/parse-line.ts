import { Argument, Command as Program, Option } from 'commander';
import type { Command } from './define';
import { fieldsOf, type Field } from './fields';
import { MullionError } from '../shared/errors';
import { unescapeArgument, normaliseArguments } from './normalise-arguments';

export interface Invocation {
  command: Command;
  input: Record<string, unknown>;
}

/** Turns a command line into a command and its input. Help, the version and misuse throw a CommanderError. */
export function parseCommandLine(commands: readonly Command[], words: string[], version: string): Invocation {
  let invocation: Invocation | undefined;
  const root = new Program('mullion')
    .description('Terminals and agents in tabs that tear off into real windows.')
    .version(version)
    .option('--json', 'Print one JSON value.')
    .enablePositionalOptions()
    .configureOutput({ outputError: () => undefined })
    .exitOverride();

  for (const command of commands) {
    const leaf = leafFor(root, command, commands);
    // Describing every schema would cost more than running most commands.
    if (command.name.split('.').every((word) => words.includes(word))) {
      declare(leaf, command, (input) => (invocation = { command, input }));
    }
  }
  for (const group of root.commands.filter((program) => !program.description())) {
    const verbs = group.createHelp().visibleCommands(group);
    group.description(verbs.flatMap((verb) => (verb.name() === 'help' ? [] : verb.name())).join(', '));
  }

  root.parse(normaliseArguments(commands, words), { from: 'user' });
  if (!invocation) throw new MullionError('usage', 'Name a command. See: mullion --help');
  return invocation;
}

function leafFor(root: Program, command: Command, all: readonly Command[]): Program {
  const words = command.name.split('.');
  const isHidden = (depth: number): boolean => {
    const prefix = `${words.slice(0, depth + 1).join('.')}.`;
    return all.every(({ name, hidden }) => hidden || !`${name}.`.startsWith(prefix));
  };
  const leaf = words.reduce(
    (parent, word, depth) =>
      parent.commands.find((child) => child.name() === word) ??
      parent.command(word, { hidden: isHidden(depth) }),
    root,
  );
  return leaf.description(command.summary);
}

function declare(leaf: Program, command: Command, accept: (input: Record<string, unknown>) => void): void {
  const fields = fieldsOf(command);
  const argumentKeys = [...(command.positional ?? []), ...(command.trailing ? [command.trailing] : [])];
  const positional = argumentKeys.flatMap((key) => fields.filter((field) => field.key === key));
  const flags = fields.filter((field) => !positional.includes(field));

  for (const field of positional) {
    const name = `${field.flag.slice(2)}${field.type === 'list' ? '...' : ''}`;
    const help = helpFor(field) + (field.key === command.trailing ? ' Put it after --.' : '');
    leaf.addArgument(new Argument(field.required ? `<${name}>` : `[${name}]`, help));
  }
  const options = flags.map((field) => ({ field, option: optionFor(field) }));
  for (const { field, option } of options) {
    leaf.addOption(option);
    if (field.type === 'boolean') leaf.addOption(new Option(`--no-${field.flag.slice(2)}`).hideHelp());
  }

  leaf.action(() => {
    const given = [
      ...positional.map((field, index) => [field, leaf.processedArgs[index] as unknown] as const),
      ...options.map(({ field, option }) => [field, leaf.getOptionValue(option.attributeName())] as const),
    ].filter(([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0));
    accept(Object.fromEntries(given.map(([field, value]) => [field.key, typed(field, value)])));
  });
}

function optionFor(field: Field): Option {
  if (field.type === 'boolean') return new Option(field.flag, helpFor(field));
  const option = new Option(`${field.flag} <${field.type === 'number' ? 'n' : 'value'}>`, helpFor(field));
  return field.type === 'list'
    ? option.argParser((value, earlier: string[] = []) => [...earlier, value])
    : option;
}

function helpFor({ description, choices, fallback, required }: Field): string {
  return [
    description,
    choices && `One of: ${choices.join(', ')}.`,
    fallback !== undefined && fallback !== false && `Default: ${JSON.stringify(fallback)}.`,
    required && 'Required.',
  ]
    .filter(Boolean)
    .join(' ');
}

function typed(field: Field, given: unknown): unknown {
  if (Array.isArray(given)) return (given as string[]).map(unescapeArgument);
  if (typeof given !== 'string') return given;
  const value = unescapeArgument(given);
  const choice = field.choices?.find((known) => known.toLowerCase() === value.trim().toLowerCase());
  if (field.type !== 'number') return choice ?? value;
  // X11's tools print window ids in hexadecimal.
  if (/^\s*([-+]?\d+(\.\d+)?|0x[\da-f]+)\s*$/i.test(value)) return Number(value);
  throw new MullionError('usage', `${field.flag} takes a number, not "${value}".`);
}
