import { SHORTCUT_NAMES, keyFor, normaliseKey, type ShortcutName } from '../../src-main/shared/shortcuts';
import { useAppearance } from '../host/shared-state';

/** What these keys type with Shift depends on the keyboard layout, so fall back to the physical key. */
const PUNCTUATION: Record<string, string> = {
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

function keyName({ key, code }: KeyboardEvent): string {
  if (key === ' ') return 'Space';
  if (normaliseKey(key.replace('Arrow', ''))) return key.replace('Arrow', '');
  // On a Cyrillic or Greek layout, use the physical key for letters too.
  if (/^\P{ASCII}$/u.test(key) && code.startsWith('Key')) return code.slice(3);
  return PUNCTUATION[code] ?? code.replace(/^Digit(\d)$|.*/, '$1');
}

/** Returns the chord as the settings spell it, or null if it cannot be a shortcut, such as a lone modifier. */
export function chordOf(event: KeyboardEvent): string | null {
  const pressed = { Ctrl: event.ctrlKey, Alt: event.altKey, Shift: event.shiftKey, Super: event.metaKey };
  const modifiers = Object.entries(pressed).flatMap(([name, isPressed]) => (isPressed ? name : []));
  return normaliseKey([...modifiers, keyName(event)].join('+'));
}

export function keyOf(name: ShortcutName): string | undefined {
  return keyFor(name, useAppearance.getState().settings.shortcuts) ?? undefined;
}

let byChord = new Map<string | null | undefined, ShortcutName>();

useAppearance.subscribe(({ settings }) => {
  // Custom shortcuts come last, so they override a default with the same chord.
  const names = [...SHORTCUT_NAMES, ...(Object.keys(settings.shortcuts) as ShortcutName[])];
  byChord = new Map(names.map((name) => [keyOf(name), name]));
});

export function shortcutOf(event: KeyboardEvent): ShortcutName | undefined {
  return byChord.get(chordOf(event));
}
