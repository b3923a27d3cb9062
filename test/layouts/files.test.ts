import { cpSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fitToMonitors, slotsOf } from '../../src-main/model/named-layout';
import { isReachable } from '../../src-main/model/monitors';
import { MullionError } from '../../src-main/shared/errors';
import { layoutText, readLayout } from '../../src-main/layouts/format';
import { LAPTOP, rect } from '../model/support/fixtures';
import { scratch } from '../support/scratch';
import { LayoutHarness, PROGRAM } from './support';

const FIXTURE = join(import.meta.dirname, '../fixtures/layout-0.1.0.json');
const withTabs = (...tabs: unknown[]) => ({ mullionLayout: 1, windows: [{ tabs }] });

test('a file written by 0.1.0 opens', () => {
  const base = resolve('/checkout');
  const { monitors, windows } = readLayout(FIXTURE, base);
  const shell = { command: null, resume: null };
  expect(monitors.map(({ width }) => width)).toEqual([1920, 2560]);
  expect(windows).toEqual([
    {
      monitor: 0,
      bounds: rect(0, 0, 960, 1080),
      maximised: false,
      pinned: false,
      active: 1,
      tabs: [
        { title: null, task: null, splits: { leaf: { ...shell, cwd: homedir() } } },
        {
          title: 'Café',
          task: { name: 'api', project: null },
          splits: {
            direction: 'down',
            ratio: 0.7,
            first: { leaf: { command: ['claude'], resume: ['claude', '--continue'], cwd: base } },
            second: { leaf: { ...shell, cwd: join(base, 'src') } },
          },
        },
      ],
    },
    {
      monitor: 1,
      bounds: rect(0, 0, 2560, 720),
      maximised: false,
      pinned: true,
      active: 0,
      tabs: [{ title: null, view: 'drift' }],
    },
  ]);
});

test('a file as people type and save it reads like a clean one', () => {
  const harness = new LayoutHarness();
  const typed =
    '\ufeff{ // mine\r\n"mullionLayout": 1, "windows": [{"tabs": [{"task": " é ", "cwd": "a\\\\b\\\\", "split": "Down", "panes": [{}, {},]}]}]}';
  const clean = withTabs({ task: 'é', split: 'down', panes: [{ cwd: 'a/b' }, { cwd: 'a/b' }] });
  const read = (content: Buffer | object) => readLayout(harness.write('a.json', content), harness.folder);
  for (const encoding of ['utf8', 'utf16le'] as const)
    expect(read(Buffer.from(typed, encoding))).toEqual(read(clean));
});

test('an export into a repository works in another checkout of it', async () => {
  const harness = new LayoutHarness();
  harness.write('repo/.git/HEAD', '');
  harness.write('repo/src/file', '');
  harness.write('repo/.mullion/file', '');
  const file = harness.write('a.json', withTabs({ cwd: 'repo/src' }, { cwd: '~/notes' }));
  await harness.run('import', { file });
  await harness.run('export', { name: 'a', file: 'repo/.mullion/work.json' });
  const clone = scratch();
  cpSync(join(harness.folder, 'repo'), clone, { recursive: true });
  const folders = slotsOf(readLayout(join(clone, '.mullion/work.json'), join(clone, '.mullion'))).map(
    ({ slot }) => slot.cwd,
  );
  expect(folders).toEqual([join(clone, 'src'), join(homedir(), 'notes')]);
});

test('nothing is replaced unasked, and a broken layout is listed and can be deleted', async () => {
  const harness = new LayoutHarness();
  const file = harness.write('Work.json', withTabs({}));
  const other = harness.write('package.json', '{"name":"mine"}');
  await harness.run('import', { file });
  await expect(harness.run('import', { file, name: 'work' })).rejects.toThrow('already');
  await expect(harness.run('export', { name: 'work', file: other })).rejects.toThrow('is not a layout');
  await expect(harness.run('export', { name: 'work', file: 'no/such/folder.json' })).rejects.toThrow(
    'Cannot write',
  );
  expect(readFileSync(other, 'utf8')).toBe('{"name":"mine"}');
  harness.write('home/layouts/broken.json', '{');
  expect(await harness.run('list')).toMatchObject([
    { name: 'broken', error: expect.stringContaining('line 1') },
    { name: 'Work', panes: 1 },
  ]);
  await harness.run('delete', { name: 'broken' });
  await expect(harness.run('delete', { name: '../settings' })).rejects.toThrow('There are: Work.');
});

test.each(['../up', 'a/b', 'a\\b', '.hidden', 'NUL', 'work.json', 'x'.repeat(61), ''])(
  '%j is no name',
  async (name) => {
    await expect(new LayoutHarness().run('save', { name })).rejects.toMatchObject({ code: 'usage' });
  },
);

