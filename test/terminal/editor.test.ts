import { expect, test } from 'vitest';
import { chosenEditor, editorCommand } from '../../src-main/launch/editor';
import { settingsSchema } from '../../src-main/settings/schema';

const at = { path: '/work/a b.js', line: 3, column: 10 };

test.each([
  [['code', '-r'], ['code', '-r', '--goto', '/work/a b.js:3:10'], false],
  [['C:\\VS Code\\bin\\Code.CMD'], ['C:\\VS Code\\bin\\Code.CMD', '--goto', '/work/a b.js:3:10'], false],
  [['/usr/bin/nvim'], ['/usr/bin/nvim', '+call cursor(3,10)', '/work/a b.js'], true],
  [['nano'], ['nano', '+3,10', '/work/a b.js'], true],
  [['mine'], ['mine', '/work/a b.js'], true],
  [['mine', '-l{line}', '{path}#{column}'], ['mine', '-l3', '/work/a b.js#10'], true],
])('%j is run as %j', (editor, command, needsTerminal) => {
  expect(editorCommand(editor, at)).toEqual({ command, needsTerminal });
});

test('with no line, an editor opens the file where it was left', () => {
  expect(editorCommand(['vim'], { path: '/a' }).command).toEqual(['vim', '/a']);
});

test('the file is never the program, and its name is never a template', () => {
  expect(editorCommand(['{path}'], at).command[0]).toBe('{path}');
  expect(editorCommand(['hx'], { path: '/{line}$&', line: 2 }).command).toEqual(['hx', '/{line}$&:2:1']);
});

test('the setting, as a list or a line, comes before VISUAL and EDITOR', () => {
  const env = { VISUAL: '"my editor" -w', EDITOR: 'ed' };
  const { editor } = settingsSchema.parse({ editor: 'code -r' });
  expect(chosenEditor(editor, env)).toEqual(['code', '-r']);
  expect(chosenEditor(null, env)).toEqual(['my editor', '-w']);
  expect(chosenEditor(null, { EDITOR: 'ed' })).toEqual(['ed']);
});
