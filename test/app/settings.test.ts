import { lstatSync, readFileSync, rmSync, symlinkSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { execute } from '../../src-main/commands/execute';
import { findCommand } from '../../src-main/commands/registry';
import { normaliseKey, SHORTCUTS } from '../../src-main/shared/shortcuts';
import { joinWords, splitWords } from '../../src-main/shared/shell-words';
import { SettingsFile, settingsFileIn } from '../../src-main/settings/file';
import { editSetting, prepareSettingsFile } from '../../src-main/settings/editing';
import { settingsSchema } from '../../src-main/settings/schema';
import { freshPaths } from './support';

vi.mock('node:fs', async (original) => {
  const real = await original<typeof import('node:fs')>();
  return { ...real, watch: vi.fn(real.watch) };
});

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
  }),
)('settings saved with %s read as clean ones', (_, bytes) => {
  expect(new SettingsFile(saved(bytes))).toMatchObject({
    problem: null,
    current: { fontFamily: 'Fïra', theme: 'dark' },
  });
});

test('settings that cannot be decoded are reported, and never rewritten', () => {
  const bytes = Buffer.from(TEXT, 'latin1');
  const paths = saved(bytes);
  const message = `Cannot read ${settingsFileIn(paths)}: it is not valid UTF-8`;
  expect(new SettingsFile(paths).problem).toContain(message);
  expect(() => editSetting(paths, 'theme', 'light')).toThrow(message);
  expect(readFileSync(settingsFileIn(paths))).toEqual(bytes);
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
  expect(() => editSetting(paths, 'fontFamily.size', 1)).toThrow('fontFamily.size: is not a known key');
  expect(() => editSetting(paths, 'colour', 1)).toThrow('no setting "colour"');
  expect(readFileSync(real, 'utf8')).toBe(edited);
});

test.each([
  [
    'fontSize',
    '{\n  // One\n  "fontSize": 9,\n  // Two\n  "theme": "dark"\n}',
    '{\n  // One\n  // Two\n  "theme": "dark"\n}',
  ],
  [
    'fontSize',
    '{\n  "theme": "dark", // One\n  "fontSize": 9 // Two\n}',
    '{\n  "theme": "dark" // One\n  // Two\n}',
  ],
  ['fontSize', '{\n  // One\n  "fontSize": 9,\n}', '{\n  // One\n}'],
  ['fontSize', '{ "fontSize": 9 /* a, b */, "theme": "dark" }', '{ /* a, b */ "theme": "dark" }'],
  ['presets.0', '{ "presets": [{ "name": "a", "command": ["a"] } /* One */] }', '{ "presets": [/* One */] }'],
  ['shortcuts.newTab', '{}', '{}'],
  ['theme', '// Nothing yet\n', '// Nothing yet\n'],
])('resetting %s in %j keeps every comment', (key, before, after) => {
  const paths = saved(before);
  editSetting(paths, key, undefined);
  expect(readFileSync(settingsFileIn(paths), 'utf8')).toBe(after);
});

test.each([
  ['{\n  "theme": "dark" // One\n}', '{\n  "theme": "dark", // One\n  "fontSize": 9\n}'],
  ['{\n\t"theme": "dark", // One\n}', '{\n\t"theme": "dark", // One\n\t"fontSize": 9,\n}'],
  ['{\n  "theme": "dark"\n}', '{\n  "theme": "dark",\n  "fontSize": 9\n}'],
  ['{\r\n    "theme": "dark" // One\r\n}', '{\r\n    "theme": "dark", // One\r\n    "fontSize": 9\r\n}'],
])('a setting added to %j leaves each comment on its line', (before, after) => {
  const paths = saved(before);
  editSetting(paths, 'fontSize', 9);
  expect(readFileSync(settingsFileIn(paths), 'utf8')).toBe(after);
});

