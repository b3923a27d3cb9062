import { existsSync, readFileSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { isAlive } from '../../e2e/support/processes';
import { createWorktree, type WorktreeRequest } from '../../src-main/projects/worktrees/create';
import { deleteFolder } from '../../src-main/projects/worktrees/delete-folder';
import { slugOf } from '../../src-main/projects/worktrees/folders';
import { removeWorktree } from '../../src-main/projects/worktrees/remove';
import { unsavedWork } from '../../src-main/projects/worktrees/unsaved';
import { eventually } from '../support/eventually';
import { scratch } from '../support/scratch';
import { branchesOf, commit, createRepository, git, write } from './repository';

vi.mock('../../src-main/projects/worktrees/delete-folder', { spy: true });

function setUp() {
  const folder = scratch();
  const root = createRepository(join(folder, 'shop'), { '.gitignore': 'built/\n' });
  const pathOf = (name: string) => join(folder, 'trees', name);
  const create = (name: string, more: Partial<WorktreeRequest> = {}) =>
    createWorktree({
      root,
      checkout: root,
      path: pathOf(name),
      branch: `task/${name}`,
      base: 'HEAD',
      reuse: false,
      env: process.env as Record<string, string>,
      signal: new AbortController().signal,
      ...more,
    });
  const expectNothingMade = (name: string, branches = ['main']) => {
    expect(branchesOf(root)).toEqual(branches);
    expect(git(root, 'worktree', 'list').split('\n')).toHaveLength(1);
    expect(existsSync(pathOf(name))).toBe(false);
  };
  const hook = (script: string) =>
    write(root, { '.git/hooks/post-checkout': `#!/bin/sh\n${script}\n` }, 0o755);
  return { folder, root, pathOf, create, expectNothingMade, hook };
}

describe('making a worktree', () => {
  test('five at once each get their own branch and files', async () => {
    const { create } = setUp();
    const made = await Promise.all([...'abcde'].map((name) => create(name)));
    for (const { worktree } of made) {
      expect(git(worktree.path, 'branch', '--show-current')).toBe(worktree.branch);
      expect(existsSync(join(worktree.path, 'README.md'))).toBe(true);
    }
  });

  test.each([
    [{ branch: 'main' }, 'branch-exists'],
    [{ branch: '--force' }, 'bad-branch'],
    [{ branch: 'a..b' }, 'bad-branch'],
    [{ branch: 'main/below' }, 'git-failed'],
    [{ base: '--all' }, 'unknown-base'],
    [{ branch: 'main', reuse: true }, 'git-failed'],
  ])('%o is refused, and nothing is made', async (more, code) => {
    const { create, expectNothingMade } = setUp();
    await expect(create('a', more)).rejects.toMatchObject({ code });
    expectNothingMade('a');
  });

  test('a repository with no commit says so', async () => {
    const { create, root } = setUp();
    git(root, 'checkout', '--orphan', 'empty');
    await expect(create('a')).rejects.toMatchObject({ code: 'no-commits' });
  });

  test('a folder that is in the way is left alone', async () => {
    const { create, pathOf } = setUp();
    write(pathOf('a'), { 'mine.txt': 'mine' });
    await expect(create('a')).rejects.toMatchObject({ code: 'folder-exists' });
    expect(readFileSync(join(pathOf('a'), 'mine.txt'), 'utf8')).toBe('mine');
  });

  test('a hook that fails is rolled back, and its output is reported', async () => {
    const { create, expectNothingMade, hook } = setUp();
    hook('echo no disk >&2; exit 1');
    await expect(create('a')).rejects.toThrow(/no disk/);
    expectNothingMade('a');
  });

  test.skipIf(process.platform === 'win32')('a cancel ends a slow hook, and rolls back', async () => {
    const { create, expectNothingMade, hook, root } = setUp();
    const pidFile = join(root, '.git', 'hook-pid');
    hook('echo $$ > "$(git rev-parse --git-common-dir)/hook-pid"; exec sleep 600');
    const cancel = new AbortController();
    const both = Promise.allSettled(['a', 'b'].map((name) => create(name, { signal: cancel.signal })));
    await eventually(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8')).toMatch(/\n/);
    cancel.abort();
    expect(await both).toMatchObject([{ reason: { code: 'cancelled' } }, { reason: { code: 'cancelled' } }]);
    expectNothingMade('a');
    await eventually(() => isAlive(Number(readFileSync(pidFile, 'utf8')))).toBe(false);
  });

  test('a branch is reused after its folder was deleted by hand', async () => {
    const { create } = setUp();
    const { path } = (await create('a')).worktree;
    commit(path, 'Work', { 'a.txt': 'a' });
    rmSync(path, { recursive: true });
    await create('a', { reuse: true });
    expect(readFileSync(join(path, 'a.txt'), 'utf8')).toBe('a');
  });

  test('undoing a reuse removes nothing that existed', async () => {
    const { create, root, expectNothingMade } = setUp();
    git(root, 'branch', 'task/old');
    await (await create('old', { reuse: true })).undo();
    expectNothingMade('old', ['main', 'task/old']);
    const { worktree } = await create('old', { reuse: true });
    await (await create('old', { reuse: true })).undo();
    expect(existsSync(worktree.path)).toBe(true);
  });
});

describe('removing a worktree', () => {
  const work: Record<string, (path: string, root: string) => unknown> = {
    'an edit': (path) => write(path, { 'README.md': 'changed' }),
    'a new file that the settings hide': (path, root) => {
      git(root, 'config', 'status.showUntrackedFiles', 'no');
      write(path, { 'src/new.ts': '' });
    },
    'a commit': (path) => commit(path, 'Work', { 'a.txt': 'a' }),
    'a commit that was only pushed': (path) => {
      commit(path, 'Work', { 'a.txt': 'a' });
      git(path, 'update-ref', 'refs/remotes/origin/task/a', 'HEAD');
    },
    'a commit on no branch': (path) => {
      git(path, 'checkout', '--detach');
      commit(path, 'Work', { 'a.txt': 'a' });
    },
    'a commit on no branch, whose folder has gone': (path) => {
      git(path, 'checkout', '--detach');
      commit(path, 'Work', { 'a.txt': 'a' });
      rmSync(path, { recursive: true });
    },
    'a folder that git stopped deleting, with its record dropped': (_, root) =>
      rmSync(join(root, '.git', 'worktrees'), { recursive: true }),
    'a folder that git stopped deleting, with its .git gone': (path) => rmSync(join(path, '.git')),
    'a folder with neither, inside another repository': (path, root) => {
      rmSync(join(path, '.git'));
      rmSync(join(root, '.git', 'worktrees'), { recursive: true });
      createRepository(dirname(path), { '.gitignore': '*\n!.gitignore\n' });
    },
    'a commit whose folder has gone': (path) => {
      commit(path, 'Work', { 'a.txt': 'a' });
      rmSync(path, { recursive: true });
    },
  };
  test.each(Object.keys(work))('%s is deleted only with consent', async (kind) => {
    const { create, root, expectNothingMade } = setUp();
    const { worktree } = await create('a');
    work[kind]!(worktree.path, root);
    const before = await unsavedWork(root, worktree);
    await expect(removeWorktree(root, worktree, false)).rejects.toMatchObject({ code: 'work-at-stake' });
    expect(await unsavedWork(root, worktree)).toEqual(before);
    await removeWorktree(root, worktree, true);
    expectNothingMade('a');
  });

  test('merged work and ignored files need no consent', async () => {
    const { create, root, expectNothingMade } = setUp();
    const { worktree } = await create('a');
    commit(worktree.path, 'Work', { 'a.txt': 'a' });
    write(worktree.path, { 'built/out.js': '' });
    git(root, 'merge', 'task/a');
    expect(await unsavedWork(root, worktree)).toEqual({
      uncommitted: [],
      unmerged: [],
      ignored: ['built/'],
      unchecked: [],
    });
    await removeWorktree(root, worktree, false);
    expectNothingMade('a');
  });

  test('links are not followed, and the record of a worktree on an absent drive stays', async () => {
    const { create, root, folder } = setUp();
    const { worktree } = await create('a');
    git(root, 'worktree', 'add', '--detach', join(folder, 'drive'));
    renameSync(join(folder, 'drive'), join(folder, 'unplugged'));
    write(folder, { 'shared/kept.txt': 'kept' });
    write(worktree.path, { 'built/out.js': '' });
    symlinkSync(join(folder, 'shared'), join(worktree.path, 'built', 'modules'), 'junction');
    await removeWorktree(root, worktree, false);
    expect(readdirSync(dirname(worktree.path))).toEqual([]);
    expect(readdirSync(join(folder, 'shared'))).toEqual(['kept.txt']);
    expect(readdirSync(join(root, '.git', 'worktrees'))).toEqual(['drive']);
  });

  test.each<[string, string, (path: string, root: string) => unknown]>([
    ['a locked one', 'worktree-locked', (path, root) => git(root, 'worktree', 'lock', path)],
    [
      'a clone in its place',
      'foreign-checkout',
      (path) => (rmSync(path, { recursive: true }), createRepository(path)),
    ],
    [
      'a link in its place',
      'foreign-checkout',
      (path, root) => (rmSync(path, { recursive: true }), symlinkSync(root, path, 'junction')),
    ],
  ])('%s stays, even with consent', async (_, code, change) => {
    const { create, root } = setUp();
    const { worktree } = await create('a');
    change(worktree.path, root);
    await expect(removeWorktree(root, worktree, true)).rejects.toMatchObject({ code });
    expect([existsSync(join(worktree.path, 'README.md')), branchesOf(root)]).toEqual([
      true,
      ['main', 'task/a'],
    ]);
  });

  test('files that cannot be deleted are named, block nothing, and go with the next removal', async () => {
    const { create, root, expectNothingMade } = setUp();
    const { worktree } = await create('a');
    // No permission stops root, whom the tests may run as.
    vi.mocked(deleteFolder).mockRejectedValueOnce(new Error('EBUSY'));
    await expect(removeWorktree(root, worktree, false)).rejects.toThrow(/are in .*\.removed.*EBUSY/);
    expectNothingMade('a');
    await removeWorktree(root, (await create('a')).worktree, false);
    expect(readdirSync(dirname(worktree.path))).toEqual([]);
  });

  test('a cancel leaves it whole', async () => {
    const { create, root } = setUp();
    const { worktree } = await create('a');
    const cancel = new AbortController();
    const removal = removeWorktree(root, worktree, true, cancel.signal);
    cancel.abort();
    await expect(removal).rejects.toMatchObject({ code: 'cancelled' });
    expect(git(worktree.path, 'status', '--short', '--branch')).toBe('## task/a');
  });

  test('a branch that the operator named is never deleted', async () => {
    const { create, root, expectNothingMade } = setUp();
    const { worktree } = await create('a', { branch: 'release' });
    commit(worktree.path, 'Work', { 'a.txt': 'a' });
    await removeWorktree(root, worktree, false);
    expectNothingMade('a', ['main', 'release']);
    expect(git(root, 'log', '-1', '--format=%s', 'release')).toBe('Work');
  });
});

test('any name gives one safe folder and branch', () => {
  expect(['Fix the Login!', 'Café crème', '../../x', '修复 登录'].map(slugOf)).toEqual([
    'fix-the-login',
    'café-crème',
    'x',
    '修复-登录',
  ]);
  expect(slugOf('CON')).not.toBe('con');
  expect(slugOf('🎉')).not.toBe(slugOf('🚀'));
  fc.assert(
    fc.property(fc.string({ unit: 'binary', size: 'large' }), (name) => {
      expect(slugOf(name)).toMatch(/^[^-\s./\\:*?"<>|~^[@][^\s./\\:*?"<>|~^[@]*$/u);
      expect(Buffer.byteLength(slugOf(name))).toBeLessThan(240);
    }),
    { seed: 1 },
  );
});
