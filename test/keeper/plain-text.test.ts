import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PlainTextSkipper } from '../../src-main/keeper/screen/plain-text';
import { anyMode, anyMove, anyStyle, anyWord, cut, newMirror, newScreen } from './screens';

const joined = (part: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(part, { maxLength, size: 'max' }).map((parts) => parts.join(''));
const anyState = joined(fc.oneof(anyWord, anyStyle, anyMove, anyMode), 8);
const anyLine = joined(fc.oneof(anyWord, anyStyle, fc.constantFrom('\r', '\n', '\x1b[K', '\x1b[1K')), 4);
/** Styles may occur only early in a flood, so that they must survive being skipped. */
const anyFlood = fc
  .tuple(
    joined(
      anyLine.map((line) => `${line}\r\n`),
      6,
    ),
    anyWord,
    fc.integer({ min: 0, max: 30 }),
    anyLine,
  )
  .map(([head, word, lines, tail]) => `${head.repeat(300)}${`${word}\r\n`.repeat(lines)}${tail}`);

test('skipping plain text leaves the same screen as parsing all of it', () => {
  const anyOutput = fc.tuple(anyState, anyFlood, anyState, anyFlood);
  const anyCuts = fc.array(fc.integer({ min: 1, max: 5000 }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(anyOutput, anyCuts, (sections, cuts) => {
      const { screen: skipping } = newScreen(10, 4, 6);
      const { screen: parsing } = newScreen(10, 4, 6);
      for (const piece of sections.flatMap((section) => cut(section, cuts))) {
        skipping.write(piece);
        parsing.write(piece);
        // Reading a screen parses all pending text.
        parsing.read(0);
      }
      const [actual, expected] = [newMirror(10, 4, 6), newMirror(10, 4, 6)];
      actual.write(`${skipping.snapshot()}x`);
      expected.write(`${parsing.snapshot()}x`);
      expect(actual.describe()).toEqual(expected.describe());
    }),
    { seed: 2, numRuns: Number(process.env.RUNS ?? 80) },
  );
});

test('the fewest lines that allow a skip still overwrite a full screen below the cursor', () => {
  const start = `${'old-text!\r\n'.repeat(12)}\x1b[1;6H`;
  for (let lines = 5; lines < 20; lines++) {
    const { screen } = newScreen(10, 4, 6);
    const [actual, expected] = [newMirror(10, 4, 6), newMirror(10, 4, 6)];
    const pieces = [start, `\x1b[32m${'skipped\r\n'.repeat(500)}`, 'a\r\n'.repeat(lines)];
    pieces.forEach((piece) => screen.write(piece));
    actual.write(screen.snapshot());
    expected.write(pieces.join(''));
    expect(actual.describe()).toEqual(expected.describe());
  }
});

test('the preview of a flood is short, and shows the same screen as all of it', () => {
  const { screen } = newScreen(10, 4, 0);
  const flood = `\x1b[32m${Array.from({ length: 3000 }, (_, line) => `${line}\r\n`).join('')}last`;
  screen.write(flood);
  const [actual, expected] = [newMirror(10, 4, 0), newMirror(10, 4, 0)];
  actual.write(screen.preview());
  expected.write(flood);
  expect(actual.describe()).toEqual(expected.describe());
  expect(screen.preview().length).toBeLessThan(200);
});

function countingSkipper() {
  const parsed = { length: 0 };
  const skipper = new PlainTextSkipper({
    parse: (text) => (parsed.length += text.length),
    linesToEvict: () => 100,
  });
  return { skipper, parsed };
}

test('a coloured log is almost never parsed, wherever it is cut', () => {
  const { skipper, parsed } = countingSkipper();
  const log = '\x1b[1;32mok\x1b[0m compiled some/file.ts\x1b[K\r\n'.repeat(20_000);
  for (let at = 0; at < log.length; at += 4093) skipper.write(log.slice(at, at + 4093));
  skipper.flush();
  expect(parsed.length).toBeLessThan(log.length / 50);
});

test('text without line ends cannot pile up', () => {
  const { skipper, parsed } = countingSkipper();
  for (let count = 0; count < 100; count++) skipper.write('x'.repeat(65_536));
  expect(skipper.pendingLength).toBeLessThanOrEqual(4 * 1024 * 1024);
  expect(parsed.length + skipper.pendingLength).toBe(100 * 65_536);
});
