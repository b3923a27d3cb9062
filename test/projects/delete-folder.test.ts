// Needs no git and no POSIX program, so it can run on Windows too.
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deleteFolder } from '../../src-main/projects/worktrees/delete-folder';
import { scratch } from '../support/scratch';
import { write } from './repository';

test('long paths and read-only files are deleted', async () => {
  const tree = join(scratch(), 'tree');
  write(tree, { [`${'a-long-folder-name/'.repeat(20)}object`]: '' }, 0o444);
  await deleteFolder(tree);
  expect(existsSync(tree)).toBe(false);
});

test('a junction is deleted, and what it leads to is not', async () => {
  const folder = scratch();
  write(folder, { 'tree/file': '', 'shared/kept': '' });
  symlinkSync(join(folder, 'shared'), join(folder, 'tree', 'modules'), 'junction');
  expect(readdirSync(join(folder, 'tree', 'modules'))).toEqual(['kept']);
  await deleteFolder(join(folder, 'tree'));
  expect([readdirSync(folder), readdirSync(join(folder, 'shared'))]).toEqual([['shared'], ['kept']]);
});
