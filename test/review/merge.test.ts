import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { isMerged } from '../../src-main/git/merged';
import { Repository } from '../../src-main/git/repository';
import { merge, type MergeRequest } from '../../src-main/review/merge';
import { openPullRequest, push } from '../../src-main/review/publish';
import { MACHINES } from '../git/machine';
import { addSubmodule, commit, createRepository, git, submodule, write } from '../projects/repository';
import { contentsOf, edit, project } from './project';

const posix = test.skipIf(process.platform === 'win32');
const script = (text: string) => ({ text, command: ['sh', '-c', text], variables: { PORT: '4000' } });

/** A task with two commits, whose base has moved on. */
async function setUp(kind = 'locally') {
  const made = await project(kind);
  const { root, at } = made;
  const a = await made.task('a');
  edit(a, 2, 'from a');
  commit(a, 'First', {});
  commit(a, 'Second', { 'a.js': 'a\n' });
  commit(root, 'Elsewhere', { 'other.js': '' });
  const run = (options: Partial<MergeRequest> = {}, checkout = a) =>
    merge({
      root: at(root),
      checkout: at(checkout),
      message: 'Dark mode',
      squash: false,
      commit: false,
      signal: new AbortController().signal,
      ...options,
    });
  const baseState = () => [
    git(root, 'rev-parse', 'main'),
    git(root, 'status', '--porcelain'),
    contentsOf(root, /[\\/]\.git[\\/]/),
  ];
  return {
    ...made,
    a,
    run,
    baseState,
    subjects: () => git(root, 'log', '--first-parent', '--format=%s', 'main').split('\n'),
  };
}

describe.each(MACHINES)('%s', (kind) => {
  posix("it commits, updates, checks and merges, and keeps the base's uncommitted work", async () => {
    const { root, a, run, subjects, measure } = await setUp(kind);
    write(a, { 'left.js': 'left\n' });
    write(root, { 'README.md': 'Mine\n', staged: '' });
    git(root, 'add', 'staged');
    const steps: string[] = [];
    const check = script('[ -f other.js ] && [ -f left.js ] && [ $PORT = 4000 ]');
    const result = await run({ commit: true, check, onStep: (step) => steps.push(step) });
    expect(result).toEqual({ base: 'main', commit: git(root, 'rev-parse', 'main') });
    expect(steps).toEqual(['commit', 'update', 'check', 'merge']);
    expect(subjects()).toEqual(['Merge task/a: Dark mode', 'Elsewhere', 'Start']);
    expect(git(root, 'status', '--porcelain')).toBe('M README.md\nA  staged');
    expect(readFileSync(join(root, 'left.js'), 'utf8')).toBe('left\n');
    expect(await measure(a)).toMatchObject({ merged: true, ahead: 0, behind: 0 });
    expect(await run()).toMatchObject({ alreadyMerged: true });
  });

  posix('a conflict, a failed check and a cancel leave the base as it was', async () => {
    const { root, a, run, baseState, task } = await setUp(kind);
    const b = await task('b');
    edit(b, 9, 'from b');
    commit(b, 'B', {});
    edit(root, 9, 'from main');
    commit(root, 'Main', {});
    const [before, tip] = [baseState(), git(b, 'rev-parse', 'HEAD')];
    expect(await run({}, b)).toEqual({ base: 'main', conflicts: ['src/cart.js'] });
    expect([git(b, 'rev-parse', 'HEAD'), git(b, 'status', '--porcelain')]).toEqual([tip, '']);

    const check = script('echo broken >&2; exit 3');
    expect(await run({ check })).toEqual({
      base: 'main',
      failed: { command: check.text, exitCode: 3, output: 'broken' },
    });
    for (const at of ['update', 'check', 'merge']) {
      const stop = new AbortController();
      const onStep = (step: string) => step === at && stop.abort();
      await expect(run({ check: script('true'), signal: stop.signal, onStep })).rejects.toMatchObject({
        code: 'cancelled',
      });
    }
    expect(baseState()).toEqual(before);
    expect([git(a, 'status', '--porcelain'), git(a, 'diff', '--name-only', 'main')]).toEqual([
      '',
      'a.js\nsrc/cart.js',
    ]);
  });
});

test('a squash is one commit, counts as merged, and later work on the same line merges too', async () => {
  const { root, a, run, subjects, measure } = await setUp();
  await run({ squash: true });
  expect(git(root, 'log', '-1', '--format=%B%an %p')).toMatch(
    /^Dark mode\n\n- First\n- Second\nOperator \w+$/,
  );
  expect([await isMerged(root, 'task/a', 'main'), (await measure(a)).merged]).toEqual([true, true]);
  expect(await run({ squash: true })).toMatchObject({ alreadyMerged: true });
  edit(a, 2, 'again');
  expect((await measure(a)).files).toMatchObject([{ path: 'src/cart.js', added: 1 }]);
  await run({ squash: true, commit: true, message: 'Again' });
  expect(subjects()).toEqual(['Again', 'Dark mode', 'Elsewhere', 'Start']);
  expect(git(root, 'log', '-1', '--format=%B')).toBe('Again');
});

