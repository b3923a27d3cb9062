import { symlinkSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { EMPTY_SESSION } from '../../src-main/model/saved-session';
import { statusOf } from '../../src-main/model/task-status';
import { branchOf, changesIn } from '../../src-main/git/status';
import { CheckoutWatcher } from '../../src-main/git/checkout-watcher';
import { locateProject } from '../../src-main/projects/locate';
import { RecentProjects } from '../../src-main/projects/recent';
import { suggestFolders } from '../../src-main/projects/suggest';
import { CheckedModel } from '../model/support/checked-model';
import { AGENT, LAPTOP, SHELL, paneStatus } from '../model/support/fixtures';
import { eventually } from '../support/eventually';
import { scratch } from '../support/scratch';
import { createRepository, git, write } from './repository';

test('every spelling of a folder names one project', () => {
  const folder = scratch();
  const root = createRepository(join(folder, 'my shop'), { 'src/a.ts': '' });
  symlinkSync(root, join(folder, 'link'), 'junction');
  git(root, 'worktree', 'add', join(folder, 'tree'));
  const spellings = [
    'my shop',
    `my shop${sep}${sep}`,
    'link/',
    'link/src',
    'tree',
    ` "${root}" `,
    pathToFileURL(root).href,
  ];
  for (const typed of spellings) expect(locateProject(typed, folder).root, typed).toBe(root);
  expect(() => locateProject('gone', folder)).toThrow(/gone is not a folder/);
  expect(() => locateProject('https://example.com/shop', folder)).toThrow(/Give a folder/);
});

test('recent projects come back latest first, and a damaged list starts afresh', () => {
  const folder = scratch();
  const [local, remote] = [locateProject('.', folder), locateProject('ssh://Build/srv', folder)];
  const recent = new RecentProjects(folder);
  recent.remember(local, { preset: 'codex' });
  recent.remember(remote);
  recent.remember(local);
  recent.save();
  expect(new RecentProjects(folder).list).toEqual([
    { root: folder, preset: 'codex' },
    { root: 'ssh://build/srv', address: 'ssh://Build/srv' },
  ]);
  write(folder, { 'recent-projects.json': '[{' });
  expect(new RecentProjects(folder).list).toEqual([]);
});

test('repositories near the home are offered, and a typed path is completed', async () => {
  const home = scratch();
  write(home, {
    'blog/.git': '',
    'Code/shop/.git': '',
    'Code/sheets/a': '',
    'Music/x/.git': '',
    '.hidden/.git': '',
  });
  const offered = async (typed: string) =>
    (await suggestFolders(typed, home)).map(({ path }) => basename(path));
  expect(await offered('')).toEqual(['blog', 'shop']);
  expect(await offered('HO')).toEqual(['shop']);
  expect(await offered('~/Code/SH')).toEqual(['sheets', 'shop']);
  expect(await offered(`${home}/`)).toEqual(['Code', 'Music', 'blog']);
  expect(await offered('~/nowhere/')).toEqual([]);
});

test('a watcher follows its own working tree and no other', async () => {
  const [shop, blog] = ['shop', 'blog'].map((name) =>
    createRepository(join(scratch(), name), { 'src/a.ts': '' }, name),
  );
  const watch = (folder: string) => {
    const read = async () => [await branchOf(folder), ...(await changesIn(folder)).map(({ path }) => path)];
    const watcher = new CheckoutWatcher(folder, read, () => {});
    onTestFinished(() => watcher.close());
    return watcher;
  };
  const [ofShop, ofBlog] = [watch(shop!), watch(blog!)];
  await eventually(() => [ofShop.value, ofBlog.value]).toEqual([['shop'], ['blog']]);
  const untouched = ofBlog.value;
  git(shop!, 'checkout', '-b', 'next');
  await eventually(() => ofShop.value).toEqual(['next']);
  write(shop!, { 'src/é b.ts': '' });
  ofShop.markDirty();
  await eventually(() => ofShop.value).toEqual(['next', 'src/é b.ts']);
  expect(ofBlog.value).toBe(untouched);
});

test("a task's state is its agent's, whatever a shell beside it does", () => {
  const model = new CheckedModel(1);
  const [agent] = model.apply({ kind: 'openTab', splits: { leaf: AGENT }, task: 'a' }, 0).reply.panes;
  const [shell] = model.apply({ kind: 'openTab', splits: { leaf: SHELL }, task: 'a' }, 0).reply.panes;
  const stateAfter = (pane: string | undefined, more: object) => {
    model.apply({ kind: 'paneReported', paneStatus: paneStatus(pane!, more) }, 0);
    return statusOf(model.state, Object.keys(model.state.tasks)[0]!).state;
  };
  expect(stateAfter(agent, { active: true })).toBe('working');
  expect(stateAfter(agent, {})).toBe('idle');
  expect(stateAfter(shell, { active: true })).toBe('idle');
  expect(stateAfter(agent, { pid: null, exitCode: 0 })).toBe('exited');
  expect(stateAfter(shell, { attention: { at: 1, message: '' } })).toBe('needs-you');
});

test('spreading gives each task a window in order, is harmless twice, and is undone in one step', () => {
  const model = new CheckedModel(1);
  const start = { saved: EMPTY_SESSION, monitors: [LAPTOP], knowsPositions: true, poolSize: 0, focus: false };
  model.apply({ kind: 'started', ...start }, 0);
  model.apply({ kind: 'openView', view: 'launcher' }, 0);
  for (const task of ['a', 'b', 'a']) model.apply({ kind: 'openTab', splits: { leaf: AGENT }, task }, 0);
  const session = () => Object.values(model.state.windows).map(({ bounds, tabs }) => ({ bounds, tabs }));
  const before = session();
  const spread = () => model.apply({ kind: 'spreadTasks', tasks: Object.keys(model.state.tasks) }, 0);

  spread();
  const after = session();
  expect(after.map(({ bounds, tabs }) => [bounds.x, tabs.length])).toEqual([
    [0, 1],
    [640, 2],
    [1280, 1],
  ]);
  spread();
  expect(session()).toEqual(after);
  model.apply({ kind: 'undoArrangement' }, 0);
  expect(session()).toEqual(before);
});
