import * as fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import which from 'which';
import { isMerged } from '../../src-main/git/merged';
import { MACHINES } from '../git/machine';
import { commit, createRepository, git, write } from '../projects/repository';
import { eventually } from '../support/eventually';
import { LINES, contentsOf, edit, project } from './project';

const posix = test.skipIf(process.platform === 'win32');

/** Puts a git first on the PATH that logs its arguments, and runs `script` before the real one. */
function logGit(folder: string, script = '') {
  const [bin, log] = [join(folder, 'bin'), join(folder, 'bin', 'log')];
  write(
    bin,
    { git: `#!/bin/sh\necho "$*" >>"\${0%/*}/log"\n${script}\nexec ${which.sync('git')} "$@"\n`, log: '' },
    0o755,
  );
  vi.stubEnv('PATH', bin + delimiter + process.env.PATH);
  return () => fs.readFileSync(log, 'utf8').split('\n').filter(Boolean);
}

describe.each(MACHINES)('%s', (kind) => {
  test('commits, staged, unstaged and untracked files make one diff, and the repository is untouched', async () => {
    const files = { 'old.js': LINES.toUpperCase(), 'gone.js': 'x\n', 'dos.txt': 'a\r\nb\r\n' };
    const { root, folder, task, measure, tracker, at } = await project(kind, files);
    const a = await task('a');
    commit(a, 'One', { 'committed.js': '1\n2\n' });
    commit(root, 'Elsewhere', { 'other.js': '' });
    write(a, {
      'staged.js': 'staged\n',
      'dos.txt': 'a\r\nc\r\n',
      'logo.png': Buffer.from([0, 1]),
      'x.log': '',
    });
    write(a, {
      "né w/[it's] $x.js": 'diff --git a/x b/x\n\rdiff --git\n',
      'huge.bin': Buffer.alloc(17 * 2 ** 20),
    });
    git(a, 'add', 'staged.js');
    fs.renameSync(join(a, 'old.js'), join(a, 'new.js'));
    fs.rmSync(join(a, 'gone.js'));
    edit(a, 2, 'two');
    createRepository(join(a, 'nested'));
    const before = contentsOf(folder, /mullion-test|huge/);

    const found = await measure(a);
    expect(found).toMatchObject({ ahead: 1, behind: 1, base: { name: 'main' }, merged: false });
    const summary = found.files.map(
      (f) => `${f.status} ${f.oldPath ?? ''}>${f.path} ${f.omitted ?? `+${f.added}-${f.removed}`}`,
    );
    expect(summary.sort()).toEqual([
      'added >committed.js +2-0',
      'added >huge.bin too-large',
      'added >logo.png binary',
      'added >nested repository',
      "added >né w/[it's] $x.js +2-0",
      'added >staged.js +1-0',
      'deleted >gone.js +0-1',
      'modified >dos.txt +1-1',
      'modified >src/cart.js +1-1',
      'renamed old.js>new.js +0-0',
    ]);
    const wanted = found.files.filter(({ path }) => /dos|né/.test(path)).map(({ blobs }) => blobs);
    expect(Object.values(await tracker.patches(at(a), wanted, false))).toEqual([
      '@@ -1,2 +1,2 @@\n a\r\n-b\r\n+c\r',
      '@@ -0,0 +1,2 @@\n+diff --git a/x b/x\n+\rdiff --git',
    ]);
    expect(contentsOf(folder, /mullion-test|huge/)).toEqual(before);
  });

  test('only the same lines conflict, with another task or with the base, committed or not', async () => {
    const { root, task, measure, readingOf, at } = await project(kind);
    const [a, b, c] = [await task('a'), await task('b'), await task('c')];
    edit(a, 2, 'from a');
    edit(b, 2, 'from b');
    commit(b, 'B', {});
    edit(c, 20, 'from c');
    for (const each of [a, b, c]) await measure(each);
    const conflicts = (checkout: string) => Object.fromEntries(readingOf(checkout).conflicts);
    expect([a, b, c].map(conflicts)).toEqual([
      { [at(b)]: ['src/cart.js'] },
      { [at(a)]: ['src/cart.js'] },
      {},
    ]);

    // Once b is in the base, and c has taken it in, a conflicts with the base alone.
    git(root, 'merge', 'task/b');
    commit(c, 'C', {});
    git(c, 'merge', 'main');
    for (const each of [b, a, c]) await measure(each);
    expect([a, b, c].map(conflicts)).toEqual([{}, {}, {}]);
    expect(readingOf(a).measurement!.baseConflicts).toEqual(['src/cart.js']);
    expect(readingOf(b).measurement).toMatchObject({ merged: true, files: [] });
  });
});

