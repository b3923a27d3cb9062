import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyMode, anyMove, anyStyle, anyWord, newMirror, newScreen } from './screens';

const anyOutput = fc
  .array(fc.oneof(anyWord, anyWord, anyStyle, anyMove, anyMode, fc.constant('\r\n')), {
    maxLength: 60,
    size: 'max',
  })
  .map((parts) => parts.join(''));

/** Compares a viewer that saw everything with one that joined after `before`, on a dirty terminal. */
function expectSameAfterJoining(before: string, after: string) {
  const { screen } = newScreen(10, 4, 6);
  const [fromStart, lateViewer] = [newMirror(10, 4, 6), newMirror(10, 4, 6)];
  screen.write(before);
  fromStart.write(before + after);
  lateViewer.write('\x1b[?1049h\x1b[?25l\x1b[20h\x1b[41mold text\x1b]0;unfinished');
  lateViewer.write(screen.snapshot() + after);
  expect(lateViewer.describe()).toEqual(fromStart.describe());
}

test('a snapshot restores every cell, both screens, the cursor and the modes', () => {
  fc.assert(
    fc.property(anyOutput, (output) => expectSameAfterJoining(output, '')),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 300) },
  );
});

test.each([
  ['style', '\x1b[1;4:3;38;2;1;2;3m', 'x'],
  ['pending wrap', '0123456789', 'x'],
  ['pending wrap after a wide character', '01234567漢', 'x'],
  ['scroll region', 'a\r\nb\r\nc\r\nd\x1b[2;3r\x1b[3H', '\n\nx'],
  ['saved cursor', '\x1b[2;5H\x1b[31m\x1b7\x1b[m\x1b[H', '\x1b8x'],
  ['way back from the alternate screen', '$ vim\r\n\x1b[?1049h\x1b[44m\x1b[3;3Hfile', '\x1b[?1049l$ '],
  ['tab stops', '\x1b[3g\x1b[4G\x1bH\r', '\tx'],
  ['line drawing', '\x1b)0\x0e', 'lqk\x0fq'],
  ['insert mode', 'abc\r\x1b[4h', 'x'],
  ['keyboard flags on each screen', '\x1b[>1u\x1b[>3u\x1b[?1049h\x1b[>7u', '\x1b[?1049l\x1b[<u'],
  ['widths', '⚠️\x1b[?2027h⚠️🇳🇴', '👩‍👧'],
  ['open link', '\x1b]8;id=1;https://example.com/\x07a', 'b'],
])('what follows a snapshot finds the same %s', (_name, before, after) =>
  expectSameAfterJoining(before, after),
);

test('a snapshot may be taken in the middle of any sequence', () => {
  const output =
    'a\x1b[38;5;\n200mb\x1b]8;;https://example.com/\x1b\\c\x1b]8;;\x07\x1bP$qm\x1b\\\x1b(0q\x9b?25ld';
  for (let at = 0; at < output.length; at++) expectSameAfterJoining(output.slice(0, at), output.slice(at));
});

test('history keeps the text of both screens and none of the modes', () => {
  const { screen } = newScreen();
  screen.write('\x1b[31mshell\r\n\x1b[?1049h\x1b[H\x1b[?1002h\x1b[?2004h\x1b[?25l\x1b[?1heditor');
  const [revived, expected] = [newMirror(40, 6, 100), newMirror(40, 6, 100)];
  revived.write(screen.history());
  expected.write('\x1b[31mshell\r\neditor\x1b[m\r\n');
  expect(revived.describe()).toEqual(expected.describe());
});

test('reading joins wrapped lines, keeps their spaces, and can keep only the last ones', () => {
  const { screen } = newScreen(10, 4);
  screen.write('first\r\n\r\n012345678 and 漢字漢字漢字\r\nlast\r\n');
  expect(screen.read()).toBe('first\n\n012345678 and 漢字漢字漢字\nlast');
  expect(screen.read(2)).toBe('012345678 and 漢字漢字漢字\nlast');
  expect(screen.read(0)).toBe('');
});
