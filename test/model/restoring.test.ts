import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { panelsOf } from '../../native/x11/panels';
import { subtract } from '../../src-main/model/covering';
import { fitInside, type Rect } from '../../src-main/model/geometry';
import { uncover } from '../../src-main/model/uncover';
import { workAreaOf } from '../../src-main/model/work-area';
import { LAPTOP, WIDE, rect } from './support/fixtures';
import { Simulation } from './support/simulation';

const ON_WIDE = rect(3300, 800, 1000, 600);

describe('a virtual desktop and full screen', () => {
  function setUp() {
    const sim = new Simulation();
    const [away, full] = [rect(50, 60), ON_WIDE].map((bounds) => sim.openWindow(bounds).window);
    sim.os.sendToDesktop(sim.frameOf(away), 2);
    sim.os.change(sim.frameOf(full), { fullscreen: true });
    sim.run();
    const expectAsTheyWere = (on: Simulation) => {
      on.run();
      expect(on.nativeOf(away)).toMatchObject({ desktop: 2, fullscreen: false, bounds: rect(50, 60) });
      expect(on.nativeOf(full)).toMatchObject({ desktop: 0, fullscreen: true, normal: ON_WIDE });
    };
    return { sim, away, full, expectAsTheyWere };
  }

  test('outlive a restart, which is no drift', () => {
    const { sim, expectAsTheyWere } = setUp();
    const again = sim.restarted();
    expectAsTheyWere(again);
    expect(again.drifts).toEqual([]);
  });

  test('outlive the renderer, also when it dies again before they are restored', () => {
    const { sim, expectAsTheyWere } = setUp();
    for (const pauseMs of [100, 0]) {
      sim.dispatch({ kind: 'rendererLost' });
      sim.run(pauseMs);
    }
    expectAsTheyWere(sim);
  });

  test('outlive an unplug and a replug', () => {
    const { sim, expectAsTheyWere } = setUp();
    sim.os.setMonitors([LAPTOP]);
    sim.run();
    sim.os.setMonitors([LAPTOP, WIDE]);
    expectAsTheyWere(sim);
  });

  test('a desktop that is gone is asked for twice, and then forgotten', () => {
    const { sim, away } = setUp();
    sim.os.desktops = 1;
    sim.dispatch({ kind: 'rendererLost' });
    sim.run(5000);
    expect(sim.emitted('sendFrameToDesktop')).toHaveLength(2);
    expect(sim.state.windows[away].desktop).toBe(0);
  });

  test('a full-screen window that was sent to another monitor is restored there', () => {
    const { sim, full } = setUp();
    sim.os.change(sim.frameOf(full), { normal: rect(10, 10) });
    sim.run();
    expect(sim.restarted().nativeOf(full)).toMatchObject({ fullscreen: true, bounds: LAPTOP.bounds });
  });
});

test('windows return when their monitor left and came back between two observations', () => {
  const sim = new Simulation();
  const { window } = sim.openWindow(ON_WIDE);
  sim.os.setMonitors([LAPTOP]);
  sim.os.setMonitors([LAPTOP, WIDE]);
  expect(sim.nativeOf(window).bounds).not.toEqual(ON_WIDE);
  sim.run();
  expect(sim.nativeOf(window).bounds).toEqual(ON_WIDE);
  expect(sim.drifts).toMatchObject([{ kind: 'MonitorChanged', outcome: 'repaired' }]);
});

describe('the windows of an unplugged monitor', () => {
  const visibleParts = (stack: Rect[], index: number) =>
    stack
      .slice(index + 1)
      .reduce((parts, front) => parts.flatMap((part) => subtract(part, front)), [stack[index]]);

  test('leave a piece of every title bar in view, however large they are', () => {
    const area = LAPTOP.workArea;
    const side = (min: number) => fc.integer({ min, max: 2600 });
    const anyWindow = fc
      .record({ x: side(0), y: side(0), width: side(480), height: side(320) })
      .map((bounds) => fitInside(bounds, area));
    fc.assert(
      fc.property(anyWindow, fc.array(anyWindow, { maxLength: 8 }), (staying, arriving) => {
        const stack = [staying, ...uncover(area, [staying], arriving)];
        for (const [index, bounds] of stack.entries()) {
          expect(bounds).toEqual(fitInside(bounds, area));
          expect(visibleParts(stack, index).some(({ y, width }) => y < bounds.y + 36 && width >= 100)).toBe(
            true,
          );
        }
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test('keep their spot if it is free, also at a start without it, and all return exactly', () => {
    const sim = new Simulation();
    sim.dispatch({ kind: 'moveWindow', window: sim.first, bounds: rect(100, 100, 600, 400) });
    const homes = [rect(2020, 100, 600, 400), rect(2020, 100, 600, 400), rect(3200, 600, 600, 400)];
    const windows = homes.map((bounds) => sim.openWindow(bounds).window);
    const places = () => [sim.first, ...windows].map((id) => sim.nativeOf(id).bounds);
    const before = places();
    const undocked = sim.restarted([LAPTOP]);
    const corners = [...undocked.os.natives.values()].flatMap(({ mapped, bounds }) =>
      mapped ? [`${bounds.x} ${bounds.y}`] : [],
    );
    expect(new Set(corners).size).toBe(4);
    sim.os.setMonitors([LAPTOP]);
    sim.run();
    expect(new Set(places().map(({ x, y }) => `${x} ${y}`)).size).toBe(4);
    expect([places()[0], places()[3]]).toEqual([before[0], rect(1280, 600, 600, 400)]);
    sim.os.setMonitors([LAPTOP, WIDE]);
    sim.run();
    expect(places()).toEqual(before);
  });
});

describe('work areas', () => {
  const [left, right] = [rect(0, 0, 1920, 1080), rect(1920, 0, 2560, 1440)];
  const screen = { width: 4480, height: 1440 };

  test.each([
    ['the top of one', [0, 0, 48, 0, 0, 0, 0, 0, 1920, 4479, 0, 0], left, rect(1920, 48, 2560, 1392)],
    ['the bottom of the shorter', [0, 0, 0, 408, 0, 0, 0, 0, 0, 0, 0, 1919], rect(0, 0, 1920, 1032), right],
    ['an edge between them', [1968, 0, 0, 0, 0, 1439, 0, 0, 0, 0, 0, 0], left, rect(1968, 0, 2512, 1440)],
    ['the right, with no range', [0, 48, 0, 0], left, rect(1920, 0, 2512, 1440)],
    ['no edge', Array(12).fill(0), left, right],
  ])('a panel on %s', (_, strut, ...expected) => {
    expect([left, right].map((monitor) => workAreaOf(monitor, panelsOf(strut, screen)))).toEqual(expected);
  });
});
