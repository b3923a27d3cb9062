import { MullionError } from '../../shared/errors';
import { LIMITS } from '../limits';

/** Any run of items: `*` among characters, `**` among names. */
export const ANY = Symbol('any');
export type Sequence<Item> = readonly (Item | typeof ANY)[];

export interface CharacterClass {
  negated: boolean;
  /** Inclusive ranges of code points. */
  ranges: readonly (readonly [number, number])[];
}
export type Character = string | CharacterClass;

/** The ways to read one file or folder name. `[id]` has two: a class, and a folder of that very name. */
export type Name = readonly Sequence<Character>[];

/** One sequence of names for each alternative of the braces. */
export type Glob = readonly Sequence<Name>[];

const ANY_CHARACTER: CharacterClass = { negated: true, ranges: [] };
const ANY_NAME: Name = [[ANY]];

const CLASS = String.raw`\[[!^]?\]?(?:\\.|[^\]\\/])*\]`;
const TOKEN = new RegExp(String.raw`\\.|${CLASS}|\*+|.`, 'gsu');

export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]{}]/g, '\\$&');
}

export function unescapeGlob(glob: string): string {
  return glob.includes('\\') ? glob.replace(/\\(.)/gs, '$1') : glob;
}

/** True when the glob names exactly one path. */
export function isPlain(glob: string): boolean {
  return !/[*?[{]/.test(glob.replace(/\\./gs, ''));
}

/** Splits a glob at its first name with a wildcard in it. */
export function fixedPart(glob: string): { path: string[]; rest: string } {
  const names = glob.split('/');
  const fixed = isPlain(glob) ? names.length : names.findIndex((name) => !isPlain(name));
  return { path: names.slice(0, fixed).map(unescapeGlob), rest: names.slice(fixed).join('/') };
}

/** Parses a glob whose separator is `/` and whose escape is `\`. */
export function parseGlob(glob: string): Glob {
  if (isPlain(glob)) return [glob.split('/').map((name) => [[...unescapeGlob(name)]])];

  if (glob.length > LIMITS.expandedLength) throw tooComplex(`${LIMITS.expandedLength} characters`);
  const tokens = tokensOf(glob);
  if (tokens.filter((token) => /^[*?[]/.test(token)).length > LIMITS.wildcards) {
    throw tooComplex(`${LIMITS.wildcards} wildcards`);
  }
  const alternatives = expandBraces(tokens);
  if (alternatives.join('').length > LIMITS.expandedLength) {
    throw tooComplex(`${LIMITS.expandedLength} characters once its braces are expanded`);
  }
  return alternatives.map(parsePath);
}

function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** As in a shell, braces with neither a comma nor a range in them, such as `{{name}}`, are plain text. */
function expandBraces(tokens: readonly string[]): string[] {
  const outer: { before: string[]; choices: string[] }[] = [];
  let spellings = [''];
  for (const token of tokens) {
    const group = outer.at(-1);
    if (token === '{') {
      outer.push({ before: spellings, choices: [] });
      spellings = [''];
    } else if (group && token === ',') {
      group.choices.push(...spellings);
      spellings = [''];
    } else if (group && token === '}') {
      outer.pop();
      const choices =
        group.choices.length > 0 ? [...group.choices, ...spellings] : spellings.flatMap(rangeOrText);
      if (group.before.length * choices.length > LIMITS.braceAlternatives) throw tooManyAlternatives();
      spellings = group.before.flatMap((before) => choices.map((choice) => before + choice));
    } else {
      spellings = spellings.map((spelling) => spelling + token);
    }
  }
  if (outer.length > 0) throw malformed('a "{" is never closed');
  return spellings;
}

function rangeOrText(inside: string): string[] {
  const [, first, last] = /^(\d+)\.\.(\d+)$/.exec(inside) ?? /^([a-z])\.\.([a-z])$/.exec(inside) ?? [];
  if (first === undefined || last === undefined) return [`{${inside}}`];
  const numeric = /\d/.test(first);
  const ends = [first, last].map((end) => (numeric ? Number(end) : codeOf(end)));
  const lowest = Math.min(...ends);
  const length = Math.max(...ends) - lowest + 1;
  if (!(length <= LIMITS.braceAlternatives)) throw tooManyAlternatives();
  const width = first.startsWith('0') ? first.length : 0;
  return Array.from({ length }, (_, step) =>
    numeric ? String(lowest + step).padStart(width, '0') : String.fromCodePoint(lowest + step),
  );
}

function parsePath(path: string): Sequence<Name> {
  const names = (path.endsWith('/') ? `${path}**` : path).split('/');
  if (path.startsWith('/') || names.includes('..'))
    throw malformed('a choice in its braces leaves the folder');
  const kept = names.filter((name) => name !== '' && name !== '.');
  if (kept.length === 0) throw malformed('a choice in its braces is empty');

  const parsed = kept.map((name) => (name === '**' ? ANY : parseName(name)));
  // `src/**` includes `src` itself, but `*/**` must not take in the files beside the folders.
  const folder = kept.findLast((name) => name !== '**');
  return kept.at(-1) === '**' && folder?.endsWith('*') ? [...parsed, ANY_NAME] : parsed;
}

function parseName(name: string): Name {
  if (isPlain(name)) return [[...unescapeGlob(name)]];
  if (name.length > LIMITS.wildcardNameLength) {
    throw tooComplex(`${LIMITS.wildcardNameLength} characters in one name with wildcards`);
  }
  const tokens = tokensOf(name);
  const reading = tokens.map(parseToken);
  const valid = reading.every(
    (item) => typeof item !== 'object' || item.ranges.every(([from, to]) => from <= to),
  );
  if (couldBeFileName(tokens)) return [[...unescapeGlob(name)], ...(valid ? [reading] : [])];
  if (!valid) throw malformed(`a range in "${name}" runs backwards`);
  return [reading];
}

/** `[id].tsx` and `[post-id]` could be; `[a-z]`, `[!a]` and anything with `*` or `?` are only ever patterns. */
function couldBeFileName(tokens: readonly string[]): boolean {
  return !tokens.some((token) => /^(?:[*?]|\[[!^]|\[(?:.-.)+\]$)/su.test(token));
}

function parseToken(token: string): Character | typeof ANY {
  if (token.startsWith('*')) return ANY;
  if (token === '?') return ANY_CHARACTER;
  if (token === '[') throw malformed('a "[" is never closed');
  return token.startsWith('[') ? parseClass(token.slice(1, -1)) : unescapeGlob(token);
}

function parseClass(inside: string): CharacterClass {
  const negated = /^[!^]/.test(inside);
  const members = negated ? inside.slice(1) : inside;
  if (members === '') throw malformed('a pair of brackets is empty');
  if (/\[:\w+:$/.test(members))
    throw malformed('named classes are not supported; write a range such as [a-z]');
  const ranges = [...members.matchAll(/(\\.|.)(?:-(\\.|.))?/gsu)].map(
    ([, from = '', to = from]) => [codeOf(unescapeGlob(from)), codeOf(unescapeGlob(to))] as const,
  );
  return { negated, ranges };
}

export function codeOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}

function malformed(problem: string): MullionError {
  return new MullionError(
    'bad-pattern',
    `The pattern is malformed: ${problem}. If it is a file's exact name, reserve it as literal.`,
  );
}

function tooManyAlternatives(): MullionError {
  return tooComplex(`${LIMITS.braceAlternatives} alternatives in its braces`);
}

function tooComplex(limit: string): MullionError {
  return new MullionError('pattern-too-complex', `A pattern may have at most ${limit}.`);
}
