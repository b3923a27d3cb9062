import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SHAPES, cellsOf } from '../../src-main/model/arrange';
import { MIN_WINDOW } from '../../src-main/model/chrome';
import { fitInside, overlap, type Direction, type Rect } from '../../src-main/model/geometry';
import { LAPTOP, PORTRAIT, SHELL, WIDE, rect } from '../model/support/fixtures';
import { Simulation } from '../model/support/simulation';

const areaOf = ({ width, height }: Pick<Rect, 'width' | 'height'>) => width * height;
const realBounds = (sim: Simulation, ids: string[]) => ids.map((id) => sim.nativeOf(id).bounds);

function windowsAt(...places: Rect[]) {
  const sim = new Simulation();
  sim.dispatch({ kind: 'moveWindow', window: sim.first, bounds: places[0] });
  const ids = [sim.first, ...places.slice(1).map((bounds) => sim.openWindow(bounds).window)];
  sim.run();
  return { sim, ids };
}

describe('cells', () => {
  const anyArea = fc.record({
    x: fc.integer({ min: -4000, max: 4000 }),
    y: fc.integer({ min: -4000, max: 4000 }),
    width: fc.integer({ min: 1080, max: 5120 }),
    height: fc.integer({ min: 1000, max: 2880 }),
  });

  test('cover the work area with no gap and no overlap', () => {
    const property = fc.property(
      fc.constantFrom(...SHAPES),
      fc.integer({ min: 1, max: 7 }),
      anyArea,
      (shape, count, area) => {
        const cells = cellsOf(shape, count, area);
        expect(cells.map(areaOf).reduce((a, b) => a + b)).toBe(areaOf(area));
        expect(cells.filter((a) => cells.some((b) => a !== b && areaOf(overlap(a, b)) > 0))).toEqual([]);
      },
    );
    fc.assert(property, { seed: 1 });
  });

  test('are usable and on the monitor however many there are', () => {
    const property = fc.property(
      fc.constantFrom(...SHAPES),
      fc.integer({ min: 0, max: 100 }),
      anyArea,
      (shape, count, area) => {
        const cells = cellsOf(shape, count, area);
        const isUsable = ({ width, height }: Rect) =>
          width >= MIN_WINDOW.width && height >= MIN_WINDOW.height;
        expect(cells.filter(isUsable)).toHaveLength(count);
        expect(cells.map((cell) => fitInside(cell, area))).toEqual(cells);
      },
    );
    fc.assert(property, { seed: 2 });
  });

  test('a portrait monitor has its main window on top', () => {
    expect(cellsOf('main-stack', 3, PORTRAIT.workArea)).toEqual([
      rect(-1080, -400, 1080, 1152),
      rect(-1080, 752, 540, 768),
      rect(-540, 752, 540, 768),
    ]);
  });
});

describe('arrange', () => {
  test('moves each window to the nearest cell, leaves other monitors alone, and undoes', () => {
    const places = [rect(1000, 500), rect(50, 50), rect(1000, 20), rect(20, 550), rect(2000, 100)];
    const { sim, ids } = windowsAt(...places);
    sim.dispatch({ kind: 'arrange', shape: 'grid' });
    sim.run();
    const quarter = (x: number, y: number) => rect(x, y, 960, 540);
    expect(realBounds(sim, ids)).toEqual([
      quarter(960, 540),
      quarter(0, 0),
      quarter(960, 0),
      quarter(0, 540),
      places[4],
    ]);
    sim.dispatch({ kind: 'undoArrangement' });
    sim.run();
    expect(realBounds(sim, ids)).toEqual(places);
    expect(sim.drifts).toEqual([]);
    expect(() => sim.dispatch({ kind: 'undoArrangement' })).toThrow('no arrangement to undo');
  });

  test.each(SHAPES)('%s over all monitors uses each, and changes nothing the second time', (shape) => {
    const { sim, ids } = windowsAt(...[0, 1, 2, 3, 4].map((step) => rect(step * 40, step * 40)));
    sim.dispatch({ kind: 'arrange', shape, monitor: 'all' });
    sim.run();
    const once = realBounds(sim, ids);
    expect(once.filter(({ x }) => x >= WIDE.bounds.x)).toHaveLength(3);
    expect(once.map(areaOf).reduce((a, b) => a + b)).toBe(areaOf(LAPTOP.bounds) + areaOf(WIDE.bounds));
    sim.dispatch({ kind: 'arrange', shape, monitor: 'all' });
    sim.run();
    expect(realBounds(sim, ids)).toEqual(once);
    expect(sim.state.arrangements).toHaveLength(1);
    expect(sim.state.focus.window).toBe(ids[0]);
  });

  test('leaves pinned and minimised windows alone, and gives the chosen one the main place', () => {
    const { sim, ids } = windowsAt(rect(0, 0), rect(1000, 0), rect(100, 100), rect(200, 200));
    sim.dispatch({ kind: 'pinWindow', window: ids[2], pinned: true });
    sim.dispatch({ kind: 'minimiseWindow', window: ids[3] });
    sim.run();
    sim.dispatch({ kind: 'arrange', shape: 'main-stack', main: ids[1] });
    sim.run();
    expect(realBounds(sim, ids)).toEqual([
      rect(1152, 0, 768, 1080),
      rect(0, 0, 1152, 1080),
      rect(100, 100),
      rect(200, 200),
    ]);
  });

  test('says why it cannot', () => {
    expect(() => new Simulation().dispatch({ kind: 'arrange', shape: 'grid', monitor: 3 })).toThrow(
      'They are 1 to 2',
    );
    expect(() => new Simulation().dispatch({ kind: 'arrange', shape: 'grid', monitor: 0 })).toThrow(
      'no monitor 0',
    );
    expect(() =>
      new Simulation({ knowsPositions: false }).dispatch({ kind: 'arrange', shape: 'grid' }),
    ).toThrow('Wayland');
  });
});