test.each<[string, string, (root: string, a: string) => unknown]>([
  ['an edit in the base', 'base-dirty', (root) => edit(root, 25, 'mine')],
  ['an untracked file in the base', 'base-dirty', (root) => write(root, { 'a.js': 'mine' })],
  [
    'an ignored file in the base',
    'git-failed',
    (root, a) => [
      write(root, { '.env': 'mine' }),
      write(a, { '.env': '' }),
      git(a, 'add', '-f', '.env'),
      commit(a, 'Env', {}),
    ],
  ],
  ['uncommitted work in the task', 'uncommitted', (_, a) => write(a, { left: '' })],
  ['a task on no branch', 'task-busy', (_, a) => git(a, 'checkout', '--detach')],
  ['a task in the middle of a merge', 'task-busy', (_, a) => git(a, 'merge', '--no-commit', 'main')],
])('%s stops it, whatever git is set to', async (_, code, change) => {
  const { root, a, run, baseState } = await setUp();
  git(root, 'config', 'merge.autoStash', 'true');
  change(root, a);
  const before = baseState();
  await expect(run()).rejects.toMatchObject({ code });
  expect(baseState()).toEqual(before);
});

test('a base that no checkout is on moves, and the checkout does not', async () => {
  const { root, run, subjects } = await setUp();
  git(root, 'checkout', '-b', 'other');
  await run({ squash: true });
  expect([subjects()[0], existsSync(join(root, 'a.js')), git(root, 'status', '--porcelain')]).toEqual([
    'Dark mode',
    false,
    '',
  ]);
});

posix("the check sees the base's submodule commit, and the task is left with no change to it", async () => {
  const { folder, root, run, task } = await setUp();
  vi.stubEnv('GIT_ALLOW_PROTOCOL', 'file');
  const lib = createRepository(join(folder, 'lib'));
  addSubmodule(root, lib, 'lib');
  const b = await task('b');
  submodule(b, 'update', '--init');
  commit(b, 'B', { b: '' });
  commit(lib, 'Newer', { newer: '' });
  submodule(root, 'update', '--remote');
  commit(root, 'Take the newer lib', {});
  expect(await run({ check: script('[ -f lib/newer ]') }, b)).toHaveProperty('commit');
  expect(git(b, 'status', '--porcelain')).toBe('');
});

posix("a hook's refusal is a failure, and the files stay", async () => {
  const { root, a, run } = await setUp();
  write(root, { '.git/hooks/pre-commit': '#!/bin/sh\necho lint says no; exit 1\n' }, 0o755);
  write(a, { left: 'work' });
  expect(await run({ commit: true })).toMatchObject({
    failed: { command: 'git commit', output: 'lint says no' },
  });
  expect(readFileSync(join(a, 'left'), 'utf8')).toBe('work');
});

posix('what is merged is what was checked, if the base or the task moves during the check', async () => {
  const { root, a, run, subjects } = await setUp();
  const moving = (checkout: string, file: string) => ({
    check: script(`[ -f ${file} ] && echo checked ${file} || echo move`),
    onOutput: (text: string) =>
      text.includes('move') ? commit(checkout, file, { [file]: '' }) : seen.push(text),
  });
  const seen: string[] = [];
  await expect(run(moving(a, 'late'))).rejects.toMatchObject({ code: 'task-changed' });
  expect(subjects()[0]).toBe('Elsewhere');
  expect(await run(moving(root, 'meanwhile'))).toHaveProperty('commit');
  expect([seen, subjects()[1]]).toEqual([['checked meanwhile\n'], 'meanwhile']);
});

posix('merges run one at a time, and one that is cancelled leaves the queue at once', async () => {
  const { folder, run, task, subjects } = await setUp();
  const [b, c] = [await task('b'), await task('c')];
  commit(b, 'B', { b: '' });
  commit(c, 'C', { c: '' });
  const stop = new AbortController();
  const first = run({ squash: true, check: script('until [ -f ../go ]; do sleep 0.02; done') });
  const second = run({ signal: stop.signal }, b);
  const third = run({ squash: true, message: 'Third', check: script('[ -f a.js ]') }, c);
  stop.abort();
  await expect(second).rejects.toMatchObject({ code: 'cancelled' });
  write(folder, { go: '' });
  await Promise.all([first, third]);
  expect(subjects()).toEqual(['Third', 'Dark mode', 'Elsewhere', 'Start']);
});

posix('a branch is pushed, and gh is asked for a pull request unless there is one', async () => {
  const { folder, root, a, measure } = await setUp();
  await expect(push(new Repository(a), 'task/a')).rejects.toMatchObject({ code: 'no-remote' });
  git(folder, 'init', '--bare', 'origin.git');
  git(root, 'remote', 'add', 'upstream', join(folder, 'origin.git'));
  expect(await push(new Repository(a), 'task/a')).toBe('upstream');
  expect(git(join(folder, 'origin.git'), 'rev-parse', 'task/a')).toBe(git(a, 'rev-parse', 'HEAD'));

  const gh =
    '#!/bin/sh\n[ $2 = list ] || { printf "%s\\n" "$@" >>../asked; echo https://example.com/1 >../url; }\ncat ../url\n';
  write(folder, { gh, url: '' }, 0o755);
  const request = { branch: 'task/a', base: (await measure(a)).base, title: '-Dark mode' };
  const options = { environment: { PATH: process.env.PATH! }, signal: new AbortController().signal };
  for (let call = 0; call < 2; call++) {
    expect(await openPullRequest(join(folder, 'gh'), a, request, options)).toBe('https://example.com/1');
  }
  expect(readFileSync(join(folder, 'asked'), 'utf8')).toBe(
    'pr\ncreate\n--base=main\n--title=-Dark mode\n--fill\n',
  );
});
