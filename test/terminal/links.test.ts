import { hostname } from 'node:os';
import { expect, test } from 'vitest';
import { placesOf } from '../../src-main/commands/app/terminal-files';
import { findLinks } from '../../src-renderer/terminal/find-links';
import { newMirror } from '../keeper/screens';

/** The links that touch a row of a terminal 40 columns wide. */
function linksIn(lines: string[], row = 0) {
  const { terminal, write } = newMirror(40, 10, 10);
  write(lines.join('\r\n'));
  return findLinks(terminal.buffer.active as any, row, 40);
}
const addressesIn = (lines: string[], row = 0) =>
  linksIn(lines, row).flatMap(({ target }: any) => target.url ?? []);

test.each([
  ['src/cart.js:3:10: error', { path: 'src/cart.js', line: 3, column: 10 }],
  ['at run (/abs/x.js:12)', { path: '/abs/x.js', line: 12 }],
  ['a.ts(4,7): error', { path: 'a.ts', line: 4, column: 7 }],
  ['File "/a b/c.py", line 9', { path: '/a b/c.py', line: 9 }],
  ['File "c.py", line 9', { path: 'c.py', line: 9 }],
  ['Makefile:3: stop', { path: 'Makefile', line: 3 }],
  ['⏺ Update(app/[id]/é.tsx)', { path: 'app/[id]/é.tsx' }],
  ['see [~/notes.md].', { path: '~/notes.md' }],
  ['C:\\src\\a.cs:5', { path: 'C:\\src\\a.cs', line: 5 }],
  ['at file:///a/b.mjs:1:2', { path: 'file:///a/b.mjs', line: 1, column: 2 }],
  ['(https://a.invalid/x_(y)).', { url: 'https://a.invalid/x_(y)' }],
])('%s', (line, target) => expect(linksIn([line]).map((link) => link.target)).toEqual([target]));

test('a link after wide characters has its own cells', () => {
  expect(linksIn(['漢字😀 a/b.c:1 x'])).toMatchObject([{ start: { x: 7, y: 0 }, end: { x: 13, y: 0 } }]);
});

const url = `https://a.invalid/${'0123456789'.repeat(7)}`;
const broken = (width: number, before = '', after = '') =>
  url.match(new RegExp(`.{1,${width}}`, 'g'))!.map((part) => before + part.padEnd(after ? width : 0) + after);

test.each([
  ['by the terminal', [url]],
  ['at the edge', broken(40)],
  ['with an indent and a margin', broken(35, '  ')],
  ['in a box', broken(30, '│ ', ' │')],
])('an address that is broken %s is whole from each of its rows', (_how, lines) => {
  for (const row of [0, 1, 2]) expect(addressesIn(lines, row)).toEqual([url]);
});

test.each([
  ['a short one', 'https://a.invalid/x', 'next'],
  ['one that a word wrap put last', 'read more about at https://a.invalid/x', 'next'],
  ['one above another', 'https://a.invalid/'.padEnd(40, 'x'), 'https://b.invalid/'],
])('%s is not joined to the next row', (_what, first, second) => {
  expect(addressesIn([first, second])).toEqual([first.split(' ').at(-1)]);
});

test.each([
  ['b/x.js', ['/p/src/b/x.js', '/p/b/x.js', '/p/src/x.js', '/p/x.js']],
  [`file://${hostname()}/a%20b`, ['/a b']],
  ['file://elsewhere.invalid/a', []],
  ['file:////elsewhere.invalid/share', []],
  ['\\\\elsewhere.invalid\\share\\a', []],
  ['\\??\\UNC\\elsewhere.invalid\\a', []],
  ['file:///a%0Ab', []],
])('%s is looked for at %j', (printed, places) =>
  expect(placesOf(printed, ['/p/src', '/p'])).toEqual(places),
);
