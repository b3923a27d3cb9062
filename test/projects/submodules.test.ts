import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorktree } from '../../src-main/projects/worktrees/create';
import { removeWorktree } from '../../src-main/projects/worktrees/remove';
import { unsavedWork } from '../../src-main/projects/worktrees/unsaved';
import { scratch } from '../support/scratch';
import { addSubmodule, commit, createRepository, git, submodule, write } from './repository';

/** `shop` has the submodule `vendor/lib`, which has `inner`, pinned to a release that is on no branch. */
async function setUp() {
  const folder = scratch();
  const [inner, origin] = ['inner', 'lib'].map((name) => createRepository(join(folder, name), { name }));
  for (const release of ['v1', 'v2']) {
    git(inner, 'checkout', '--detach', 'main');
    commit(inner, release, { release });
    git(inner, 'tag', release);
  }
  git(inner, 'checkout', 'main');
  addSubmodule(origin, inner, 'inner');
  git(join(origin, 'inner'), 'checkout', 'v1');
  commit(origin, 'Pin', {});
  const root = createRepository(join(folder, 'shop'), { '.gitignore': 'built/\n' });
  addSubmodule(root, origin, 'vendor/lib');
  const path = join(folder, 'trees', 'a');
  const create = (reuse: boolean) =>
    createWorktree({
      ...{ root, checkout: root, path, branch: 'task/a', base: 'HEAD', reuse },
      env: process.env as Record<string, string>,
      signal: new AbortController().signal,
    });
  const { worktree } = await create(false);
  const fill = () => submodule(path, 'update', '--init', '--recursive');
  const unsaved = async () => {
    const { uncommitted, unmerged, unchecked } = await unsavedWork(root, worktree);
    const subjects = unmerged.map((line) => line.replace(/\b[0-9a-f]{7,} /, ''));
    return [...uncommitted.map((change) => change.path), ...subjects, ...unchecked].sort();
  };
  return { root, origin, path, lib: join(path, 'vendor', 'lib'), worktree, create, fill, unsaved };
}

test('a file in an empty submodule is work, and untouched ones are no obstacle', async () => {
  const { root, path, lib, worktree, fill, unsaved } = await setUp();
  submodule(path, 'deinit', '--all');
  write(lib, { 'stray.ts': '' });
  expect(await unsaved()).toEqual(['vendor/lib/stray.ts']);
  rmSync(join(lib, 'stray.ts'));
  fill();
  expect(await unsaved()).toEqual([]);
  await removeWorktree(root, worktree, false);
  expect([existsSync(path), existsSync(join(root, 'vendor', 'lib', 'name'))]).toEqual([false, true]);
});

test("a submodule's commit is work after the task is merged, until it is pushed or fetched", async () => {
  const { root, path, lib, worktree, fill, unsaved } = await setUp();
  fill();
  const commitAndMerge = (subject: string) => {
    commit(lib, subject, { subject });
    commit(path, 'Update lib', {});
    git(root, 'merge', 'task/a');
  };
  commitAndMerge('First');
  expect(await unsaved()).toEqual(['vendor/lib: First']);
  await expect(removeWorktree(root, worktree, false)).rejects.toMatchObject({ code: 'work-at-stake' });
  git(lib, 'push', 'origin', 'HEAD:refs/heads/fix');
  expect(await unsaved()).toEqual([]);

  commitAndMerge('Second');
  const own = join(root, 'vendor', 'lib');
  git(own, 'fetch', '--no-recurse-submodules', lib, 'HEAD');
  // No ref holds it yet, so git may collect it.
  expect(await unsaved()).toEqual(['vendor/lib: Second']);
  git(own, 'checkout', 'FETCH_HEAD');
  await removeWorktree(root, worktree, false);
  expect(git(own, 'log', '-1', '--format=%s')).toBe('Second');
});

test('work that no status shows is found, even once the submodule or the whole folder is gone', async () => {
  const { path, lib, create, fill, unsaved } = await setUp();
  fill();
  git(lib, 'checkout', '-b', 'side');
  commit(lib, 'On a branch', { side: '' });
  git(lib, 'checkout', '-b', 'brief', 'main');
  commit(lib, 'Tagged', { tagged: '' });
  git(lib, 'tag', 'mine');
  git(lib, 'checkout', '--detach', 'main');
  git(lib, 'branch', '-D', 'brief');
  for (const name of ['Older stash', 'Newer stash']) {
    write(lib, { name });
    git(lib, 'stash', '--message', name);
  }
  commit(join(lib, 'inner'), 'Left behind', { left: '' });
  fill();
  expect(git(path, 'status', '--short')).toBe('');
  const expected = [/lib: On a branch/, /lib: Tagged/, /Older stash/, /Newer stash/, /inner: Left behind/];
  const found = await unsaved();
  expect(found).toEqual(expect.arrayContaining(expected.map((each) => expect.stringMatching(each))));
  submodule(path, 'deinit', '--all');
  expect(await unsaved()).toEqual(found);
  rmSync(path, { recursive: true });
  await expect(create(true)).rejects.toMatchObject({ code: 'work-at-stake' });
  expect(await unsaved()).toEqual(found);
});

test('repositories and worktrees inside it are checked, ignored or not', async () => {
  const { root, origin, path, unsaved } = await setUp();
  git(path, 'clone', origin, 'built/clean');
  git(path, 'init', 'built/empty');
  expect(await unsaved()).toEqual([]);
  createRepository(join(path, 'untracked'));
  write(createRepository(join(path, 'built', 'deep', 'own')), { 'new.ts': '' });
  git(root, 'worktree', 'add', '--detach', join(path, 'built', 'tree'));
  write(path, { 'built/tree/README.md': 'edited' });
  expect(await unsaved()).toEqual([
    'built/deep/own/new.ts',
    'built/deep/own: Start',
    'built/tree/README.md',
    'untracked/',
    'untracked: Start',
  ]);
});