test('any run of edits gives the values that were asked for, and keeps the comments', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\n  ', ' // a, }\n', '/* b,\n ] */');
  const tokens = '{ "theme" : "dark" , "shortcuts" : { "find" : "F3" , } , "poolSize" : 1 }'.split(' ');
  const values = {
    theme: 'light',
    fontSize: 9,
    'shortcuts.copy': 'F4',
    'presets.0': { name: 'a', command: ['a'] },
  };
  const edit = fc.tuple(fc.constantFrom(...Object.entries(values)), fc.boolean());
  const paths = freshPaths();
  const file = settingsFileIn(paths);
  const comments = () => readFileSync(file, 'utf8').match(/\/\/ a|\/\* b/g)?.length ?? 0;
  const gaps = fc.array(gap, { minLength: tokens.length, maxLength: tokens.length });
  fc.assert(
    fc.property(gaps, fc.array(edit, { maxLength: 6 }), (between, edits) => {
      writeFileSync(file, tokens.map((token, index) => token + between[index]).join(''));
      const before = comments();
      for (const [[key, value], sets] of edits) {
        const settings = editSetting(paths, key, sets ? value : undefined);
        (sets ? expect(settings) : expect(settings).not).toHaveProperty(key, value);
        expect(settings).toMatchObject({ poolSize: 1, shortcuts: { find: 'F3' } });
      }
      // Only those between the key and the value of a removed "theme" may go.
      expect(before - comments()).toBeLessThanOrEqual(
        between.slice(1, 3).filter((each) => each.trim()).length,
      );
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("PowerShell's $false is false", async () => {
  const paths = freshPaths();
  const context = { paths, caller: { cwd: paths.data, env: {} }, signal: new AbortController().signal };
  await execute(findCommand('settings.set'), { key: 'welcome', value: 'False' }, context);
  expect(new SettingsFile(paths).current.welcome).toBe(false);
});

test('with a duplicate key the last one wins, and an edit takes effect', () => {
  const twice = '{ "theme": "dark", "shortcuts": {}, "theme": "light", "shortcuts": { "find": "F3" } }';
  expect(new SettingsFile(saved(twice))).toMatchObject({ problem: null, current: { theme: 'light' } });
  expect(editSetting(saved(twice), 'theme', 'dark').theme).toBe('dark');
  expect(editSetting(saved(twice), 'theme', undefined).theme).toBe('system');
  expect(editSetting(saved(twice), 'shortcuts.copy', 'F4').shortcuts).toEqual({ find: 'F3', copy: 'F4' });
});

test("a preset's name may be long, and its control characters become spaces", () => {
  const paths = saved(JSON.stringify({ presets: [{ name: `a\t${'b'.repeat(300)}\n`, command: ['a'] }] }));
  expect(new SettingsFile(paths).current.presets).toMatchObject([{ name: `a ${'b'.repeat(300)}` }]);
});

test('one preset can be added or changed without touching the others', () => {
  const paths = saved('{ "presets": [\n  // Mine\n  { "name": "a", "command": ["a"] }\n] }');
  editSetting(paths, 'presets.1', { name: 'b', command: ['b'] });
  expect(editSetting(paths, 'presets.0.name', 'c').presets.map(({ name }) => name)).toEqual(['c', 'b']);
  expect(readFileSync(settingsFileIn(paths), 'utf8')).toContain('// Mine');
});

test('changes are noticed when the system has no watch to spare', async () => {
  const paths = saved(TEXT);
  vi.mocked(watch).mockImplementationOnce(() => {
    throw new Error('ENOSPC: System limit for number of file watchers reached');
  });
  const settings = new SettingsFile(paths);
  settings.watch();
  // watchFile takes its first stat in the background, and misses a change before that.
  await vi.waitUntil(() => (editSetting(paths, 'fontSize', 20), settings.current.fontSize === 20), {
    timeout: 10_000,
    interval: 200,
  });
});

test('a file that becomes a link while the app runs is followed', async () => {
  const paths = saved(TEXT);
  const settings = new SettingsFile(paths);
  settings.watch();
  const real = join(freshPaths().data, 'dotfiles.json');
  writeFileSync(real, '{ "fontSize": 20 }');
  rmSync(settings.file);
  symlinkSync(real, settings.file);
  await vi.waitUntil(() => settings.current.fontSize === 20, 10_000);
  writeFileSync(real, '{ "fontSize": 21 }');
  await vi.waitUntil(() => settings.current.fontSize === 21, 10_000);
});

test('a broken file names its line, and leaves the last good settings across a restart', () => {
  const paths = saved(TEXT);
  new SettingsFile(paths).watch();
  for (const [text, problem] of [
    ['{\n"theme": "dark",\n"fontSise": 3}', /line 3: fontSise/],
    ['{\n"shell": "zsh"}', /line 2: shell: must be a list of words/],
    ['{\n"theme": “dark”}', /line 2: “dark” is not JSON.*straight double quotes/],
    ['{\n"shell": ["C:\\Windows\\cmd.exe"]}', /line 2: .*each backslash twice/],
    ['{\n\u00a0"theme": "dark"}', /line 2: .*invisible character, U\+00A0/],
    ['{\0}\0', /line 1: .*NUL character. Save the file as UTF-8/],
    ['{\n"fontSize": "14"}', /line 2: fontSize: must be a number, not "14"/],
    ['{\n"presets": [{\n"command": ["a"]}]}', /line 2: presets.0.name: is required/],
    ['{\n"theme": "dusk"}', /theme: must be one of system, dark, light/],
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
