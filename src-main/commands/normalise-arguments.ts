// Rewrites the arguments that Commander would misparse.
import type { Command } from './define';
import { fieldsOf } from './fields';
import { MullionError } from '../shared/errors';

const LONG_FLAG = /^(--[a-z][\w-]*)(?:=(.*))?$/is;
/** Escapes a leading dash. No real argument can contain a NUL. */
const ESCAPE = '\0';

export function normaliseArguments(commands: readonly Command[], words: string[]): string[] {
  const command = commands.find(({ name }) => name.split('.').every((word, index) => words[index] === word));
  if (!command) return words;
  const start = command.name.split('.').length;
  const fields = fieldsOf(command);
  const positional = command.positional ?? [];
  const textPlace = positional.findIndex((key) =>
    fields.some((field) => field.key === key && field.argument === 'text'),
  );
  const result = words.slice(0, start);
  const rest = words.slice(start);
  if (rest.length === 1 && rest[0] === '-h') return words;

  let place = 0;
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') return [...result, word, ...rest];
    const [, flag, value] = LONG_FLAG.exec(word) ?? [];
    const type = fields.find((field) => field.flag === flag)?.type;
    if (flag === undefined) result.push(place++ === textPlace ? ESCAPE + word : word);
    else if (type === 'boolean') {
      // In `pane send ID --enter false` the word is the text, as there is no other.
      const isText = place === textPlace && rest.slice(1).every((later) => LONG_FLAG.test(later));
      const takesNext = value === undefined && !isText && /^(true|false)$/i.test(rest[0] ?? '');
      result.push(switchFor(flag, takesNext ? rest.shift() : value));
    } else result.push(word, ...(type && value === undefined ? rest.splice(0, 1) : []));
  }
  return result;
}

export function unescapeArgument(word: string): string {
  return word.startsWith(ESCAPE) ? word.slice(1) : word;
}

/** Commander has no `--flag=false`, but it has `--no-flag`. */
function switchFor(flag: string, value = 'true'): string {
  if (/^(true|1|yes)$/i.test(value)) return flag;
  if (/^(false|0|no)$/i.test(value)) return `--no-${flag.slice(2)}`;
  throw new MullionError('usage', `${flag} takes true or false, not "${value}".`);
}