test.each<[string, (a: string, b: string) => unknown, string]>([
  ['both add it', (a, b) => [write(a, { n: 'a' }), write(b, { n: 'b' })], 'n'],
  ['one deletes it', (a, b) => [fs.rmSync(join(a, 'src/cart.js')), edit(b, 1, 'b')], 'src/cart.js'],
  ['it is a folder for one', (a, b) => [write(a, { n: 'a' }), write(b, { 'n/m': 'b' })], 'n'],
  ['it is binary', (a, b) => [write(a, { n: '\0a' }), write(b, { n: '\0b' })], 'n'],
  ['one renames it', (a, b) => [edit(a, 1, 'a'), git(a, 'mv', 'src/cart.js', 'n'), edit(b, 1, 'b')], 'n'],
])('a file conflicts when %s', async (_, change, file) => {
  const { task, measure, readingOf } = await project();
  const [a, b] = [await task('a'), await task('b')];
  change(a, b);
  for (const each of [a, b]) await measure(each);
  expect(readingOf(a).conflicts.get(b)).toEqual([file]);
});

test('in the middle of a merge of its base, a task is not credited with the base', async () => {
  const { root, task, measure } = await project();
  const a = await task('a');
  commit(a, 'A', { n: 'a\n' });
  commit(root, 'Main', { n: 'main\n', other: 'x\n' });
  expect(() => git(a, 'merge', 'main')).toThrow();
  write(a, { n: 'both\n' });
  expect(await measure(a)).toMatchObject({ files: [{ path: 'n', added: 1 }], baseConflicts: [] });
});

test('the base is the branch that the task started from, whatever the project is on now', async () => {
  const { root, task, measure } = await project();
  git(root, 'branch', 'release');
  git(root, 'update-ref', 'refs/remotes/origin/main', 'main');
  const [a, b] = [await task('a', { base: 'release' }), await task('b', { base: 'origin/main' })];
  commit(root, 'Later', { later: '' });
  expect(await measure(a)).toMatchObject({ base: { name: 'release' }, behind: 0, merged: false });
  expect(await measure(b)).toMatchObject({ base: { name: 'main' }, behind: 1 });
  git(root, 'branch', '-D', 'release');
  expect((await measure(a)).base.name).toBe('main');
});

test.each<[string, boolean, (root: string, a: string) => unknown]>([
  ['squashed', true, (root) => [git(root, 'merge', '--squash', 'task/a'), commit(root, 'S', {})]],
  ['rebased', true, (root) => git(root, 'cherry-pick', 'task/a~', 'task/a')],
  [
    'squashed, and changed since',
    true,
    (root) => [
      git(root, 'merge', '--squash', 'task/a'),
      commit(root, 'S', {}),
      edit(root, 2, 'later'),
      commit(root, 'L', {}),
    ],
  ],
  [
    'rebased, and changed since',
    true,
    (root) => [git(root, 'cherry-pick', 'task/a~', 'task/a'), edit(root, 2, 'later'), commit(root, 'L', {})],
  ],
  ['half picked', false, (root) => git(root, 'cherry-pick', 'task/a~')],
  [
    'copied with other spaces',
    false,
    (root) => [edit(root, 2, ' second'), commit(root, 'S', { n: 'new\n' })],
  ],
  [
    'squashed, with a commit since',
    false,
    (root, a) => [
      git(root, 'merge', '--squash', 'task/a'),
      commit(root, 'S', {}),
      commit(a, 'More', { m: '' }),
    ],
  ],
  ['undone by its own commits', false, (_, a) => git(a, 'revert', '--no-edit', 'HEAD', 'HEAD~')],
])('a branch that is %s: merged is %s', async (_, merged, change) => {
  const { root, task, measure } = await project();
  const a = await task('a');
  edit(a, 2, 'first');
  commit(a, 'First', {});
  edit(a, 2, 'second');
  commit(a, 'Second', { n: 'new\n' });
  commit(root, 'Elsewhere', { other: '' });
  change(root, a);
  expect([await isMerged(root, 'task/a', 'refs/heads/main'), (await measure(a)).merged]).toEqual([
    merged,
    merged,
  ]);
});

