import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src-main/model/limits';
import { windowOfTab } from '../../src-main/model/queries';
import { AGENT, paneStatus, rect } from './support/fixtures';
import { handleOf, startDrag } from './support/moves';
import { Simulation, type Setup } from './support/simulation';

const OPEN_SPACE = { x: 3000, y: 900 };
/** A window that hangs from here lies across both monitors. */
const ASTRIDE = { x: 1800, y: 300 };

/** A window of three tabs, with the middle one being dragged. */
function dragging(setup?: Setup) {
  const sim = new Simulation(setup);
  const { tab, panes } = sim.openTab({ splits: { leaf: AGENT } });
  sim.openTab();
  sim.run();
  const { tabs } = sim.state.windows[sim.first];
  const moveTo = (pointer: { x: number; y: number }) => sim.dispatch({ kind: 'dragMoved', pointer });
  const dropAt = (pointer: { x: number; y: number }) => sim.dispatch({ kind: 'dragReleased', pointer });
  startDrag(sim, tab);
  return { sim, tab, pane: panes[0], tabs, moveTo, dropAt };
}

describe('dragging a tab', () => {
  test('shows a window under the pointer before the release, which takes focus only then', () => {
    const { sim, tab, moveTo, dropAt } = dragging();
    moveTo(OPEN_SPACE);
    sim.run();
    const torn = windowOfTab(sim.state, tab).id;
    expect(sim.nativeOf(torn).mapped).toBe(true);
    expect(handleOf(sim, tab)).toEqual(OPEN_SPACE);
    expect(sim.state.focus.window).toBe(sim.first);
    dropAt(OPEN_SPACE);
    sim.run();
    expect(sim.state.focus.window).toBe(torn);
    expect(sim.drifts).toEqual([]);
  });

  test.each([0, 2])(
    'comes back to a resting pointer when it was mapped elsewhere, with %i spares',
    (poolSize) => {
      const { sim, tab, moveTo } = dragging({ poolSize });
      sim.os.pullsOntoOneMonitor = true;
      // A page can paint before the window manager has placed it, so this report proves nothing.
      sim.lost.add('windowPainted');
      moveTo(ASTRIDE);
      sim.run();
      const torn = windowOfTab(sim.state, tab);
      expect(sim.nativeOf(torn.id).bounds).toEqual(torn.bounds);
      expect(handleOf(sim, tab)).toEqual(ASTRIDE);
      expect(sim.drifts).toEqual([]);
    },
  );

  test('does not fight a tiling manager for the dragged window', () => {
    const { sim, moveTo } = dragging({ tiles: true });
    moveTo(OPEN_SPACE);
    sim.run();
    sim.effects = [];
    sim.run(10_000);
    expect(sim.emitted('placeFrame')).toEqual([]);
  });

  test('reorders within its strip', () => {
    const { sim, tabs, dropAt } = dragging();
    dropAt(handleOf(sim, tabs[2]));
    expect(sim.state.windows[sim.first].tabs).toEqual([tabs[0], tabs[2], tabs[1]]);
  });

  test('merges at the marked place, on the release', () => {
    const { sim, tab, moveTo, dropAt } = dragging();
    const other = sim.openWindow(rect(2000, 100));
    moveTo(OPEN_SPACE);
    moveTo({ x: 2020, y: 110 });
    expect(sim.state.drag?.target).toEqual({ window: other.window, index: 0 });
    expect(sim.state.windows[other.window].tabs).toEqual([other.tab]);
    dropAt({ x: 2020, y: 110 });
    expect(sim.state.windows[other.window]).toMatchObject({ tabs: [tab, other.tab], activeTab: tab });
    expect(Object.keys(sim.state.windows)).toHaveLength(2);
  });

  test.each([0, 15, 1500])('is undone by Escape %i ms after the tear-off', (ms) => {
    for (const poolSize of [0, 2]) {
      const { sim, tabs, moveTo, dropAt } = dragging({ poolSize });
      moveTo(handleOf(sim, tabs[0]));
      moveTo(OPEN_SPACE);
      sim.run(ms);
      sim.dispatch({ kind: 'dragCancelled' });
      moveTo(OPEN_SPACE);
      dropAt(OPEN_SPACE);
      sim.run();
      expect(Object.values(sim.state.windows)).toMatchObject([{ tabs, activeTab: tabs[1] }]);
      expect([...sim.os.natives.values()].filter(({ mapped }) => mapped)).toHaveLength(1);
      expect(sim.drifts).toEqual([]);
    }
  });

  test('moves the window of an only tab, and Escape moves it back', () => {
    const sim = new Simulation();
    const { tab, window } = sim.openWindow(rect(2000, 100));
    startDrag(sim, tab);
    sim.dispatch({ kind: 'dragMoved', pointer: OPEN_SPACE });
    sim.run();
    expect(sim.nativeOf(window).bounds).toEqual(rect(2892, 882));
    sim.dispatch({ kind: 'dragCancelled' });
    sim.run();
    expect(sim.nativeOf(window).bounds).toEqual(rect(2000, 100));
  });

  test('is cancelled when its pane exits, and the next drag works', () => {
    const { sim, tab, pane, tabs, moveTo, dropAt } = dragging();
    moveTo(OPEN_SPACE);
    sim.dispatch({ kind: 'paneReported', paneStatus: paneStatus(pane, { pid: null, exitCode: 1 }) });
    expect(sim.state.drag).toBeNull();
    expect(Object.values(sim.state.windows)).toMatchObject([{ tabs }]);
    startDrag(sim, tab);
    dropAt(OPEN_SPACE);
    expect(windowOfTab(sim.state, tab).tabs).toEqual([tab]);
  });

  test('is cancelled when the window that holds the pointer is destroyed', () => {
    const { sim, tabs, moveTo } = dragging();
    moveTo(OPEN_SPACE);
    sim.os.destroy(sim.frameOf(sim.first));
    sim.run();
    expect(sim.state.drag).toBeNull();
    expect(Object.values(sim.state.windows)).toMatchObject([{ tabs }]);
  });

  test('to the very edge of the screen leaves the window within reach, and is no fault', () => {
    const { sim, tab, dropAt } = dragging();
    dropAt({ x: 3000, y: 0 });
    startDrag(sim, tab);
    dropAt({ x: 4479, y: -1 });
    sim.run();
    expect(sim.drifts).toEqual([]);
  });

  test('ends on the release even when there is no room for another window', () => {
    const { sim, tabs, moveTo, dropAt } = dragging({ poolSize: 0 });
    for (let count = 1; count < LIMITS.windows; count++) sim.openTab({ newWindow: true, bounds: rect(0, 0) });
    moveTo(OPEN_SPACE);
    dropAt(OPEN_SPACE);
    expect(sim.state.drag).toBeNull();
    expect(sim.state.windows[sim.first].tabs).toEqual(tabs);
  });

  test('reorders by points within its window where positions are unknown', () => {
    const { sim, tabs, dropAt } = dragging({ knowsPositions: false });
    dropAt({ x: 60, y: 18 });
    expect(Object.values(sim.state.windows)).toMatchObject([{ tabs: [tabs[1], tabs[0], tabs[2]] }]);
  });

  test('tears off on the drop where positions are unknown', () => {
    const { sim, tab, moveTo, dropAt } = dragging({ knowsPositions: false });
    moveTo(OPEN_SPACE);
    expect(windowOfTab(sim.state, tab).id).toBe(sim.first);
    dropAt(OPEN_SPACE);
    expect(windowOfTab(sim.state, tab).tabs).toEqual([tab]);
  });
});