test('a window sent to a half is still a half on the next monitor, which wraps around', () => {
  const { sim, ids } = windowsAt(rect(100, 100));
  const sent = (['right', 'next-monitor', 'next-monitor', 'bottom', 'previous-monitor'] as const).map(
    (to) => {
      sim.dispatch({ kind: 'sendWindow', window: ids[0], to });
      sim.run();
      return realBounds(sim, ids)[0];
    },
  );
  const half = rect(960, 0, 960, 1080);
  expect(sent).toEqual([
    half,
    rect(3200, 0, 1280, 1440),
    half,
    rect(0, 540, 1920, 540),
    rect(1920, 720, 2560, 720),
  ]);
});

test('undoing a gather reopens the windows that it emptied, and older undos still find them', () => {
  const sim = new Simulation();
  const [a, b] = [rect(0, 0), rect(900, 0)].map((bounds) => sim.openWindow(bounds, { task: 'api' }));
  const stray = sim.openTab({ task: 'api', window: sim.first });
  const { task } = sim.state.tabs[a.tab] as { task: string };
  const holding = (tab: string) => Object.values(sim.state.windows).find(({ tabs }) => tabs.includes(tab))!;
  sim.dispatch({ kind: 'arrange', shape: 'columns' });
  sim.dispatch({ kind: 'gatherTask', task, window: a.window, focusRequest: null });
  expect(sim.state.windows[a.window].tabs).toEqual([a.tab, b.tab, stray.tab]);
  expect(sim.state.windows[b.window]).toBeUndefined();

  sim.dispatch({ kind: 'undoArrangement' });
  sim.dispatch({ kind: 'undoArrangement' });
  sim.run();
  expect(holding(b.tab)).toMatchObject({ tabs: [b.tab], bounds: rect(900, 0) });
  expect(holding(stray.tab).id).toBe(sim.first);
  expect(sim.emitted('endPane')).toEqual([]);
});

test('focus goes to the neighbouring pane, then window, and never from another program', () => {
  const { sim, ids } = windowsAt(rect(0, 550), rect(900, 550), rect(0, 0));
  const [left] = Object.keys(sim.state.panes);
  const upper = sim.dispatch({ kind: 'splitPane', pane: left, direction: 'right', spec: SHELL });
  const lower = sim.dispatch({ kind: 'splitPane', pane: upper, direction: 'down', spec: SHELL });
  const go = (direction: Direction) => {
    const reached = sim.dispatch({ kind: 'focusToward', direction, focusRequest: 'operator' });
    sim.run();
    return reached && (reached.pane ?? sim.state.focus.window);
  };
  const path: Direction[] = ['left', 'up', 'down', 'right', 'down', 'right', 'right'];
  expect(path.map(go)).toEqual([null, ids[2], ids[0], upper, lower, ids[1], null]);
  expect(sim.dispatch({ kind: 'focusToward', direction: 'left', focusRequest: { pane: left } })).toBeNull();
  sim.os.focus(null);
  sim.run();
  expect(go('left')).toBeNull();
});
