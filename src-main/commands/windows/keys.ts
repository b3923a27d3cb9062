// Keys by name, as xterm sends them.
import { MullionError } from '../../shared/errors';

const PLAIN: Record<string, string> = {
  enter: '\r',
  return: '\r',
  tab: '\t',
  escape: '\x1b',
  esc: '\x1b',
  space: ' ',
  backspace: '\x7f',
};
/** The number and the last character of each key's control sequence. */
const SEQUENCES: Record<string, [number, string]> = {
  ...{ up: [1, 'A'], down: [1, 'B'], right: [1, 'C'], left: [1, 'D'], home: [1, 'H'], end: [1, 'F'] },
  ...{ insert: [2, '~'], delete: [3, '~'], pageup: [5, '~'], pagedown: [6, '~'] },
  ...{ f1: [1, 'P'], f2: [1, 'Q'], f3: [1, 'R'], f4: [1, 'S'] },
  ...Object.fromEntries(
    [15, 17, 18, 19, 20, 21, 23, 24].map((code, index) => [`f${index + 5}`, [code, '~']]),
  ),
};
const MODIFIER_BITS: Record<string, number> = { shift: 1, alt: 2, ctrl: 4, control: 4 };
const CHORD = /^((?:(?:shift|alt|ctrl|control)\s*[+-]\s*)*)(?:arrow)?(.+)$/iu;

export function sequenceOf(name: string): string {
  const [, held = '', key = ''] = CHORD.exec(name.trim()) ?? [];
  const bits = (held.toLowerCase().match(/\w+/g) ?? []).reduce(
    (all, word) => all | (MODIFIER_BITS[word] ?? 0),
    0,
  );
  const sequence = controlSequence(key.toLowerCase(), bits) ?? character(key, bits);
  if (sequence !== undefined) return sequence;
  throw new MullionError(
    'usage',
    `"${name}" is not a key. Write one like Enter, Escape, Up, F5, y or Ctrl+C.`,
  );
}

function controlSequence(key: string, bits: number): string | undefined {
  if (!Object.hasOwn(SEQUENCES, key)) return undefined;
  const [code, last] = SEQUENCES[key] as [number, string];
  if (bits > 0) return `\x1b[${code};${bits + 1}${last}`;
  return `\x1b${/[P-S]/.test(last) ? 'O' : '['}${last === '~' ? code : ''}${last}`;
}

function character(key: string, bits: number): string | undefined {
  const [shift, alt, ctrl] = [bits & 1, bits & 2, bits & 4];
  const named = Object.hasOwn(PLAIN, key.toLowerCase()) ? PLAIN[key.toLowerCase()] : undefined;
  let text = named ?? ([...key].length === 1 ? key : undefined);
  if (text === undefined) return undefined;
  // Shift+Enter is a line feed in Mullion's own terminals too.
  if (shift) text = { '\t': '\x1b[Z', '\r': '\n' }[text] ?? text.toUpperCase();
  if (ctrl && !/^[ @-_a-z]$/.test(text)) return undefined;
  if (ctrl) text = String.fromCharCode(text.charCodeAt(0) & 0x1f);
  return alt ? `\x1b${text}` : text;
}
