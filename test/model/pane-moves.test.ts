import { describe, expect, test } from 'vitest';
import { centreOf, type Point } from '../../src-main/model/geometry';
import { paneRectsOf } from '../../src-main/model/landing';
import { terminalTabOf, windowOfTab } from '../../src-main/model/queries';
import { tabsByRecency } from '../../src-main/model/recency';
import type { Tree } from '../../src-main/model/splits';
import { SHELL, rect } from './support/fixtures';
import { handleOf, startDrag } from './support/moves';
import { Simulation, type Setup } from './support/simulation';

const OPEN_SPACE = { x: 3400, y: 900 };

/** One window with the panes a|b, and another with c. */
function scene(setup?: Setup) {
  const sim = new Simulation(setup);
  const left = sim.openWindow(rect(0, 0, 900, 600));
  const right = sim.openWindow(rect(2000, 0, 900, 600));
  const [a, c] = [left.panes[0], right.panes[0]];
  const b = sim.dispatch({ kind: 'splitPane', pane: a, direction: 'right', spec: SHELL });
  sim.dispatch({ kind: 'closeWindow', window: sim.first });
  sim.run();
  sim.effects = [];
  const names = { [a]: 'a', [b]: 'b', [c]: 'c' };
  const draw = (tree: Tree<string>): string =>
    'leaf' in tree
      ? (names[tree.leaf] ?? 'new')
      : `(${draw(tree.first)}${tree.direction === 'right' ? '|' : '/'}${draw(tree.second)})`;
  /** Each window's tabs, from the left. */
  const picture = () =>
    Object.values(sim.state.windows)
      .sort((one, other) => one.bounds.x - other.bounds.x)
      .map(({ tabs }) => tabs.map((id) => draw(terminalTabOf(sim.state, id).splits)).join(' '));
  const rectOf = (pane: string) => {
    const { tab } = sim.state.panes[pane];
    return paneRectsOf(sim.state, windowOfTab(sim.state, tab), terminalTabOf(sim.state, tab)).get(pane)!;
  };
  const bottomOf = (pane: string) => ({
    x: centreOf(rectOf(pane)).x,
    y: rectOf(pane).y + rectOf(pane).height - 20,
  });
  const grab = (pane: string) =>
    sim.dispatch({ kind: 'handleDragged', pane, pointer: centreOf(rectOf(pane)) });
  const moveTo = (pointer: Point) => (sim.dispatch({ kind: 'dragMoved', pointer }), sim.run());
  const dropAt = (pointer: Point) => (sim.dispatch({ kind: 'dragReleased', pointer }), sim.run());
  return { sim, left, right, a, b, c, picture, rectOf, bottomOf, grab, moveTo, dropAt };
}

type Scene = ReturnType<typeof scene>;
const START = ['(a|b)', 'c'];

describe('moving a pane', () => {
  test.each<[string, (s: Scene) => unknown, string[]]>([
    [
      'within its tab',
      (s) => s.sim.dispatch({ kind: 'movePane', pane: s.b, to: s.a, side: 'up' }),
      ['(b/a)', 'c'],
    ],
    [
      'out of a tab that then closes',
      (s) => s.sim.dispatch({ kind: 'movePane', pane: s.c, to: s.a, side: 'left' }),
      ['((c|a)|b)'],
    ],
    ['by a swap', (s) => s.sim.dispatch({ kind: 'swapPanes', pane: s.a, other: s.c }), ['(c|b)', 'a']],
    [
      'with its whole tab',
      (s) => s.sim.dispatch({ kind: 'joinTab', tab: s.left.tab, to: s.c, side: 'down' }),
      ['(c/(a|b))'],
    ],
    [
      'to a window',
      (s) => s.sim.dispatch({ kind: 'tearOffPane', pane: s.b, at: { x: 1000 } }),
      ['a', 'b', 'c'],
    ],
    ['dropped on an edge', (s) => (s.grab(s.a), s.dropAt(s.bottomOf(s.b))), ['(b/a)', 'c']],
    ['dropped on the middle', (s) => (s.grab(s.a), s.dropAt(centreOf(s.rectOf(s.b)))), ['(b|a)', 'c']],
    ['dropped on its own strip', (s) => (s.grab(s.b), s.dropAt({ x: 10, y: 18 })), ['b a', 'c']],
    ['dropped on another strip', (s) => (s.grab(s.b), s.dropAt({ x: 2400, y: 18 })), ['a', 'c b']],
    ["dropped on another window's edge", (s) => (s.grab(s.b), s.dropAt(s.bottomOf(s.c))), ['a', '(c/b)']],
    [
      "dropped on another window's middle",
      (s) => (s.grab(s.b), s.dropAt(centreOf(s.rectOf(s.c)))),
      ['(a|c)', 'b'],
    ],
    [
      'dropped as a tab on an edge',
      (s) => (startDrag(s.sim, s.right.tab), s.dropAt(s.bottomOf(s.b))),
      ['(a|(b/c))'],
    ],
  ])('%s ends nothing, and is undone', (_, move, expected) => {
    const s = scene();
    const tasks = () =>
      [s.a, s.b, s.c].map((id) => terminalTabOf(s.sim.state, s.sim.state.panes[id].tab).task);
    const before = tasks();
    move(s);
    s.sim.run();
    expect(s.picture()).toEqual(expected);
    s.sim.dispatch({ kind: 'undoArrangement' });
    s.sim.run();
    expect(s.picture()).toEqual(START);
    expect(tasks()).toEqual(before);
    expect([...s.sim.emitted('endPane'), ...s.sim.emitted('startPane'), ...s.sim.alarms]).toEqual([]);
  });

  test('is undone around panes that have opened and closed since', () => {
    const { sim, a, b, c, picture } = scene();
    sim.dispatch({ kind: 'movePane', pane: b, to: c, side: 'down' });
    sim.dispatch({ kind: 'splitPane', pane: c, direction: 'down', spec: SHELL });
    sim.dispatch({ kind: 'closePane', pane: c });
    sim.dispatch({ kind: 'undoArrangement' });
    expect(picture()).toEqual(['(a|b)', 'new']);
    expect(() => sim.dispatch({ kind: 'movePane', pane: a, to: a, side: 'up' })).toThrow('beside itself');
  });

  test('resizes at the nearest divider that runs the right way', () => {
    const { sim, b, rectOf } = scene();
    expect(sim.dispatch({ kind: 'resizePane', pane: b, direction: 'up' })).toBe(false);
    sim.dispatch({ kind: 'splitPane', pane: b, direction: 'down', spec: SHELL });
    sim.dispatch({ kind: 'resizePane', pane: b, direction: 'left' });
    expect(rectOf(b).width).toBeCloseTo(495);
  });
});

