import { lstatSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { normaliseKey, SHORTCUTS } from '../../src-main/shared/shortcuts';
import { joinWords, splitWords } from '../../src-main/shared/words';
import { SettingsFile, settingsFileIn } from '../../src-main/workspace/settings/file';
import { editSetting, prepareSettingsFile } from '../../src-main/workspace/settings/editing';
import { settingsSchema } from '../../src-main/workspace/settings/schema';
import { freshPaths } from './support';

const TEXT = '{\n  // Café\n  "fontFamily": "Fïra",\n  "theme": " DARK ",\n}\n';

function saved(bytes: string | Buffer) {
  const paths = freshPaths();
  writeFileSync(settingsFileIn(paths), bytes);
  return paths;
}

test.each(
  Object.entries({
    'a BOM and CRLF': Buffer.from(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`),
    'UTF-16': Buffer.from(`\ufeff${TEXT}`, 'utf16le'),
    'big-endian UTF-16': Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16(),
    'Windows-1252': Buffer.from(TEXT, 'latin1'),
  }),
)('settings saved with %s read as clean ones', (_, bytes) => {
  expect(new SettingsFile(saved(bytes))).toMatchObject({
    problem: null,
    current: { fontFamily: 'Fïra', theme: 'dark' },
  });
});

test('the template holds the defaults, also once every line of it is uncommented', () => {
  const paths = freshPaths();
  const file = prepareSettingsFile(paths);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^ {2}\/\/ (?=")/gm, ''));
  expect(readFileSync(file, 'utf8')).toContain('\n"fontSize": 13');
  expect(new SettingsFile(paths)).toMatchObject({ problem: null, current: settingsSchema.parse({}) });
});

test('an edit keeps comments and a link, and a refused one changes nothing', () => {
  const paths = freshPaths();
  const real = join(paths.data, 'dotfiles.json');
  writeFileSync(real, TEXT);
  symlinkSync(real, settingsFileIn(paths));

  expect(editSetting(paths, 'shortcuts.newTab', 'Alt+N').shortcuts).toEqual({ newTab: 'Alt+N' });
  expect(editSetting(paths, 'theme', undefined).theme).toBe('system');
  const edited = readFileSync(real, 'utf8');
  expect(edited).toContain('// Café');
  expect(lstatSync(settingsFileIn(paths)).isSymbolicLink()).toBe(true);

  expect(() => editSetting(paths, 'fontSize', 900)).toThrow(/^fontSize: /);
  expect(() => editSetting(paths, 'shortcuts.newTab', 'Ctrl+')).toThrow('is not a key');
  expect(() => editSetting(paths, 'colour', 1)).toThrow('no setting "colour"');
  expect(readFileSync(real, 'utf8')).toBe(edited);
});

test('a broken file names its line, and leaves the last good settings across a restart', () => {
  const paths = saved(TEXT);
  new SettingsFile(paths).watch();
  for (const [text, problem] of [
    ['{\n"theme": "dark",\n"fontSise": 3}', /line 3: fontSise/],
    ['{\n"shell": "zsh"}', /line 2: shell: must be a list of words/],
    ['{"a":'.repeat(100_000), /nested too deeply/],
    [' '.repeat(2 ** 20 + 1), /larger than the limit/],
  ] as const) {
    writeFileSync(settingsFileIn(paths), text);
    expect(new SettingsFile(paths)).toMatchObject({
      problem: expect.stringMatching(problem),
      current: { fontFamily: 'Fïra' },
    });
    expect(() => editSetting(paths, 'theme', 'light')).toThrow(problem);
    expect(readFileSync(settingsFileIn(paths), 'utf8')).toBe(text);
  }
});

test('each default key is its own, and is spelled in the one way', () => {
  const keys = Object.values(SHORTCUTS).map(({ key }) => key);
  expect([...new Set(keys.map(normaliseKey))]).toEqual(keys);
  expect(normaliseKey('shift + control + pgup')).toBe('Ctrl+Shift+PageUp');
});

test('a command line survives a text field', () => {
  expect(splitWords(String.raw` "C:\Program Files\pwsh.exe"  -c 'it is' `)).toEqual([
    String.raw`C:\Program Files\pwsh.exe`,
    '-c',
    'it is',
  ]);
  const word = fc.string({ unit: fc.constantFrom(...'a "\'\\é') });
  fc.assert(
    fc.property(fc.array(word), (words) => void expect(splitWords(joinWords(words))).toEqual(words)),
    { seed: 1 },
  );
});
