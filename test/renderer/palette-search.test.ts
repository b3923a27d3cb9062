import { expect, test } from 'vitest';
import type { PaletteEntry } from '../../src-renderer/palette/page';
import { searchOver } from '../../src-renderer/palette/search';

const entry = (title: string, detail?: string): PaletteEntry => ({
  key: title,
  title,
  detail,
  choose: () => undefined,
});

const ENTRIES = [
  entry('Pane: zoom', 'Show one pane of a split alone.'),
  entry('Pane: split', 'Split a pane in two.'),
  entry('Split right'),
  entry('Task: new', 'Start a task in a Git worktree.'),
];
const search = searchOver(ENTRIES);
const titles = (text: string) => search(text).map((match) => match.entry.title);

test('blank text lists every entry in its order', () => {
  expect(search('  ').map((match) => match.entry)).toEqual(ENTRIES);
});

test('titles come first, best first, then details, and no entry comes twice', () => {
  expect(titles('split')).toEqual(['Split right', 'Pane: split', 'Pane: zoom']);
});

test('a title matches by a few letters of its words, and reports their indexes', () => {
  expect(search('spl ri')).toMatchObject([{ entry: { title: 'Split right' }, inTitle: [0, 1, 2, 6, 7] }]);
});

test('a loose abbreviation matches, and ranks below a closer match', () => {
  const entries = [entry('Merge the tab into the previous window'), entry('mrgtab')];
  expect(searchOver(entries)('mrgtab').map((match) => match.entry)).toEqual(entries.toReversed());
});

test('a detail matches by substring only, in any case', () => {
  expect(titles('WORKTREE')).toEqual(['Task: new']);
  expect(titles('git')).toContain('Task: new');
  expect(titles('wrktree')).toEqual([]);
});

test('every word must match, in the title or the detail', () => {
  expect(search('git new')).toMatchObject([
    { entry: { title: 'Task: new' }, inTitle: [6, 7, 8], inDetail: [18, 19, 20] },
  ]);
  expect(titles('git zoom')).toEqual([]);
});

test('a search returns at most 100 matches, but blank text is not limited', () => {
  const many = searchOver(Array.from({ length: 150 }, (_, index) => entry(`Tab ${index}`, 'shop')));
  expect(['tab', 'shop', ''].map((text) => many(text).length)).toEqual([100, 100, 150]);
});
