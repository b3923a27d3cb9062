import fc from 'fast-check';
import { expect, test } from 'vitest';
import { marksAt } from '../../src-main/shared/line-marks';
import { anyStyle, anyWord, newMirror, newScreen } from './screens';

const numbered = (count: number, text = 'x'.repeat(150)) =>
  Array.from({ length: count }, (_, line) => `${line} ${text}`);
const printed = (lines: string[]) => lines.map((line) => `\x1b[32m${line}\x1b[m\r\n`).join('');
const anyCase = { matchCase: false, limit: 100 };

test('no width loses a line, and the limit counts lines and not rows', () => {
  const { screen } = newScreen(200, 50, 10_000);
  const lines = numbered(9900);
  screen.write(printed(lines));
  for (const cols of [100, 50, 25, 12, 6, 3, 2, 200]) {
    screen.resize({ cols, rows: 50 });
    expect(screen.read() === lines.join('\n'), `at ${cols} columns`).toBe(true);
  }
  screen.write(printed(numbered(1000, 'more')));
  expect(screen.read().split('\n')).toHaveLength(10_049);
});

test('the history prints the same cells as the output did, at any width', () => {
  const anyLine = fc.array(
    fc.oneof(
      anyWord.filter((word) => word !== '\t'),
      anyStyle,
    ),
    { maxLength: 8 },
  );
  const anyWidth = fc.integer({ min: 4, max: 30 });
  fc.assert(
    fc.property(
      fc.array(anyLine, { maxLength: 20, size: 'max' }),
      anyWidth,
      anyWidth,
      (lines, cols, later) => {
        const output = `${lines.map((line) => `${line.join('')}\x1b[m\x1b[K\r\n`).join('')}end\r\n`;
        const { screen } = newScreen(cols, 3, 30);
        screen.write(output);
        const [actual, expected] = [newMirror(later, 3, 1000), newMirror(later, 3, 1000)];
        actual.write(screen.history());
        expected.write(output);
        expect(actual.describe().normal).toEqual(expected.describe().normal);
      },
    ),
    { seed: 3, numRuns: Number(process.env.RUNS ?? 200) },
  );
});

test('links, a background to the edge, gaps and prompt marks outlast the rows that held them', () => {
  const { screen } = newScreen(20, 3, 5000);
  const first =
    '\x1b]133;A\x07\x1b]8;;https://example.com/\x07link\x1b]8;;\x07\x1b[3Cgap\x1b[44m\x1b[K\x1b[m\r\n';
  screen.write(first + printed(numbered(4000, 'y')));
  const [actual, expected] = [newMirror(40, 3, 5000), newMirror(40, 3, 0)];
  actual.write(screen.scrollback());
  expected.write(first);
  expect(actual.describe().normal[0]).toEqual(expected.describe().normal[0]);
  expect([0, 1].map((y) => marksAt(actual.terminal, y))).toEqual([['A'], []]);
  expect(screen.history().split('\x1b]133')).toHaveLength(2);
});

test.each([
  ['erasing the scrollback', '\x1b[3J', 2],
  ['a reset', '\x1bc', 0],
  ["erasing the alternate screen's", '\x1b[?1049h\x1b[3J\x1b[?1049l', 3000],
])('%s', (_name, sequence, left) => {
  const { screen } = newScreen(200, 3, 10_000);
  screen.write(printed(numbered(3000)) + sequence);
  expect(screen.read().split('\n').filter(Boolean)).toHaveLength(left);
});

test('output with no line end is evicted too, and a long line is read whole', () => {
  const { screen } = newScreen(100, 3, 500);
  screen.write(`${'a'.repeat(200_000)}\r\n`);
  expect(screen.read() === 'a'.repeat(200_000)).toBe(true);
  for (let count = 0; count < 80; count++) screen.write('b'.repeat(65_536));
  expect(screen.read().length).toBeLessThan(2_300_000);
  expect(screen.read()).not.toContain('a');
});

test('a copy is told to start again when a resize reaches past the rows that are kept', () => {
  const { screen } = newScreen(1000, 5, 10_000);
  screen.write(printed(numbered(500)));
  expect(screen.resize({ cols: 1000, rows: 10 })).toBe('resized');
  expect(screen.resize({ cols: 1000, rows: 200 })).toBe('rebuilt');
  expect(screen.read()).toBe(numbered(500).join('\n'));
});

test('a saved cursor stays at its place on the screen, whatever the scrollback', () => {
  const cursors = [0, 1000].map((scrollback) => {
    const mirror = newMirror(10, 4, scrollback);
    mirror.write('\n\n\x1b7\n\n\n\x1b8');
    return mirror.describe().shown.cursor;
  });
  expect(cursors).toEqual([
    [0, 2],
    [0, 2],
  ]);
});

test('a search numbers lines as reading does, across wraps, styles and both screens', () => {
  const { screen } = newScreen(30, 5, 3000);
  const lines = numbered(5000).map((line, index) => (index % 700 ? line : `${line}Ca\x1b[1mfé (a.b)`));
  screen.write(`${printed(lines)}\x1b[?1049h\x1b[Hthe CAFÉ (A.B) editor`);
  const expected = screen
    .read()
    .split('\n')
    .flatMap((text, index) => (/café/i.test(text) ? [{ line: index + 1, text }] : []));
  expect(expected).toHaveLength(6);
  expect(screen.search({ text: 'café (a.b)', ...anyCase })).toEqual(expected);
  expect(screen.search({ text: 'café (a.b)', ...anyCase, limit: 2 })).toEqual(expected.slice(-2));
  expect(screen.search({ text: 'CAFÉ', ...anyCase, matchCase: true })).toEqual(expected.slice(-1));
  expect(screen.search({ text: 'café .a', ...anyCase })).toEqual([]);
});

test('a match in a very long line comes with its surroundings', () => {
  const { screen } = newScreen();
  screen.write(`${'a'.repeat(3000)}needle${'b'.repeat(3000)}`);
  expect(screen.search({ text: 'needle', ...anyCase })).toEqual([
    { line: 1, text: `${'a'.repeat(100)}needle${'b'.repeat(394)}` },
  ]);
});
