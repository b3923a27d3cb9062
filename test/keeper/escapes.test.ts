import { hostname } from 'node:os';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COLOURS, cut, newScreen } from './screens';

function eventsFor(output: string) {
  const { screen, received } = newScreen();
  for (const character of output) screen.write(character);
  return received;
}

test.each([
  ['\x1b[c', '\x1b[?1;2c'],
  ['\x1b[5n', '\x1b[0n'],
  ['ab\r\ncde\x1b[6n', '\x1b[2;4R'],
  ['\x1b[?2004h\x1b[?2004$p', '\x1b[?2004;1$y'],
  ['\x1b[>q', '\x1bP>|Mullion\x1b\\'],
  ['\x1b[18t', '\x1b[8;6;40t'],
  ['\x1b[14t', '\x1b[4;102;320t'],
  ['\x1b[16t', '\x1b[6;17;8t'],
  ['\x1b[?u', '\x1b[?0u'],
  ['\x1b[>5u\x1b[?u', '\x1b[?5u'],
  ['\x1b[?2027$p', '\x1b[?2027;2$y'],
  ['\x1b[?2027h\x1b[?2027$p', '\x1b[?2027;1$y'],
  ['\x1b[?2027h\x1bc\x1b[?2027$p', '\x1b[?2027;2$y'],
  ['\x1b[?2031$p', '\x1b[?2031;2$y'],
  ['\x1b[?2031h\x1b[?2031$p', '\x1b[?2031;1$y'],
  ['\x1b[?996n', '\x1b[?997;2n'],
  ['\x1bP$qm\x1b\\', '\x1bP1$r0m\x1b\\'],
  ['\x1b[4:3m\x1bP$qm\x1b\\', '\x1bP1$r0;4:3m\x1b\\'],
  ['\x1b[1;31;48;2;1;2;3m\x1bP$qm\x1b\\', '\x1bP1$r0;31;48;2;1;2;3;1m\x1b\\'],
  ['\x1bP$q q\x1b\\', '\x1bP1$r2 q\x1b\\'],
  ['\x1b[5 q\x1bP$q q\x1b\\', '\x1bP1$r5 q\x1b\\'],
  ['\x1b]10;?\x07', '\x1b]10;rgb:1111/2222/3333\x1b\\'],
  ['\x1b]11;?\x1b\\', '\x1b]11;rgb:abab/cdcd/efef\x1b\\'],
  ['\x1b]4;1;?\x07', '\x1b]4;1;rgb:cccc/0000/0000\x1b\\'],
  ['\x1b]4;110;?\x07', '\x1b]4;110;rgb:8787/afaf/d7d7\x1b\\'],
  ['\x1b]11;#102030\x07\x1b]11;?\x07', '\x1b]11;rgb:1010/2020/3030\x1b\\'],
  ['\x1b]11;#102030\x07\x1b]111\x07\x1b]11;?\x07', '\x1b]11;rgb:abab/cdcd/efef\x1b\\'],
  ['\x1b]99;i=a1:p=?;\x1b\\', '\x1b]99;i=a1:p=?;o=always:p=title,body,?\x1b\\'],
])('%j is answered once', (query, answer) => expect(eventsFor(query).replies).toEqual([answer]));

test('the clipboard and the title are never read back', () => {
  expect(eventsFor('\x1b]52;c;?\x07\x1b]0;rm -rf\x07\x1b[21t\x1b[20t').replies).toEqual([]);
});

test.each([
  ['\x07', ['']],
  ['\x1b]0;a title is no bell\x07', []],
  ['\x1b]9;Build done\x07', ['Build done']],
  ['\x1b]9;3 tests failed\x07', ['3 tests failed']],
  ['\x1b]9;4;1;50\x07\x1b]9;9;/tmp\x07', []],
  ['\x1b]777;notify;Agent;needs you; now\x07', ['Agent: needs you; now']],
  ['\x1b]777;precmd\x07', []],
  ['\x1b]99;;Hello\x1b\\', ['Hello']],
  ['\x1b]99;i=1:d=0;Agent\x1b\\\x1b]99;i=1:p=body:e=1;ZG9uZQpub3c=\x1b\\', ['Agent: done now']],
  ['\x1b]99;i=1:p=?;\x1b\\\x1b]99;i=1:p=close;\x1b\\', []],
])('%j marks %j', (output, marks) => expect(eventsFor(output).marks).toEqual(marks));

test.runIf(process.platform === 'linux').each([
  [`\x1b]7;file://${hostname()}/tmp/caf%C3%A9%20x\x07`, ['/tmp/café x']],
  ['\x1b]9;9;"/tmp/a b"\x07', ['/tmp/a b']],
  ['\x1b]7;file://another-host.invalid/tmp\x07', []],
  ['\x1b]7;file:///tmp/%0Aa\x07\x1b]7;file:///%\x07\x1b]9;9;//server/share\x07\x1b]9;9;relative\x07', []],
])('%j reports the directories %j', (output, cwds) => expect(eventsFor(output).cwds).toEqual(cwds));