describe('dragging a pane', () => {
  test('tears it off at its own size before the release, and Escape puts it back', () => {
    const { sim, left, b, picture, rectOf, grab, moveTo } = scene();
    sim.dispatch({ kind: 'dividerMoved', tab: left.tab, path: [], ratio: 0.4 });
    const before = rectOf(b);
    grab(b);
    moveTo(OPEN_SPACE);
    expect(sim.nativeOf(sim.state.drag!.carrier!).mapped).toBe(true);
    expect(handleOf(sim, sim.state.panes[b].tab)).toEqual(OPEN_SPACE);
    expect(rectOf(b)).toMatchObject({ width: before.width, height: before.height });
    sim.dispatch({ kind: 'dragCancelled' });
    expect(picture()).toEqual(START);
    expect(rectOf(b)).toEqual(before);
  });

  test('ends when it closes', () => {
    const { sim, b, picture, grab, dropAt } = scene();
    grab(b);
    sim.dispatch({ kind: 'closePane', pane: b });
    dropAt(OPEN_SPACE);
    expect(picture()).toEqual(['a', 'c']);
  });

  test('works where positions are unknown', () => {
    const { sim, a, b, bottomOf, grab, dropAt } = scene({ knowsPositions: false });
    grab(a);
    dropAt(bottomOf(b));
    expect(terminalTabOf(sim.state, sim.state.panes[a].tab).splits).toMatchObject({ direction: 'down' });
    grab(a);
    dropAt(OPEN_SPACE);
    expect(Object.keys(sim.state.windows)).toHaveLength(3);
  });
});

test('a tab can be dropped on a pane of the tab that its own window was showing', () => {
  const { sim, left, b, picture, bottomOf, moveTo, dropAt } = scene();
  sim.dispatch({ kind: 'select', tab: left.tab, focusRequest: 'operator', raise: true });
  sim.openTab({ window: left.window });
  const { tab } = sim.openTab({ window: left.window });
  sim.run();
  startDrag(sim, tab);
  moveTo({ x: 300, y: 300 });
  dropAt(bottomOf(b));
  expect(picture()).toEqual(['(a|(b/new)) new', 'c']);
});

test('a tab that is torn off low on the screen is fitted on release', () => {
  const sim = new Simulation();
  const { window } = sim.openWindow(rect(0, 0, 900, 1000));
  const { tab } = sim.openTab({ window });
  startDrag(sim, tab);
  sim.dispatch({ kind: 'dragReleased', pointer: { x: 1050, y: 900 } });
  expect(windowOfTab(sim.state, tab).bounds).toEqual(rect(942, 80, 900, 1000));
});

test('tabs are listed by their last use, across windows and restarts', () => {
  const { sim, left, right } = scene();
  const third = sim.openTab({ window: left.window }).tab;
  for (const tab of [third, right.tab, left.tab]) {
    sim.dispatch({ kind: 'select', tab, focusRequest: 'operator', raise: true });
    sim.run();
  }
  for (const { state } of [sim, sim.restarted()])
    expect(tabsByRecency(state).map(({ id }) => id)).toEqual([left.tab, right.tab, third]);
});
