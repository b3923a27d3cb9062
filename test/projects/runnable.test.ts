import { chmodSync, existsSync, readFileSync, readdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { recordedBase } from '../../src-main/git/base';
import { branchesOf as listBranches } from '../../src-main/git/branches';
import { isRepositoryAt } from '../../src-main/git/checkouts';
import { identifyProject, pathInProject } from '../../src-main/git/project-identity';
import { createWorktree, type WorktreeRequest } from '../../src-main/projects/worktrees/create';
import { worktreePathFor, worktreesOf } from '../../src-main/projects/worktrees/folders';
import { removeWorktree } from '../../src-main/projects/worktrees/remove';
import { unsavedWork } from '../../src-main/projects/worktrees/unsaved';
import { pathOnHost } from '../../src-main/remote/files';
import { resolvePaths } from '../../src-main/shared/paths';
import { MACHINES, machine } from '../git/machine';
import { addSubmodule, branchesOf, commit, createRepository, git, submodule, write } from './repository';

const IGNORED = '.env*\nnode_modules/\n*.key\nlocal/\n';
const onPosix = test.skipIf(process.platform === 'win32');

describe.each(MACHINES)('%s', (kind) => {
  async function setUp(files: Record<string, string> = {}) {
    const { folder, at } = await machine(kind);
    const shop = createRepository(join(folder, "my shop's"), { '.gitignore': IGNORED, ...files });
    const paths = resolvePaths();
    const create = async (name: string, more: Partial<WorktreeRequest> = {}, opened = shop) => {
      const { root, checkout } = identifyProject(at(opened));
      const made = await createWorktree({
        ...{ root, checkout, path: worktreePathFor(paths, root, name), branch: `task/${name}`, base: 'HEAD' },
        reuse: false,
        env: process.env as Record<string, string>,
        signal: new AbortController().signal,
        ...more,
      });
      return { ...made, root, path: pathOnHost(made.worktree.path) };
    };
    return { folder, at, shop, paths, create };
  }

  const untrackedIn = (path: string) => git(path, 'ls-files', '-z', '--others').split('\0').filter(Boolean);

  test('a worktree is made, listed, guarded and removed', async () => {
    const { shop, paths, create } = await setUp();
    const { root, worktree, path } = await create('a');
    expect(identifyProject(worktree.path)).toMatchObject({ root, checkout: worktree.path });
    expect(pathInProject(join(path, 'src', 'a.ts'), { name: 'shop', root })).toBe('src/a.ts');
    expect(await worktreesOf(paths, root)).toEqual([worktree.path]);
    await expect(create('a')).rejects.toMatchObject({ code: 'branch-exists' });
    expect(await create('a', { reuse: true })).toMatchObject({ isNew: false, worktree });

    commit(path, 'Work', { 'a.txt': 'a' });
    write(path, { 'new é.txt': '', '.env': '' });
    createRepository(join(path, 'local', 'own'));
    expect(await unsavedWork(root, worktree)).toEqual({
      uncommitted: [{ path: 'new é.txt', status: 'added' }],
      unmerged: [expect.stringMatching(/ Work$/), expect.stringMatching(/^local\/own: \w+ Start$/)],
      ignored: ['.env', 'local/'],
      unchecked: [],
    });
    await expect(removeWorktree(root, worktree, false)).rejects.toMatchObject({ code: 'work-at-stake' });
    git(shop, 'worktree', 'lock', path);
    await expect(removeWorktree(root, worktree, true)).rejects.toMatchObject({ code: 'worktree-locked' });
    git(shop, 'worktree', 'unlock', path);
    await removeWorktree(root, worktree, true);
    expect([readdirSync(join(path, '..')), branchesOf(shop)]).toEqual([[], ['main']]);
  });

  onPosix(
    'only files that are both included and ignored are copied, with their modes and links',
    async () => {
      const { folder, shop, create } = await setUp({ 'api/tracked.txt': '' });
      const patterns = '# secrets\r\n.env*  \r\n!.env.production\r\n/local/\r\nnotes.txt\r\n*.key\r\n';
      const copied = ['.env', ':odd [1]\n.key', 'api/.env', 'local/deep/é "x".db'];
      write(shop, {
        '.worktreeinclude': Buffer.from(`\ufeff${patterns}`, 'utf16le'),
        ...Object.fromEntries(
          [...copied, '.env.production', 'notes.txt', 'node_modules/a.js'].map((name) => [name, name]),
        ),
      });
      chmodSync(join(shop, '.env'), 0o600);
      symlinkSync('../.env', join(shop, 'local', 'inside'));
      write(folder, { secret: 'shared' });
      symlinkSync('../../secret', join(shop, 'local', 'outside'));
      const { path, notes } = await create('a');
      expect([untrackedIn(path), notes]).toEqual([[...copied, 'local/inside', 'local/outside'], []]);
      for (const name of copied) expect(readFileSync(join(path, name), 'utf8')).toBe(name);
      expect(statSync(join(path, '.env')).mode & 0o777).toBe(0o600);
      write(path, { '.env': 'its own' });
      expect(['inside', 'outside'].map((name) => readFileSync(join(path, 'local', name), 'utf8'))).toEqual([
        'its own',
        'shared',
      ]);
      expect(git(path, 'status', '--short')).toBe('');
    },
  );

  onPosix('nothing is copied where it could be committed, or through a link', async () => {
    const { folder, shop, create } = await setUp();
    git(shop, 'checkout', '-b', 'old');
    commit(shop, 'Ignore nothing', { '.gitignore': '' });
    git(shop, 'checkout', '-b', 'linked', 'main');
    write(folder, { 'elsewhere/kept': '' });
    symlinkSync(join(folder, 'elsewhere'), join(shop, 'api'));
    commit(shop, 'Link', {});
    git(shop, 'checkout', 'main');
    write(shop, { '.worktreeinclude': '.env', 'api/.env': 'secret' });
    const old = await create('a', { base: 'old' });
    expect([untrackedIn(old.path), old.notes]).toEqual([
      [],
      [expect.stringMatching(/does not ignore.*api\/\.env/)],
    ]);
    expect((await create('b', { base: 'linked' })).notes).toEqual([expect.stringContaining('symbolic link')]);
    expect(readdirSync(join(folder, 'elsewhere'))).toEqual(['kept']);
  });

  test("submodules are filled from the project's own copies, and one that cannot be is named", async () => {
    const { folder, shop, create } = await setUp();
    const [inner, lib, gone] = ['inner', 'lib', 'gone'].map((name) =>
      createRepository(join(folder, name), { name }),
    );
    addSubmodule(lib, inner, 'inner');
    addSubmodule(shop, lib, 'vendor/a=b');
    addSubmodule(shop, gone, 'gone');
    submodule(shop, 'update', '--init', '--recursive');
    submodule(shop, 'deinit', 'gone');
    commit(join(shop, 'vendor', 'a=b'), 'Never pushed', { name: 'newer' });
    commit(shop, 'Pin', {});
    for (const origin of [inner, lib, gone]) renameSync(origin, `${origin}-offline`);

    const { root, worktree, path, notes } = await create('a');
    const own = join(path, 'vendor', 'a=b');
    expect([own, join(own, 'inner')].map((each) => readFileSync(join(each, 'name'), 'utf8'))).toEqual([
      'newer',
      'inner',
    ]);
    expect(git(own, 'remote', 'get-url', 'origin')).toBe(lib);
    expect(git(own, 'log', '--format=%s', 'origin/main..')).toBe('Never pushed');
    expect(notes).toEqual([
      expect.stringMatching(/^The submodule gone is not checked out: .*does not exist/),
    ]);
    await removeWorktree(root, worktree, false);
  });

  test('it starts from a base, or continues a local or a remote branch', async () => {
    const { folder, at, shop, create } = await setUp();
    git(shop, 'checkout', '-b', 'feature/x');
    commit(shop, 'Feature', { x: '' });
    git(shop, 'checkout', 'main');
    const clone = join(folder, 'clone');
    git(folder, 'clone', shop, clone);
    expect(await listBranches(at(clone))).toEqual(
      expect.arrayContaining([
        { name: 'main', local: 'main', isCurrent: true, isCheckedOut: true },
        { name: 'origin/feature/x', local: 'feature/x', isCurrent: false, isCheckedOut: false },
      ]),
    );
    const based = await create('a', { base: 'feature/x' });
    expect(await recordedBase(at(shop), 'task/a')).toBe('refs/heads/feature/x');
    const local = await create('b', { branch: 'feature/x', reuse: true });
    const remote = await create('c', { branch: 'feature/x', reuse: true }, clone);
    for (const { path } of [based, local, remote])
      expect(git(path, 'log', '-1', '--format=%s')).toBe('Feature');
    expect(git(remote.path, 'rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/feature/x');
    await based.undo();
    expect(await recordedBase(at(shop), 'task/a')).toBe(null);
  });

  test('a squashed branch counts as merged, but not a commit made after the squash', async () => {
    const { shop, create } = await setUp();
    const { root, worktree, path } = await create('a');
    for (const name of ['one', 'two']) commit(path, name, { [name]: name });
    git(shop, 'merge', '--squash', 'task/a');
    git(shop, 'commit', '--message', 'Both');
    expect((await unsavedWork(root, worktree)).unmerged).toEqual([]);
    git(path, 'checkout', '--detach');
    commit(path, 'Later', { later: '' });
    expect((await unsavedWork(root, worktree)).unmerged).toContainEqual(expect.stringMatching(/Later$/));
  });

  test('a hook that fails is named: in silence it is only a note', async () => {
    const { shop, create } = await setUp();
    const hook = (script: string) =>
      write(shop, { '.git/hooks/post-checkout': `#!/bin/sh\n${script}\n` }, 0o755);
    hook('[ -f .nvmrc ] && nvm use');
    const { path, notes } = await create('a');
    expect(notes).toEqual([expect.stringMatching(/post-checkout hook \(.*post-checkout\) exited with 1/)]);
    expect(existsSync(join(path, 'README.md'))).toBe(true);
    hook('echo git-lfs was not found; exit 2');
    await expect(create('b')).rejects.toThrow(/post-checkout hook .* exited with 2: git-lfs was not found/);
    expect([readdirSync(join(path, '..')), branchesOf(shop)]).toEqual([['a'], ['main', 'task/a']]);
  });

  /** Each makes `to` from the repository `from`, and returns the folder that holds its ignored files, if any does. */
  const shapes: Record<string, (from: string, to: string) => string | void> = {
    bare: (from, to) => void git(from, 'clone', '--bare', '.', to),
    'bare, with worktrees beside it': (from, to) => {
      git(from, 'clone', '--bare', '.', join(to, '.bare'));
      write(to, { '.git': 'gitdir: ./.bare\n' });
      git(to, 'worktree', 'add', 'main', 'main');
      return join(to, 'main');
    },
    'bare, in .git': (from, to) => void git(from, 'clone', '--bare', '.', join(to, '.git')),
    shallow: (from, to) => (git(from, 'clone', '--depth=1', '--no-local', '.', to), to),
    sparse: (from, to) => (git(from, 'clone', '--sparse', '.', to), to),
    detached: (from, to) => (git(from, 'clone', '.', to), git(to, 'checkout', '--detach'), to),
    'with a separate git folder': (from, to) => (
      git(from, 'clone', `--separate-git-dir=${to}-git`, '.', to),
      to
    ),
    'with SHA-256': (_, to) => {
      git(join(to, '..'), 'init', '--object-format=sha256', to);
      commit(to, 'Start', { 'README.md': '', '.gitignore': IGNORED });
      return to;
    },
    'a submodule of another': (from, to) => {
      addSubmodule(createRepository(join(to, '..')), from, 'shape');
      return to;
    },
  };
  test.each(Object.keys(shapes))('a repository that is %s', async (shape) => {
    const { folder, at, shop, create } = await setUp();
    const opened = join(folder, 'outer', 'shape');
    write(folder, { 'outer/note': '' });
    const own = shapes[shape]!(shop, opened);
    if (own) write(own, { '.worktreeinclude': '.env', '.env': 'secret' });
    expect(await isRepositoryAt(at(opened))).toBe(true);
    const { root, worktree, path, notes } = await create('a', {}, opened);
    expect([root, identifyProject(worktree.path).root, notes]).toEqual([at(opened), root, []]);
    expect(['README.md', '.env'].map((name) => existsSync(join(path, name)))).toEqual([true, Boolean(own)]);
    expect(git(path, 'status', '--short')).toBe('');
    await removeWorktree(root, worktree, false);
    expect(existsSync(path)).toBe(false);
  });

  test('a bare repository whose HEAD names no branch suggests one', async () => {
    const { folder, shop, create } = await setUp();
    const bare = join(folder, 'shop.git');
    git(folder, 'init', '--bare', '--initial-branch=master', bare);
    git(shop, 'push', bare, 'main');
    await expect(create('a', {}, bare)).rejects.toThrow(/Start from another, such as main/);
    expect((await create('a', { base: 'main' }, bare)).notes).toEqual([]);
  });
});
