import { beforeEach, describe, expect, test, vi } from 'vitest';
import type { Settings } from '../../src-main/settings/schema';
import { useAppearance } from '../../src-renderer/host/shared-state';
import { chordOf, keyOf, shortcutOf } from '../../src-renderer/shell/keys';

// The host's modules listen for main's ports on `window` as they load.
vi.hoisted(() => vi.stubGlobal('window', new EventTarget()));

const layout = vi.hoisted(() => ({ labels: {} as Record<string, string> }));
vi.mock('../../src-renderer/host/keyboard-layout', () => ({
  labelOf: (code) => layout.labels[code],
  followLayout() {},
}));

const LAYOUTS = {
  US: { Slash: '/', Equal: '=', Minus: '-', Digit1: '1', KeyQ: 'q' },
  German: { Slash: '-', Digit7: '7', Digit0: '0', Period: '.', Minus: 'ß', BracketRight: '+' },
  French: { Digit0: 'à', Digit6: '-', Period: ':', Comma: ';' },
  Russian: { Comma: 'б' },
};

/** `key` is what the layout types, and `code` is the physical key, named after the US layout. */
function press(modifiers: string, key: string, code: string, name = 'US'): KeyboardEvent {
  layout.labels = LAYOUTS[name];
  const [ctrlKey, altKey, shiftKey, metaKey] = ['ctrl', 'alt', 'shift', 'meta'].map((name) =>
    modifiers.includes(name),
  );
  return { key, code, ctrlKey, altKey, shiftKey, metaKey } as KeyboardEvent;
}

function customise(shortcuts: Settings['shortcuts']): void {
  useAppearance.setState({ settings: { shortcuts, bindings: {} } as Settings });
}

beforeEach(() => customise({}));

describe('the chord of a key event', () => {
  test.each([
    ['US', 'ctrl shift', 'T', 'KeyT', 'Ctrl+Shift+T'],
    ['US', 'alt', 'n', 'KeyN', 'Alt+N'],
    ['US', 'meta shift alt ctrl', 'F6', 'F6', 'Ctrl+Alt+Shift+Super+F6'],
    ['US', 'ctrl', ' ', 'Space', 'Ctrl+Space'],
    ['US', 'meta', 'ArrowLeft', 'ArrowLeft', 'Super+Left'],
    ['US', '', 'Escape', 'Escape', 'Escape'],
    ['US', 'ctrl shift', '?', 'Slash', 'Ctrl+Shift+/'],
    ['US', 'ctrl shift', '+', 'Equal', 'Ctrl+Shift+='],
    ['US', 'ctrl shift', '!', 'Digit1', 'Ctrl+Shift+1'],
    ['US', 'ctrl', '0', 'Numpad0', 'Ctrl+0'],
    ['German', 'ctrl shift', 'Z', 'KeyY', 'Ctrl+Shift+Z'],
    ['German', 'ctrl', '-', 'Slash', 'Ctrl+-'],
    ['German', 'ctrl shift', '/', 'Digit7', 'Ctrl+Shift+7'],
    ['German', 'ctrl shift', ':', 'Period', 'Ctrl+Shift+.'],
    ['German', 'ctrl', 'ü', 'BracketLeft', 'Ctrl+Ü'],
    ['German', 'ctrl', '+', 'BracketRight', 'Ctrl++'],
    ['German', 'ctrl shift', '_', 'Slash', 'Ctrl+Shift+-'],
    ['Russian', 'ctrl shift', 'Е', 'KeyT', 'Ctrl+Shift+T'],
    ['Russian', 'ctrl', 'б', 'Comma', 'Ctrl+,'],
  ])('%s layout: %s "%s" on %s is %s', (name, modifiers, key, code, chord) => {
    expect(chordOf(press(modifiers, key, code, name))).toBe(chord);
  });

  test.each([
    ['ctrl', 'Control', 'ControlLeft'],
    ['ctrl shift', 'Shift', 'ShiftRight'],
    ['ctrl', 'Dead', 'Equal'],
    ['ctrl', 'Process', 'Comma'],
    ['meta', 'Meta', 'MetaLeft'],
    ['', 'AudioVolumeUp', 'AudioVolumeUp'],
    // Windows reports AltGr as Ctrl+Alt, and a German layout types @ with AltGr+Q.
    ['ctrl alt', '@', 'KeyQ'],
  ])('%s "%s" on %s is none', (modifiers, key, code) => {
    expect(chordOf(press(modifiers, key, code))).toBeNull();
  });
});

describe('the shortcut of a key event', () => {
  const ctrlShiftT = press('ctrl shift', 'T', 'KeyT');

  test('needs exactly its modifiers, so other chords reach the terminal', () => {
    expect(shortcutOf(ctrlShiftT)).toBe('newTab');
    expect(shortcutOf(press('ctrl', 't', 'KeyT'))).toBeUndefined();
    expect(shortcutOf(press('ctrl alt shift', 'T', 'KeyT'))).toBeUndefined();
  });

  test.each([
    ['US', 'ctrl shift', '+', 'Equal', 'fontLarger'],
    ['US', 'ctrl', '+', 'NumpadAdd', 'fontLarger'],
    ['US', 'ctrl shift', '_', 'Minus', undefined],
    ['US', 'ctrl shift', '?', 'Slash', 'shortcutSheet'],
    ['German', 'ctrl', '+', 'BracketRight', 'fontLarger'],
    ['German', 'ctrl shift', '=', 'Digit0', 'fontLarger'],
    ['German', 'ctrl shift', '_', 'Slash', undefined],
    ['German', 'ctrl', 'ß', 'Minus', undefined],
    ['German', 'ctrl shift', '/', 'Digit7', 'shortcutSheet'],
    ['French', 'ctrl', '-', 'Digit6', 'fontSmaller'],
    ['French', 'ctrl', 'à', 'Digit0', 'fontReset'],
    ['French', 'ctrl shift', '0', 'Digit0', 'fontReset'],
    ['French', 'ctrl shift', '.', 'Comma', 'tabMenu'],
  ])('%s layout: %s "%s" on %s is %s', (name, modifiers, key, code, shortcut) => {
    expect(shortcutOf(press(modifiers, key, code, name))).toBe(shortcut);
  });

  test.each(['Ctrl+[', 'ctrl+ü'])('%s, old spelling or new, is the German Ü key', (chord) => {
    customise({ newTab: chord });
    expect(shortcutOf(press('ctrl', 'ü', 'BracketLeft', 'German'))).toBe('newTab');
  });

  test('a custom chord replaces the default, however it is spelled, until it is reset', () => {
    customise({ newTab: 'n + alt' });
    expect(keyOf('newTab')).toBe('Alt+N');
    expect(shortcutOf(press('alt', 'n', 'KeyN'))).toBe('newTab');
    expect(shortcutOf(ctrlShiftT)).toBeUndefined();

    customise({});
    expect(shortcutOf(press('alt', 'n', 'KeyN'))).toBeUndefined();
    expect(shortcutOf(ctrlShiftT)).toBe('newTab');
  });

  test.each(['palette', 'quit'] as const)('a custom chord for %s overrides the same default', (name) => {
    customise({ [name]: 'Ctrl+Shift+T' });
    expect(shortcutOf(ctrlShiftT)).toBe(name);
  });

  test('a removed shortcut matches neither its default nor a key that has no chord', () => {
    customise({ newTab: null });
    expect(shortcutOf(ctrlShiftT)).toBeUndefined();
    expect(shortcutOf(press('ctrl', 'Control', 'ControlLeft'))).toBeUndefined();
  });
});
