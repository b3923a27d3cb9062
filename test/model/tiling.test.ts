import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SHAPES, cellsOf, type Shape } from '../../src-main/model/arrange';
import { overlap, type Rect } from '../../src-main/model/geometry';
import { monitorOf } from '../../src-main/model/monitors';
import type { Monitor } from '../../src-main/model/state';
import { layOut } from '../../src-main/model/tiling';
import { LAPTOP, SHELL, WIDE, rect } from './support/fixtures';
import { startDrag } from './support/moves';
import { Simulation, type Setup } from './support/simulation';

const sorted = (rects: Rect[]) => rects.toSorted((a, b) => a.y - b.y || a.x - b.x);

function expectTiled(sim: Simulation, on: Monitor, count: number, shape: Shape = 'grid') {
  const tiled = Object.values(sim.state.windows).filter(({ floating }) => !floating);
  const bounds = tiled.map(({ id }) => sim.nativeOf(id).bounds);
  const here = bounds.filter((each) => monitorOf(sim.os.monitors, each).id === on.id);
  expect(sorted(here)).toEqual(sorted(cellsOf(shape, count, on.workArea)));
}

/** Three windows on the laptop and two on the wide monitor. */
function kept(shape: Shape = 'grid', setup?: Setup) {
  const sim = new Simulation(setup);
  const opened = [100, 900, 2000, 3000].map((x) => sim.openWindow(rect(x, 100)));
  sim.dispatch({ kind: 'arrange', shape, keep: true });
  sim.run();
  sim.effects = [];
  return { sim, opened };
}

describe('a tiling that is kept', () => {
  test.each(SHAPES)('as %s takes in a new window and closes a hole, with one move each', (shape) => {
    const { sim, opened } = kept(shape);
    sim.openWindow(rect(2200, 300));
    expectTiled(sim, WIDE, 3, shape);
    const moves = [...sim.emitted('showFrame'), ...sim.emitted('placeFrame')].map(({ frame }) => frame);
    expect(moves).toEqual([...new Set(moves)]);
    sim.dispatch({ kind: 'closeTab', tab: opened[0].tab });
    sim.run();
    expectTiled(sim, LAPTOP, 2, shape);
    expect(sim.drifts).toEqual([]);
  });

  test('keeps its main window as others come', () => {
    const { sim, opened } = kept('main-stack');
    sim.dispatch({ kind: 'arrange', shape: 'main-stack', main: opened[1].window });
    sim.openWindow(rect(0, 0, 1152, 1080));
    expect(sim.nativeOf(opened[1].window).bounds).toEqual(rect(0, 0, 1152, 1080));
  });

  test('lets a window float that the operator drags out, until the next arrangement', () => {
    const { sim, opened } = kept();
    sim.os.move(sim.frameOf(opened[0].window), rect(300, 300));
    startDrag(sim, opened[2].tab);
    sim.dispatch({ kind: 'dragReleased', pointer: { x: 3500, y: 500 } });
    sim.run();
    sim.os.move(sim.frameOf(opened[0].window), rect(310, 300));
    sim.run();
    expect(sim.nativeOf(opened[0].window).bounds).toEqual(rect(310, 300));
    expectTiled(sim, LAPTOP, 2);
    expectTiled(sim, WIDE, 1);
    sim.dispatch({ kind: 'arrange', shape: 'columns', monitor: 1 });
    sim.openWindow(rect(0, 0));
    expectTiled(sim, LAPTOP, 4, 'columns');
    expectTiled(sim, WIDE, 1);
  });

  test('is not changed by a drag that is cancelled, or by maximising', () => {
    const { sim, opened } = kept();
    startDrag(sim, opened[0].tab);
    sim.dispatch({ kind: 'dragMoved', pointer: { x: 3500, y: 500 } });
    sim.run();
    sim.dispatch({ kind: 'dragCancelled' });
    for (const maximised of [true, false]) {
      sim.dispatch({ kind: 'maximiseWindow', window: opened[1].window, maximised });
      sim.run();
    }
    expectTiled(sim, LAPTOP, 3);
  });

  test('takes in a window that is sent from another monitor', () => {
    const { sim, opened } = kept();
    sim.dispatch({ kind: 'sendWindow', window: opened[0].window, to: 'next-monitor' });
    sim.run();
    expectTiled(sim, LAPTOP, 2);
    expectTiled(sim, WIDE, 3);
  });

  test('holds across an unplug, a replug and a restart', () => {
    const { sim } = kept();
    const places = ({ state }: Simulation) => Object.values(state.windows).map(({ bounds }) => bounds);
    const before = places(sim);
    sim.os.setMonitors([LAPTOP]);
    sim.run(3000);
    expectTiled(sim, LAPTOP, 5);
    sim.os.setMonitors([LAPTOP, WIDE]);
    sim.run(3000);
    expect(places(sim)).toEqual(before);
    expectTiled(sim.restarted([LAPTOP]), LAPTOP, 5);
    const again = sim.restarted();
    expect(places(again)).toEqual(before);
    again.openWindow(rect(0, 0));
    expectTiled(again, LAPTOP, 4);
  });

  test.each(['stopTiling', 'undoArrangement'] as const)('ends with %s', (kind) => {
    const { sim } = kept();
    sim.dispatch({ kind });
    const { window } = sim.openWindow(rect(50, 50));
    expect(sim.nativeOf(window).bounds).toEqual(rect(50, 50));
  });

  test('gives way to a tiling window manager', () => {
    const { sim } = kept('grid', { tiles: true });
    sim.openWindow(rect(0, 0));
    sim.run(5000);
    sim.effects = [];
    sim.run(10_000);
    expect(sim.emitted('placeFrame')).toEqual([]);
    expect(sim.alarms).toEqual([]);
  });
});

test('Spread gives each pane of a split as much width as a whole window gets', () => {
  const sim = new Simulation({ monitors: [LAPTOP] });
  const opened = ['a', 'b', 'c'].map((task) => sim.openTab({ task }));
  sim.dispatch({ kind: 'splitPane', pane: opened[1].panes[0], direction: 'right', spec: SHELL });
  const tasks = Object.values(sim.state.tasks).flatMap(({ id, implicit }) => (implicit ? [] : id));
  sim.dispatch({ kind: 'spreadTasks', tasks });
  for (const { tabs, bounds } of Object.values(sim.state.windows))
    expect(bounds.width / (tabs.includes(opened[1].tab) ? 2 : 1)).toBeGreaterThanOrEqual(640);
});

test('cells for windows with splits cover the monitor without overlap, and laying out again moves nothing', () => {
  const span = fc.record({ width: fc.integer({ min: 1, max: 3 }), height: fc.integer({ min: 1, max: 2 }) });
  const area = WIDE.workArea;
  const property = fc.property(
    fc.constantFrom(...SHAPES),
    fc.array(span, { minLength: 1, maxLength: 7 }),
    (shape, spans) => {
      const tiles = spans.map((each, index) => ({ id: `w${index}`, bounds: rect(2000, 0), span: each }));
      const cells = layOut(shape, tiles, area);
      const rects = [...cells.values()];
      const size = ({ width, height }: { width: number; height: number }) => width * height;
      expect(rects.reduce((total, cell) => total + size(cell), 0)).toBe(size(area));
      expect(rects.filter((a) => rects.some((b) => a !== b && size(overlap(a, b)) > 0))).toEqual([]);
      const placed = tiles.map((tile) => ({ ...tile, bounds: cells.get(tile.id)! }));
      expect(layOut(shape, placed.toReversed(), area)).toEqual(cells);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
