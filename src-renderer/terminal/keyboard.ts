// Corrects the keys that xterm encodes wrongly.
import type { Terminal } from '@xterm/xterm';

type KeyPress = Pick<
  KeyboardEvent,
  'key' | 'code' | 'keyCode' | 'type' | 'repeat' | 'ctrlKey' | 'altKey' | 'shiftKey' | 'metaKey'
>;

interface EncodedKey {
  type: number;
  cancel: boolean;
  key?: string;
}

/** Private members of xterm. `e2e/terminal-keys.spec.ts` covers each. */
interface Core {
  _unprocessedDeadKey: boolean;
  coreService: { kittyKeyboard: { flags: number } };
  _keyboardService: {
    evaluateKeyDown(press: KeyPress): EncodedKey;
    evaluateKeyUp(press: KeyPress): EncodedKey | undefined;
  };
}

const SEND_KEY = 0;
const SCROLLS: Record<string, number> = { PageUp: 2, PageDown: 3 };
/** The kitty keyboard flag that makes even plain text arrive as sequences. */
const REPORT_ALL_KEYS = 8;
/** What Ctrl makes of each character in the real xterm. */
const CONTROL_CODES: Record<string, number> = {
  ...{ '@': 0, '`': 0, '[': 0x1b, '{': 0x1b, '\\': 0x1c, '|': 0x1c, ']': 0x1d, '}': 0x1d },
  ...{ '^': 0x1e, '~': 0x1e, _: 0x1f, '/': 0x1f, '?': 0x7f },
};

/** Empty sends nothing, and undefined leaves the key to xterm, which encodes punctuation by where the key is on a US keyboard. */
function withoutKitty({ key, ctrlKey, altKey, shiftKey, metaKey }: KeyPress): string | undefined {
  if (metaKey) return undefined;
  // Agents treat a line feed as a new line in the prompt; shells and editors treat it as Enter.
  if (key === 'Enter') return shiftKey && !ctrlKey && !altKey ? '\n' : undefined;
  if (!/^[!-@[-`{-~]$/.test(key) || (!ctrlKey && !altKey)) return undefined;
  if (!ctrlKey) return `\x1b${key}`;
  const code = CONTROL_CODES[key];
  if (code === undefined) return /\d/.test(key) ? undefined : '';
  return (altKey ? '\x1b' : '') + String.fromCharCode(code);
}

function withKitty(
  { key, code, ctrlKey, altKey, shiftKey, metaKey }: KeyPress,
  flags: number,
): string | undefined {
  // The browser goes on to paste or copy, or to type a character that is not on the layout, as from an on-screen keyboard.
  if (key === '\0' || (key === 'Insert' && shiftKey !== ctrlKey)) return '';
  // The protocol reports only those keys of the keypad that type nothing.
  const typesText = code.startsWith('Numpad') && key.length === 1 && !ctrlKey && !altKey && !metaKey;
  return typesText && !(flags & REPORT_ALL_KEYS) ? key : undefined;
}

/**
 * xterm's kitty encoding names a shifted letter by its US position, and an unshifted one by what it types.
 * So Ctrl+C would do nothing on a Cyrillic layout, and Alt+Shift+Z would be Y on a German one.
 */
function byLatinLetter(press: KeyPress): KeyPress {
  const { key, code, keyCode, type, repeat, ctrlKey, altKey, shiftKey, metaKey } = press;
  if (!code.startsWith('Key') || !/^\p{L}$/u.test(key)) return press;
  const isLatin = /\p{Script=Latin}/u.test(key);
  if (isLatin ? !/[a-z]/i.test(key) : !ctrlKey && !altKey) return press;
  const letter = isLatin ? key : code.slice('Key'.length);
  return {
    key: letter,
    code: `Key${letter.toUpperCase()}`,
    keyCode,
    type,
    repeat,
    ctrlKey,
    altKey,
    shiftKey,
    metaKey,
  };
}

export function correctKeys(xterm: Terminal, isShortcut: (event: KeyboardEvent) => boolean): void {
  const core = (xterm as unknown as { _core: Core })._core;
  const { coreService, _keyboardService: service } = core;
  const [encodeDown, encodeUp] = [service.evaluateKeyDown.bind(service), service.evaluateKeyUp.bind(service)];
  /** A program that asks for releases must not get that of a shortcut, which would also clear the selection. */
  const sentKeys = new Set<string>();

  xterm.attachCustomKeyEventHandler(
    (event) => event.type !== 'keydown' || !(event.isComposing || isShortcut(event)),
  );
  service.evaluateKeyDown = (press) => {
    const { flags } = coreService.kittyKeyboard;
    const scroll =
      press.shiftKey && !press.ctrlKey && xterm.buffer.active.type === 'normal' && SCROLLS[press.key];
    if (scroll) return { type: scroll, cancel: true };
    // xterm takes AltGr for a dead key, and would drop Ctrl+\ on a layout that needs AltGr for it.
    if (press.ctrlKey && !press.altKey && press.key.length === 1) core._unprocessedDeadKey = false;
    sentKeys.add(press.code);
    const key = flags ? withKitty(press, flags) : withoutKitty(press);
    if (key !== undefined) return { type: SEND_KEY, cancel: false, key };
    return encodeDown(flags ? byLatinLetter(press) : press);
  };
  service.evaluateKeyUp = (press) =>
    sentKeys.delete(press.code) ? encodeUp(byLatinLetter(press)) : undefined;
}
