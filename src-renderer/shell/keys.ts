import { SHORTCUT_NAMES, keyFor, normaliseKey, type ShortcutName } from '../../src-main/shared/shortcuts';
import { followLayout, labelOf } from '../host/keyboard-layout';
import { useAppearance } from '../host/shared-state';

const US_PUNCTUATION: Record<string, string> = {
  Backquote: '`',
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Comma: ',',
  Period: '.',
  Slash: '/',
};
const NON_LATIN_LETTER = /^(?!\p{Script=Latin})[\p{L}\p{M}]$/u;
const PUNCTUATION = /^[\p{P}\p{S}]$/u;

/** What the same key is on a US layout. */
function usLabel(code: string): string {
  return US_PUNCTUATION[code] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? '';
}

/** What the key types without Shift. A Cyrillic or Greek keyboard has the US labels too, and a French one the digits. */
function keyName({ key, code, shiftKey }: KeyboardEvent): string {
  if (key === ' ') return 'Space';
  if (key.length > 1) return key.replace('Arrow', '');
  const label = (shiftKey && !/\p{L}/u.test(key) && labelOf(code)) || key;
  const isLetterOnDigit = code.startsWith('Digit') && /\p{L}/u.test(label);
  return NON_LATIN_LETTER.test(label) || isLetterOnDigit ? usLabel(code) : label;
}

function chord(event: KeyboardEvent, key: string, shift = event.shiftKey): string | null {
  const pressed = { Ctrl: event.ctrlKey, Alt: event.altKey, Shift: shift, Super: event.metaKey };
  const modifiers = Object.entries(pressed).flatMap(([name, isPressed]) => (isPressed ? name : []));
  return key ? normaliseKey([...modifiers, key].join('+')) : null;
}

/** An input method has the key, or it types a character with AltGr, which Windows reports as Ctrl+Alt. */
function isTyping({ isComposing, key, code, ctrlKey, altKey, shiftKey }: KeyboardEvent): boolean {
  const isAltGr = ctrlKey && altKey && !shiftKey && PUNCTUATION.test(key) && key !== (labelOf(code) ?? key);
  return isComposing || key === 'Process' || isAltGr;
}

/** Returns the chord as the settings spell it, or null if it cannot be a shortcut, such as a lone modifier. */
export function chordOf(event: KeyboardEvent): string | null {
  followLayout(event);
  return isTyping(event) ? null : chord(event, keyName(event));
}

export function keyOf(name: ShortcutName): string | undefined {
  return keyFor(name, useAppearance.getState().settings.shortcuts) ?? undefined;
}

/** A shortcut, or the command line of a binding. */
export type KeyAction = ShortcutName | { line: string | string[] };

let byChord = new Map<string | null | undefined, KeyAction>();

useAppearance.subscribe(({ settings: { shortcuts, bindings } }) => {
  // Custom shortcuts come last, so they override a default with the same chord.
  const names = [...SHORTCUT_NAMES, ...(Object.keys(shortcuts) as ShortcutName[])];
  byChord = new Map(names.map((name) => [keyOf(name), name]));
  if (!('fontLarger' in shortcuts) && !byChord.has('Ctrl++')) byChord.set('Ctrl++', 'fontLarger');
  for (const [key, line] of Object.entries(bindings)) byChord.set(normaliseKey(key), { line });
});

export function shortcutOf(event: KeyboardEvent): KeyAction | undefined {
  const name = match(event);
  // A full-screen program has no prompts, and editors use these keys.
  const isJump = name === 'previousPrompt' || name === 'nextPrompt';
  return isJump && (event.target as Element).closest('[data-screen=alternate]') ? undefined : name;
}

function match(event: KeyboardEvent): KeyAction | undefined {
  if (isTyping(event)) return undefined;
  const { key, code, shiftKey } = event;
  const byLabel = byChord.get(chordOf(event));
  if (byLabel) return byLabel;
  // A character that takes Shift on this layout, such as / or = on a German one.
  if (shiftKey && /^[!-@[-`{-~]$/.test(key) && key !== labelOf(code))
    return byChord.get(chord(event, key)) ?? byChord.get(chord(event, key, false));
  // Release 0.1.0 recorded a key such as Ü under its US label.
  const recorded = /^\P{ASCII}$/u.test(key) ? byChord.get(chord(event, usLabel(code))) : undefined;
  return typeof recorded === 'string' && recorded in useAppearance.getState().settings.shortcuts
    ? recorded
    : undefined;
}
