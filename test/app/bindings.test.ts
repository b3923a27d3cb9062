import { expect, test } from 'vitest';
import { settingsSchema } from '../../src-main/settings/schema';

const problemsWith = (bindings: unknown) =>
  settingsSchema
    .safeParse({ bindings })
    .error?.issues.map(({ path, message }) => `${path.at(-1)} ${message}`);

test('a binding is a line or a list of words, under a key in any spelling', () => {
  expect(
    problemsWith({ ' alt + ctrl + g ': 'arrange grid', F5: ['pane', 'zoom', '{pane}'] }),
  ).toBeUndefined();
});

test('a binding that cannot work is named', () => {
  expect(problemsWith({ 'Ctrl+Banana': 'state' })).toEqual([
    expect.stringContaining('Ctrl+Banana is not a key'),
  ]);
  expect(problemsWith({ F5: 7 })).toEqual([expect.stringContaining('F5 must be a command')]);
});