posix('odd names, links and modes have patches', async () => {
  const { task, measure, tracker } = await project('locally', { link: 'text\n', run: '' });
  const a = await task('a');
  write(a, { 'line\nbreak\t"q"': 'one\n', ':(top)*': 'two\n' });
  fs.writeFileSync(Buffer.concat([Buffer.from(`${a}/caf`), Buffer.from([0xe9])]), 'three\n');
  fs.rmSync(join(a, 'link'));
  fs.symlinkSync('/nowhere', join(a, 'link'));
  fs.chmodSync(join(a, 'run'), 0o755);
  const { files } = await measure(a);
  const patches = await tracker.patches(
    a,
    files.map(({ blobs }) => blobs),
    false,
  );
  expect(
    files.map(({ path, blobs, modes }) => [path, /\n\+(.*)/.exec(patches[blobs]!)?.[1], modes?.[1]]),
  ).toEqual([
    [':(top)*', 'two', undefined],
    ['caf\ufffd', 'three', undefined],
    ['line\nbreak\t"q"', 'one', undefined],
    ['link', '/nowhere', '120000'],
    ['run', undefined, '100755'],
  ]);
});

test('watchers report an edit at any depth, a new folder, a commit and a move of the base', async () => {
  const { root, task, readingOf } = await project();
  const [a, b] = [await task('a', { watched: true }), await task('b', { watched: true })];
  const paths = () => readingOf(a).measurement?.files.map(({ path }) => path);
  await eventually(paths).toEqual([]);
  for (const name of ['first', 'second']) {
    fs.rmSync(join(a, 'x'), { recursive: true, force: true });
    fs.mkdirSync(join(a, 'x/y/z'), { recursive: true });
    await eventually(paths).toEqual([]);
    write(a, { [`x/y/z/${name}`]: '' });
    await eventually(paths).toEqual([`x/y/z/${name}`]);
  }
  edit(a, 2, 'a');
  edit(b, 2, 'b');
  await eventually(() => readingOf(b).conflicts.get(a)).toEqual(['src/cart.js']);
  edit(b, 2, 'line 2');
  await eventually(() => readingOf(a).conflicts.size).toBe(0);
  commit(a, 'A', {});
  await eventually(() => readingOf(a).measurement?.ahead).toBe(1);
  git(root, 'merge', 'task/a');
  await eventually(() => readingOf(b).measurement?.behind).toBe(1);
});

posix('in a tree too large to watch whole, a file that another task changed is still watched', async () => {
  const many = Array.from({ length: 1100 }, (_, index) => [`d${index}/f`, '']);
  const { task, readingOf, measure, tracker } = await project('locally', {
    ...Object.fromEntries(many),
    'z/z/z/f': LINES,
  });
  const [a, b] = [await task('a', { watched: true }), await task('b', { watched: true })];
  edit(a, 2, 'a', 'z/z/z/f');
  for (const each of [b, a, b]) await measure(each);
  expect(tracker.missesChanges(b)).toBe(true);
  edit(b, 2, 'b', 'z/z/z/f');
  await eventually(() => readingOf(a).conflicts.get(b)).toEqual(['z/z/z/f']);
});

posix('only tasks that share a path are tried, and ignored files start no git', async () => {
  const { folder, task, measure, readingOf } = await project();
  const [a, b, c] = [await task('a', { watched: true }), await task('b'), await task('c')];
  write(a, { 'server.log': '' });
  edit(b, 2, 'b');
  write(c, { other: '' });
  for (const each of [a, b, c]) await measure(each);
  const calls = logGit(folder);
  edit(a, 2, 'a');
  await eventually(() => readingOf(a).conflicts.size).toBe(1);
  await measure(a);
  expect(calls().filter((call) => call.includes('merge-tree'))).toHaveLength(1);
  const count = calls().length;
  write(a, { 'server.log': 'more' });
  // Longer than the longest delay before a measurement.
  await sleep(1000);
  expect(calls()).toHaveLength(count);
});

posix('an old git still gives the diff, and says what it cannot do', async () => {
  const { root, folder, task, measure } = await project();
  const a = await task('a');
  edit(a, 2, 'a');
  commit(root, 'Later', { later: '' });
  logGit(folder, 'case $* in *merge-tree*) exit 129 ;; esac');
  expect(await measure(a)).toMatchObject({
    files: [{ path: 'src/cart.js' }],
    warning: expect.stringContaining('git 2.38'),
  });
});

test('a worktree that has gone is a problem, and a deleted scratch folder is made again', async () => {
  const { root, task, measure, tracker } = await project();
  const [a, b] = [await task('a'), await task('b')];
  edit(a, 2, 'a');
  await measure(a);
  fs.rmSync(b, { recursive: true });
  await expect(measure(b)).rejects.toMatchObject({ code: 'not-a-repository' });
  fs.rmSync(join(root, '.git/mullion-test'), { recursive: true });
  expect((await measure(a)).files).toHaveLength(1);
  await tracker.cover(new Map());
  expect(fs.existsSync(join(root, '.git/mullion-test'))).toBe(false);
});
