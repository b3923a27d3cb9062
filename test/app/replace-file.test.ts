import { execFileSync } from 'node:child_process';
import { lstatSync, readFileSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replaceFile } from '../../src-main/shared/replace-file';
import { scratch } from '../support/scratch';

test('a file is private unless given a mode, and a link to it stays a link', () => {
  const folder = scratch();
  const [file, link] = [join(folder, 'file'), join(folder, 'link')];
  replaceFile(file, 'old');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  symlinkSync(file, link);
  replaceFile(link, 'new', 0o755);
  expect(readFileSync(file, 'utf8')).toBe('new');
  expect(statSync(file).mode & 0o777).toBe(0o755);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
});

test('a link whose file does not exist yet stays a link too', () => {
  const folder = scratch();
  symlinkSync('file', join(folder, 'link'));
  replaceFile(join(folder, 'link'), 'new');
  expect(readdirSync(folder).sort()).toEqual(['file', 'link']);
  expect(readFileSync(join(folder, 'file'), 'utf8')).toBe('new');
});

test('a refusal names the cause, and leaves everything as it was', () => {
  const folder = scratch();
  const pipe = join(folder, 'pipe');
  execFileSync('mkfifo', [pipe]);
  expect(() => replaceFile(pipe, '')).toThrow(`Cannot write ${pipe}: it is not a regular file`);
  expect(() => replaceFile(join(pipe, 'below'), '')).toThrow(/^Cannot write .*: ENOTDIR: not a directory$/);
  expect(statSync(pipe).isFIFO()).toBe(true);
  expect(readdirSync(folder)).toEqual(['pipe']);
});
