import { SHORTCUT_NAMES, keyFor, normaliseKey, type ShortcutName } from '../../src-main/shared/shortcuts';
import { useAppearance } from '../host/shared-state';

/** Shift changes what these keys type, and differently on each layout, so they also go by their place. */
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
  // On a Cyrillic or Greek layout, letters go by their place too.
  if (/^\P{ASCII}$/u.test(key) && code.startsWith('Key')) return code.slice(3);
  return PUNCTUATION[code] ?? code.replace(/^Digit(\d)$|.*/, '$1');
}

/** The chord in the spelling of the settings, or null for a modifier by itself. */
export function chordOf(event: KeyboardEvent): string | null {
  const held = { Ctrl: event.ctrlKey, Alt: event.altKey, Shift: event.shiftKey, Super: event.metaKey };
  const modifiers = Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? name : []));
  return normaliseKey([...modifiers, keyName(event)].join('+'));
}

export function keyOf(name: ShortcutName): string | undefined {
  return keyFor(name, useAppearance.getState().settings.shortcuts) ?? undefined;
}

let byChord = new Map<string | null | undefined, ShortcutName>();

useAppearance.subscribe(({ settings }) => {
  // The operator's own come last, and so win over a default that has the same key.
  const names = [...SHORTCUT_NAMES, ...(Object.keys(settings.shortcuts) as ShortcutName[])];
  byChord = new Map(names.map((name) => [keyOf(name), name]));
});

export function shortcutOf(event: KeyboardEvent): ShortcutName | undefined {
  return byChord.get(chordOf(event));
}
