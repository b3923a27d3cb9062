import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anchorOf, commentOn, promptOf } from '../../src-renderer/review/comments';
import { lineOf, parsePatch } from '../../src-renderer/review/patch';
import { inTreeOrder, rowsOf } from '../../src-renderer/review/rows';
import { treeOf } from '../../src-renderer/review/tree';

const fileAt = (path: string) => ({ path, status: 'modified' as const, added: 1, removed: 1, blobs: 'a..b' });
const contents = (text: string) => parsePatch(text).changes.map(({ content }) => content);

test('line endings show only where they differ, and nothing hides in a line', () => {
  expect(contents('@@ -1,2 +1,2 @@\n a\r\n-b\r\n+c\r')).toEqual(['a', 'b', 'c']);
  expect(contents('@@ -1 +1 @@\n-b\r\n+b')).toEqual(['b␍', 'b']);
  expect(contents('@@ -1 +1 @@\n-b\r\n+c\n\\ No newline at end of file')).toEqual(['b', 'c']);
  expect(contents('@@ -1 +1 @@\n--- a\n+++ \tb\x1b\u202e')).toEqual(['-- a', '++ \tb<U+001B><U+202E>']);
  expect(contents(`@@ -0,0 +1 @@\n+${'x'.repeat(2500)}`)[0]).toMatch(/^x{2000}… \(500 more characters\)$/);
  expect(parsePatch('@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a').note).toBe(
    'It now ends with a newline.',
  );
});

test('a comment follows its lines, takes the nearest of equal ones, and says when they are gone', () => {
  const before = parsePatch('@@ -1,1 +1,3 @@\n }\n+a\n+}').changes;
  const comment = { ...commentOn('f', [before[2]!], 'id'), text: 'Why? ' };
  const after = parsePatch('@@ -1,1 +1,4 @@\n }\n+new\n+a\n+}').changes;
  expect(lineOf(anchorOf(comment, after)!)).toBe(4);
  expect(promptOf([comment], () => after)).toContain('1. f, line 4:\n> +}\nWhy?');
  expect(promptOf([comment], () => [])).toContain('1. f, line 3, as it was then:');
});

test('in either layout every line is drawn once, and each comment just below its line', () => {
  const signs = fc.array(fc.constantFrom(' ', '+', '-'), { minLength: 1, maxLength: 60, size: 'max' });
  const check = fc.property(signs, fc.nat(), fc.constantFrom('split', 'stacked'), (all, pick, layout) => {
    const patch = parsePatch(`@@ -1,9 +1,9 @@\n${all.map((sign, index) => sign + index).join('\n')}`);
    const line = patch.changes[pick % all.length]!;
    const display = {
      patches: new Map([['f', { blobs: 'a..b', isWhole: false, patch }]]),
      ...{ folded: new Map(), whole: new Set<string>(), asked: new Set<string>() },
      notes: { comments: [commentOn('f', [line], 'id')], viewed: [] },
    };
    const rows = rowsOf([fileAt('f')], display, layout);
    const drawn = rows.flatMap((row) => (row.kind === 'lines' ? row.changes : []));
    for (const hidden of ['insert', 'delete']) {
      const side = (changes) => changes.filter(({ type }) => type !== hidden);
      expect(side(drawn)).toEqual(side(patch.changes));
    }
    const above = rows[rows.findIndex(({ kind }) => kind === 'comment') - 1]!;
    expect(above.kind === 'lines' && above.changes.slice(-2)).toContain(line);
    expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
  });
  fc.assert(check, { seed: 1 });
});

test('the tree lists folders first, joins chains of them, and has the order of the list', () => {
  const files = inTreeOrder(['z', 'a.js', 'a/b/c/2', 'a/b/c/d/1', 'a-b/x'].map(fileAt));
  const rows = treeOf(files, new Set());
  expect(rows.map(({ name, depth }) => ' '.repeat(depth) + name)).toEqual([
    'a/b/c',
    ' d',
    '  1',
    ' 2',
    'a-b',
    ' x',
    'a.js',
    'z',
  ]);
  expect(rows.flatMap(({ file }) => file ?? [])).toEqual(files);
  expect(treeOf(files, new Set(['a/b/c/']))).toHaveLength(5);
});
