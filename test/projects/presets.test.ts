import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lastLineIn } from '../../src-main/commands/projects/last-line';
import { launchOptionsOf, presetNamed, presetsFor } from '../../src-main/launch/presets';
import { scratch } from '../support/scratch';
import { write } from './repository';

function withInstalled(...programs: string[]) {
  const PATH = scratch();
  const suffix = process.platform === 'win32' ? '.cmd' : '';
  write(PATH, Object.fromEntries(programs.map((name) => [name + suffix, ''])), 0o755);
  return { PATH };
}

function scriptsOf(files: Record<string, string | Buffer>) {
  const folder = scratch();
  write(folder, files);
  const { presets, problems } = presetsFor(folder, [], withInstalled());
  return { folder, problems, names: presets.filter(({ kind }) => kind === 'script').map(({ name }) => name) };
}

test('only what is installed is offered, and what is not says how to get it', () => {
  const found = presetsFor(null, [], withInstalled('codex', 'aider', 'zsh'));
  expect(found.presets.map(({ id }) => id)).toEqual(['codex', 'aider', 'shell', 'zsh']);
  expect(presetNamed('CODEX', found).resume).toEqual(['codex', 'resume']);
  expect(() => presetNamed('claude code', found)).toThrow(/Claude Code is not installed.*Install it/);
  expect(() => presetNamed('nope', found)).toThrow(/mullion preset list/);
});

test('a custom preset replaces the built-in one of the same name', () => {
  const own = [{ name: 'Claude Code', command: ['claude', '--model', 'opus'] }];
  const found = presetsFor(null, own, withInstalled('claude'));
  expect(found.presets.map(({ name }) => name)).toEqual(['Claude Code', 'Shell']);
  expect(presetNamed('claude', found).command).toEqual(own[0]!.command);
});

test('a prompt stays one argument, and is not repeated by a resume', () => {
  const found = presetsFor(null, [], withInstalled('claude', 'gemini', 'aider'));
  const prompt = '--help $& "it" {prompt}';
  const launch = (id: string) => launchOptionsOf(presetNamed(id, found), prompt);
  expect(launch('claude')).toEqual({ command: ['claude', '--', prompt], resume: ['claude', '--resume'] });
  expect(launch('gemini').command).toEqual(['gemini', `--prompt-interactive=${prompt}`]);
  expect(() => launch('aider')).toThrow(/takes no first prompt/);
});

test('a prompt is refused, not dropped, by a preset that has no placeholder for it', () => {
  const own = [{ name: 'Mine', command: ['mine'], prompt: ['--message'] }];
  const preset = presetNamed('mine', presetsFor(null, own, withInstalled()));
  expect(() => launchOptionsOf(preset, 'Hello')).toThrow('{prompt}');
});

test('package.json may name a script twice, as npm lets it', () => {
  expect(scriptsOf({ 'package.json': '{ "scripts": { "a": "1", "a": "2" } }' }).names).toEqual(['npm run a']);
});

test("package scripts run with the project's own manager", () => {
  const scripts = {
    test: 'vitest',
    pretest: 'tsc',
    preview: 'vite',
    prepare: 'x',
    '//': 'a note',
    '--eval': 'x',
  };
  const manifest = JSON.stringify({ scripts });
  expect(scriptsOf({ 'package.json': manifest }).names).toEqual(['npm run test', 'npm run preview']);
  expect(scriptsOf({ 'package.json': manifest, 'pnpm-lock.yaml': '' }).names[0]).toBe('pnpm run test');
  expect(scriptsOf({ 'package.json': Buffer.from(`\ufeff${manifest}`, 'utf16le') }).names).toHaveLength(2);
});

test('make targets are read, and the makefile is never run', () => {
  const Makefile = [
    '\ufeffall: build',
    'RAN := $(shell touch ran)',
    'URL = http://example.com',
    'LATE ::= x',
    '.PHONY: all',
    'build \\',
    '  check: main.o ## Build it',
    '\techo not: this',
    '%.o: %.c',
    'main.o: main.c',
    'define HELP',
    'usage: make',
    'endef',
    'override define MORE',
    'note: this',
    '  endef',
    'vpath %.c src:lib',
    'ifeq (a:b,c)',
    'export PATHS = a:b',
    'endif',
    'clean::',
    'export: all',
    'test/unit docs.html:',
    '.PHONY: test/unit',
  ].join('\r\n');
  const { names, folder } = scriptsOf({ Makefile });
  expect(names).toEqual([
    'make all',
    'make build',
    'make check',
    'make clean',
    'make export',
    'make test/unit',
  ]);
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});

test('a broken package.json names its line, and hides only its own scripts', () => {
  const { names, problems } = scriptsOf({ 'package.json': '{\n"scripts": {\n"a" "b"}}', Makefile: 'all:' });
  expect(names).toEqual(['make all']);
  expect(problems).toEqual([expect.stringMatching(/package\.json, line 3/)]);
});

test('the last line skips borders and empty prompts', () => {
  expect(lastLineIn('one\n│ Editing  cart.ts │\n╭────╮\n│ >  │\n╰────╯\n\n')).toBe('Editing cart.ts');
});