test.each([
  [`c;${btoa('one')}`, ['one']],
  [`;${Buffer.from('é漢\n').toString('base64')}`, ['é漢\n']],
  [`pc;${btoa('both')}`, ['both']],
  [`p;${btoa('primary')}`, []],
  ['c;?', []],
  ['c;', []],
  ['c;not base64!', []],
])('OSC 52 with %j copies %j', (data, copies) =>
  expect(eventsFor(`\x1b]52;${data}\x07`).copies).toEqual(copies),
);

test('a copy of one byte over the limit is refused whole', () => {
  const { screen, received } = newScreen();
  for (const length of [2 ** 20, 2 ** 20 + 1]) screen.write(`\x1b]52;c;${btoa('x'.repeat(length))}\x07`);
  expect(received.copies).toEqual(['x'.repeat(2 ** 20), null]);
});

test.each([
  ['1;42', { state: 'normal', percent: 42 }],
  ['1;900', { state: 'normal', percent: 100 }],
  ['1;-3', { state: 'normal', percent: 0 }],
  ['2', { state: 'error', percent: null }],
  ['3;50', { state: 'indeterminate', percent: null }],
  ['4;7', { state: 'paused', percent: 7 }],
  ['0;', undefined],
  ['9;1', undefined],
])('progress %j is %j', (data, progress) =>
  expect(eventsFor(`\x1b]9;4;${data}\x07`).progress).toEqual([progress]),
);

test('a program that asked is told of each change of theme, once', () => {
  const { screen, received } = newScreen();
  const dark = { scrollback: 100, colours: { ...COLOURS, background: '#000000' } };
  screen.configure(dark);
  screen.write('\x1b[?2031h');
  for (const options of [dark, { ...dark, colours: COLOURS }, dark, dark]) screen.configure(options);
  expect(received.replies).toEqual(['\x1b[?997;2n', '\x1b[?997;1n']);
});

test('a huge repeat count does no more than fill the screen', () => {
  const { screen } = newScreen();
  screen.write([...'LMSTIZ'].map((final) => `\x1b[2147483647${final}`).join(''));
  screen.write('\rx\x1b[2147483647b');
  expect(screen.read()).toBe('x'.repeat(1001));
});

test('neither combining marks nor a link can swell one cell without limit', () => {
  const { screen } = newScreen(10, 4, 6);
  screen.write(`\x1b]8;;https://example.com/${'x'.repeat(100_000)}\x07e${'\u0301'.repeat(100_000)}`);
  expect(screen.snapshot().length).toBeLessThan(5000);
});

test('a link that is redrawn for ever pushes out no other, and only the oldest of too many are forgotten', () => {
  const { screen } = newScreen();
  const link = (name: string | number) => `\r\x1b]8;;https://example.com/${name}\x07link\x1b]8;;\x07`;
  screen.write(`${link('first')}\n${link('redrawn').repeat(20_000)}`);
  expect(screen.snapshot().match(/example\.com\/\w+/g)).toEqual(['example.com/first', 'example.com/redrawn']);
  screen.write(Array.from({ length: 20_000 }, (_, index) => link(index)).join(''));
  expect(screen.snapshot().match(/example\.com\/\w+/g)).toEqual(['example.com/19999']);
});

test('no output throws, or gets its own text typed back with a line end or a command in it', () => {
  const anyPiece = fc.oneof(
    fc.constantFrom(
      ...['4', '7', '8', '9', '9;9', '10', '52', '99', '777', '0'].map((code) => `\x1b]${code};`),
    ),
    fc.constantFrom(
      '\x1b[',
      '\x1bP$q',
      '\x07',
      '\x1b\\',
      '\x9c',
      ';',
      ':',
      '?',
      'i=',
      'p=?',
      'e=1',
      'd=0',
      'notify;',
    ),
    fc.constantFrom('file://', '$(reboot)', '\r\n', '99999999999', '%', '\u202e', 'n', 'c', 't', 'b', '$p'),
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  fc.assert(
    fc.property(
      fc.array(anyPiece, { maxLength: 80, size: 'max' }),
      fc.integer({ min: 1, max: 40 }),
      (pieces, length) => {
        const { screen, received } = newScreen(10, 4, 6);
        for (const piece of cut(pieces.join(''), [length])) screen.write(piece);
        screen.resize({ cols: length, rows: 3 });
        screen.replace(screen.history());
        for (const reply of received.replies) expect(reply).toMatch(/^\x1b[^\r\n()]*$/);
        for (const text of [...received.titles, ...received.marks])
          expect(text).toMatch(/^[^\p{Cc}\u202e]*$/u);
      },
    ),
    { seed: 3, numRuns: Number(process.env.RUNS ?? 300) },
  );
});
