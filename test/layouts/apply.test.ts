import { readFileSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { savedSession } from '../../src-main/model/saved-session';
import { leavesOf } from '../../src-main/model/splits';
import { LAPTOP, PORTRAIT, WIDE, monitor, movedTo, paneStatus, rect } from '../model/support/fixtures';
import { LayoutHarness, PROGRAM } from './support';

/** Three windows on two monitors, with a split, a task, a view and a pin. */
async function savedLayout() {
  const harness = new LayoutHarness().withOwnShell();
  const { sim } = harness;
  sim.dispatch({ kind: 'moveWindow', window: sim.first, bounds: rect(0, 0, 960, 1080) });
  const api = sim.openWindow(rect(960, 0, 960, 1080), {
    task: 'api',
    title: 'Server',
    splits: { leaf: harness.spec([PROGRAM, 'serve']) },
  });
  const shell = sim.dispatch({
    kind: 'splitPane',
    pane: api.panes[0],
    direction: 'down',
    spec: harness.spec(),
  });
  sim.dispatch({ kind: 'dividerMoved', tab: api.tab, path: [], ratio: 0.7 });
  const drift = sim.dispatch({
    kind: 'openView',
    view: 'drift',
    newWindow: true,
    bounds: rect(1920, 0, 2560, 720),
  });
  sim.dispatch({ kind: 'pinWindow', window: drift.window, pinned: true });
  sim.run();
  const { file } = await harness.run('save', { name: 'work' });
  return { harness, sim, api, shell, drift, text: readFileSync(file, 'utf8') };
}

async function textOf(harness: LayoutHarness) {
  return readFileSync((await harness.run('save', { name: 'now' })).file, 'utf8');
}

test('a named layout is rebuilt in a fresh app', async () => {
  const { harness, text } = await savedLayout();
  const fresh = new LayoutHarness({ seed: 9 }, harness.folder).withOwnShell();
  const applied = await fresh.run('apply', { name: 'WORK' });
  expect([applied.started.length, applied.reused.length]).toEqual([2, 1]);
  expect(await textOf(fresh)).toBe(text);
  expect(fresh.sim.alarms).toEqual([]);
});

test('a rearranged session is rebuilt from its running panes, and that can be undone', async () => {
  const { harness, sim, api, shell, drift, text } = await savedLayout();
  const loose = sim.dispatch({ kind: 'breakOutPane', pane: shell });
  sim.dispatch({ kind: 'tearOff', tab: loose.tab });
  sim.dispatch({ kind: 'moveTab', tab: drift.tab, window: api.window });
  sim.dispatch({ kind: 'moveWindow', window: api.window, bounds: rect(5, 5) });
  sim.run();
  expect((await harness.run('apply', { name: 'work' })).started).toEqual([]);
  expect(await textOf(harness)).toBe(text);
  sim.dispatch({ kind: 'undoArrangement' });
  expect(sim.state.windows[api.window]).toMatchObject({ bounds: rect(5, 5), tabs: [api.tab, drift.tab] });
  expect(sim.emitted('endPane')).toEqual([]);
});

test('a shell that has changed directory, and panes and tabs added since, stay as they are', async () => {
  const { harness, sim, api, shell } = await savedLayout();
  sim.dispatch({ kind: 'paneReported', paneStatus: paneStatus(shell, { cwd: '/somewhere/else' }) });
  sim.dispatch({ kind: 'splitPane', pane: shell, direction: 'right', spec: harness.spec([PROGRAM, 'more']) });
  sim.openTab({ window: api.window });
  sim.run();
  const before = savedSession(sim.state);
  await harness.run('apply', { name: 'work' });
  expect(savedSession(sim.state)).toEqual(before);
});

test.each([
  { exitCode: 0, runsAgain: false },
  { exitCode: 1, runsAgain: true },
])('a command that ended with $exitCode runs again: $runsAgain', async ({ exitCode, runsAgain }) => {
  const { harness, sim, api } = await savedLayout();
  sim.dispatch({ kind: 'paneReported', paneStatus: paneStatus(api.panes[0], { pid: null, exitCode }) });
  expect((await harness.run('apply', { name: 'work' })).started).toEqual(runsAgain ? api.panes : []);
});

test('an interrupted agent resumes', async () => {
  const harness = new LayoutHarness().withOwnShell();
  const { sim } = harness;
  const { panes } = sim.openWindow(rect(0, 0), {
    splits: { leaf: { ...harness.spec([PROGRAM]), resume: [PROGRAM, 'resume'] } },
  });
  await harness.run('save', { name: 'work' });
  sim.dispatch({ kind: 'keeperConnected', kept: [] });
  await harness.run('apply', { name: 'work' });
  expect(sim.emitted('startPane').at(-1)).toMatchObject({ pane: panes[0], how: 'resume' });
});

test.each([
  [
    'swapped',
    [movedTo(LAPTOP, 2560, 0), movedTo(WIDE, 0, 0)],
    [rect(2560, 0, 960, 1080), rect(3520, 0, 960, 1080), rect(0, 0, 2560, 720)],
  ],
  ['fewer', [LAPTOP], [rect(0, 0, 480, 1080), rect(480, 0, 480, 1080), rect(960, 0, 960, 540)]],
  [
    'other',
    [PORTRAIT, monitor('tv', rect(0, 0, 3840, 2160))],
    [rect(-1080, -400, 540, 1920), rect(-540, -400, 540, 1920), rect(0, 0, 3840, 1080)],
  ],
])('it fits %s monitors', async (_, monitors, expected) => {
  const { harness } = await savedLayout();
  const elsewhere = new LayoutHarness({ monitors }, harness.folder).withOwnShell();
  const { windows } = await elsewhere.run('apply', { name: 'work' });
  expect(windows.map(({ id }: { id: string }) => elsewhere.sim.nativeOf(id).bounds)).toEqual(expected);
});

test.each([
  [{ cwd: 'gone' }, 'no-such-folder'],
  [{ command: ['no-such-program-here'] }, 'no-such-program'],
])('a pane that is %j is named, and the rest is placed', async (pane, code) => {
  const harness = new LayoutHarness().withOwnShell();
  const layout = (windows: object[]) => ({
    name: harness.write('a.json', { mullionLayout: 1, windows }),
    trust: true,
  });
  const before = harness.state;
  await expect(harness.run('apply', layout([{ tabs: [pane] }]))).rejects.toMatchObject({ code });
  expect(harness.state).toBe(before);

  const tabs = [pane, { task: 'one' }, { task: 'two', active: true, panes: [pane, { command: [PROGRAM] }] }];
  const input = layout([{ tabs: [{ ...pane, task: 'gone' }] }, { tabs }]);
  const { windows, started, missing } = await harness.run('apply', input);
  expect(missing).toMatchObject([
    { task: 'gone', code },
    { task: null, code },
    { task: 'two', code },
  ]);
  const { panes, tasks } = harness.state;
  expect(started.map((id: string) => panes[id].command)).toEqual([null, [PROGRAM]]);
  expect(windows.map(({ id }: { id: string }) => harness.state.windows[id].activeTab)).toEqual([
    panes[started[1]].tab,
  ]);
  expect(Object.values(tasks).map(({ name }) => name)).not.toContain('gone');
  expect((await harness.run('apply', input)).reused).toEqual(started);
});

test('notes that cannot be written fail no command, and are written once they can be', async () => {
  const harness = new LayoutHarness().withOwnShell();
  harness.sim.openTab({ splits: { leaf: harness.spec([PROGRAM]) } });
  const obstacle = harness.write('home/layout-notes', '');
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  await harness.run('save', { name: 'other' });
  await harness.run('delete', { name: 'other' });
  await harness.run('save', { name: 'work' });
  await harness.run('apply', { name: 'work', trust: true });
  expect(harness.state.problems.layouts).toMatch(/"work".*not being saved.*layout-notes/);
  rmSync(obstacle);
  vi.runOnlyPendingTimers();
  expect(harness.state.problems).toEqual({});
  expect((await harness.run('show', { name: 'work' })).trusted).toBe(true);
});

test('any layout over any other ends nothing, takes no focus, is built as written, and is idempotent', async () => {
  const pane = fc.record({ command: fc.constantFrom([PROGRAM, 'a'], [PROGRAM, 'b']) }, { requiredKeys: [] });
  const tab = fc.record(
    {
      task: fc.constantFrom('api', 'web'),
      split: fc.constantFrom('right', 'down'),
      panes: fc.array(pane, { minLength: 1, maxLength: 3 }),
    },
    { requiredKeys: ['panes'] },
  );
  const window = fc.record({
    monitor: fc.integer({ min: 1, max: 3 }),
    maximised: fc.boolean(),
    tabs: fc.array(tab, { minLength: 1, maxLength: 3 }),
  });
  const layouts = fc.array(fc.array(window, { minLength: 1, maxLength: 3 }), { minLength: 2, maxLength: 3 });
  const property = fc.asyncProperty(layouts, async (all) => {
    const harness = new LayoutHarness({ focus: false }).withOwnShell();
    for (const windows of all) {
      const name = harness.write('any.json', { mullionLayout: 1, windows });
      const applied = await harness.run('apply', { name, trust: true });
      const once = savedSession(harness.state);
      const { tabs, panes } = harness.state;
      windows.forEach((planned, index) => {
        const built = harness.state.windows[applied.windows[index].id].tabs.map((id) => tabs[id] as any);
        planned.tabs.forEach((each, place) => {
          const commands = leavesOf<string>(built[place].splits).map((id) => panes[id].command);
          expect(commands).toEqual(expect.arrayContaining(each.panes.map(({ command }) => command ?? null)));
        });
      });
      expect((await harness.run('apply', { name })).started).toEqual([]);
      expect(savedSession(harness.state)).toEqual(once);
    }
    while (harness.state.arrangements.length > 0) harness.sim.dispatch({ kind: 'undoArrangement' });
    expect([
      ...harness.sim.emitted('endPane'),
      ...harness.sim.emitted('focusFrame'),
      ...harness.sim.alarms,
    ]).toEqual([]);
  });
  await fc.assert(property, { seed: 5, numRuns: 40 });
}, 60_000);