describe('a layout from elsewhere', () => {
  test('shows its commands and runs nothing until they are agreed to, and asks again when they change', async () => {
    const harness = new LayoutHarness();
    const name = harness.write('a.json', withTabs({ command: [PROGRAM, 'two words'] }));
    const before = harness.state;
    await expect(harness.run('apply', { name })).rejects.toThrow(/ "two words"\n.*--trust/s);
    expect(harness.state).toBe(before);
    const { fingerprint } = await harness.run('show', { name });
    await harness.run('apply', { name, trust: true, fingerprint });
    await harness.run('apply', { name });

    harness.write('a.json', withTabs({ command: [PROGRAM, 'other'] }));
    await expect(harness.run('apply', { name })).rejects.toThrow('would run');
    await expect(harness.run('apply', { name, trust: true, fingerprint })).rejects.toThrow('would run');
  });

  test('does not inherit the trust of the layout that it replaces', async () => {
    const harness = new LayoutHarness();
    const file = harness.write('a.json', withTabs({ command: [PROGRAM] }));
    await harness.run('import', { file });
    await harness.run('apply', { name: 'a', trust: true });
    expect(await harness.run('import', { file, force: true })).toMatchObject({ trusted: false });
  });

  test.each([
    [{ command: ['./bash'] }, { command: './bash' }],
    [{ resume: ['later'] }, { resume: 'later' }],
    [{ cwd: 'ssh://host.invalid/srv' }, { cwd: 'ssh://host.invalid/srv' }],
    [{ command: ['ls', '\r\u001b[2K\u202eok'] }, { command: 'ls "\\r\\u001b[2K\\u{202e}ok"' }],
  ])('cannot hide %j', async (tab, shown) => {
    const harness = new LayoutHarness();
    const name = harness.write('a.json', withTabs(tab));
    expect(await harness.run('show', { name })).toMatchObject({ trusted: false, commands: [shown] });
  });
});

test.each<[string, string | object]>([
  ['Is this a layout?', { name: 'a package' }],
  ['Is this a layout?', ''],
  ['newer Mullion', { mullionLayout: 2, future: true }],
  ['line 3', '{\n"mullionLayout": 1,\n"windows": [}'],
  ['at least one window', { mullionLayout: 1, windows: [] }],
  ['at least one tab', withTabs()],
  ['line 7: windows.0.tabs.0.command: must be a list of words', withTabs({ command: 'npm test' })],
  ['comand: is not a known key', withTabs({ comand: ['ls'] })],
  ['one number for each', withTabs({ sizes: [1], panes: [{}, {}] })],
  ['belongs in one of the "panes"', withTabs({ command: ['ls'], panes: [{}] })],
  ['does not go with "view"', withTabs({ view: 'drift', cwd: '.' })],
  ['only once', withTabs({ view: 'drift' }, { view: 'drift' })],
  ['at most 64 panes', withTabs({ panes: Array(9).fill({ panes: Array(9).fill({}) }) })],
  ['at most 1000 panes', withTabs(...Array(1001).fill({}))],
  ['at most 100 windows', { mullionLayout: 1, windows: Array(101).fill({ tabs: [{}] }) }],
  ['nested too deeply', '['.repeat(200_000)],
  ['larger than the limit', ' '.repeat(2 ** 20 + 1)],
])('a broken layout is refused with: %s', async (message, content) => {
  const harness = new LayoutHarness();
  await expect(harness.run('import', { file: harness.write('a.json', content) })).rejects.toThrow(message);
  expect(await harness.run('list')).toEqual([]);
});

test('a damaged file is refused clearly, or else fits the monitors and exports to a file that reads the same', () => {
  const harness = new LayoutHarness();
  const valid = JSON.parse(readFileSync(FIXTURE, 'utf8'));
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(undefined, 0, 1, 3, 0.5, -31_000, 31_000, '__proto__', '~', 'é "x"'),
  );
  let read = 0;
  const property = fc.property(fc.noBias(fc.nat(55)), junk, (target, replacement) => {
    let seen = 0;
    const file = harness.write(
      'a.json',
      JSON.stringify(valid, (_, value) => (seen++ === target ? replacement : value)) ?? '',
    );
    let namedLayout;
    try {
      namedLayout = readLayout(file, harness.folder);
    } catch (error) {
      return void expect(error).toBeInstanceOf(MullionError);
    }
    read += 1;
    for (const { bounds } of fitToMonitors(namedLayout, [LAPTOP]))
      expect(isReachable([LAPTOP], bounds)).toBe(true);
    const again = readLayout(
      harness.write('b.json', layoutText(namedLayout, harness.folder)),
      harness.folder,
    );
    expect(slotsOf(again)).toEqual(slotsOf(namedLayout));
  });
  fc.assert(property, { seed: 3, numRuns: 600 });
  expect(read).toBeGreaterThan(50);
});
