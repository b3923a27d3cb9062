// Checked against the Unicode Character Database, as the system's package has it.
import { readFileSync } from 'node:fs';
import { Terminal } from '@xterm/headless';
import { expect, test } from 'vitest';
import { widthOf } from '../../src-main/shared/character-widths';
import { applySharedEmulation } from '../../src-main/shared/emulation';
import { newMirror, newScreen } from '../keeper/screens';

const records = (file: string) =>
  readFileSync(`/usr/share/unicode/${file}`, 'utf8')
    .split('\n')
    .map((line) =>
      line
        .replace(/#.*/, '')
        .split(';')
        .map((field) => field.trim()),
    )
    .filter(([first]) => first) as [string, string][];

function propertyIn(file: string): Map<number, string> {
  const values = new Map<number, string>();
  for (const [range, value] of records(file)) {
    const [first, last = first] = range.split('..').map((hex) => parseInt(hex, 16)) as [number, number?];
    for (let code = first; code <= last; code++) values.set(code, value);
  }
  return values;
}

const textOf = (codes: string) =>
  String.fromCodePoint(...codes.match(/\w+/g)!.map((hex) => parseInt(hex, 16)));

function cellsOf(text: string): number {
  const { screen, received } = newScreen();
  screen.write(`${text}\x1b[6n`);
  return Number(/;(\d+)R/.exec(received.replies[0]!)![1]) - 1;
}

/** Unicode 16 changed these, and the system's data may be older. */
const CHANGED = /[\u2630-\u2637\u268a-\u268f\u4dc0-\u4dff\u{1d300}-\u{1d356}\u{1d360}-\u{1d376}]|\u{1171e}/u;

test('every assigned character has the width that its properties give it', () => {
  const [eastAsian, syllables] = [propertyIn('EastAsianWidth.txt'), propertyIn('HangulSyllableType.txt')];
  const breaks = propertyIn('auxiliary/GraphemeBreakProperty.txt');
  const categories = propertyIn('extracted/DerivedGeneralCategory.txt');
  const wrong = [...categories].filter(([code, category]) => {
    if (/^C[cns]/.test(category) || code === 0xad || CHANGED.test(String.fromCodePoint(code))) return false;
    const isInvisible = /^M[ne]/.test(category) || (category === 'Cf' && breaks.get(code) !== 'Prepend');
    const isZero = isInvisible || /^[VT]$/.test(syllables.get(code) ?? '');
    return widthOf(code) !== (isZero ? 0 : /^[WF]$/.test(eastAsian.get(code) ?? '') ? 2 : 1);
  });
  expect(categories.size).toBe(0x110000);
  expect(wrong).toEqual([]);
});

test('in mode 2027 every emoji is one wide cell, also after a snapshot', () => {
  const emoji = records('emoji/emoji-test.txt').flatMap(([codes, status]) =>
    status === 'fully-qualified' ? textOf(codes) : [],
  );
  const { screen } = newScreen(4, 4, emoji.length);
  const { terminal, write } = newMirror(4, 4, emoji.length);
  screen.write(`\x1b[?2027h${emoji.join('|\r\n')}|`);
  write(screen.snapshot());
  const cells = (y: number) => [0, 2].map((x) => terminal.buffer.active.getLine(y)!.getCell(x)!.getChars());
  expect(emoji.length).toBeGreaterThan(3600);
  expect(emoji.filter((each, y) => cells(y).join() !== `${each},|`)).toEqual([]);
});

test.each([
  ['⚠️', 1, 2],
  ['✔️', 1, 2],
  ['1️⃣', 1, 2],
  ['👩‍👩‍👧', 6, 2],
  ['👍🏽', 4, 2],
  ['🇳🇴🇸', 3, 3],
  ['\u1112\u1161\u11ab', 2, 2],
  ['e\u0301\u200bx', 2, 2],
  ['\u2630', 2, 2],
  // New in Unicode 16 and 17: two emoji, and a combining mark.
  ['\u{1fae9}', 2, 2],
  ['\u{1faea}', 2, 2],
  ['a\u1acf', 1, 1],
])('%s takes %i cells, and %i in mode 2027', (text, usual, inMode) => {
  expect([cellsOf(text), cellsOf(`\x1b[?2027h${text}`)]).toEqual([usual, inMode]);
});

test('a viewer counts clusters as a keeper of 0.1.0 does, until a newer one sends a snapshot', async () => {
  const terminal = new Terminal({ cols: 40, rows: 6, allowProposedApi: true });
  applySharedEmulation(terminal);
  const columnAfter = (text: string) =>
    new Promise((done) => terminal.write(`${text}⚠️`, () => done(terminal.buffer.active.cursorX)));
  expect(await columnAfter('\x1bc')).toBe(2);
  expect(await columnAfter(newScreen().screen.snapshot())).toBe(1);
  expect(await columnAfter('\x1bc')).toBe(1);
});
