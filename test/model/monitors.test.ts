import { describe, expect, test } from 'vitest';
import { fitInside } from '../../src-main/model/geometry';
import { savedSession } from '../../src-main/model/saved-session';
import type { Monitor } from '../../src-main/model/state';
import { LAPTOP, PORTRAIT, WIDE, monitor, movedTo, rect } from './support/fixtures';
import { Simulation, type Setup } from './support/simulation';

const ON_WIDE = rect(3300, 800, 1000, 600);

function setUp(home = ON_WIDE, setup?: Setup) {
  const sim = new Simulation(setup);
  const { window } = sim.openWindow(home);
  const plug = (...monitors: Monitor[]) => {
    sim.os.setMonitors(monitors);
    sim.run(1000);
  };
  const where = (on = sim) => on.nativeOf(window).bounds;
  const expectInside = ({ workArea }: Monitor, on = sim) =>
    expect(where(on)).toEqual(fitInside(where(on), workArea));
  const placements = () => sim.state.windows[window].placements;
  return { sim, window, plug, where, expectInside, placements };
}

describe('monitors', () => {
  test('unplugging leaves every window usable, saves nothing, and replugging returns each exactly', () => {
    const { sim, window, plug, where, expectInside, placements } = setUp();
    const before = placements();
    plug(LAPTOP);
    expectInside(LAPTOP);
    expect(placements()).toEqual(before);
    plug(LAPTOP, WIDE);
    expect(where()).toEqual(ON_WIDE);
    expect(sim.drifts).toMatchObject([{ kind: 'MonitorChanged', window, count: 2, outcome: 'repaired' }]);
  });

  test('each set of monitors keeps its own placement', () => {
    const { sim, window, plug, where } = setUp();
    plug(LAPTOP);
    sim.os.move(sim.frameOf(window), rect(50, 60));
    sim.run();
    plug(LAPTOP, WIDE);
    expect(where()).toEqual(ON_WIDE);
    plug(LAPTOP);
    expect(where()).toEqual(rect(50, 60));
  });

  test('they are matched by their attributes, whatever their ids and order', () => {
    const { plug, where } = setUp();
    plug(LAPTOP);
    plug({ ...WIDE, id: LAPTOP.id }, { ...LAPTOP, id: '31' });
    expect(where()).toEqual(ON_WIDE);
  });

  test('identical ones are told apart by position', () => {
    const [left, right] = [0, 1920].map((x) => monitor('twin', rect(x, 0, 1920, 1080), { id: `${x}` }));
    const { sim, where } = setUp(rect(2000, 50), { monitors: [left, right] });
    const swapped = [
      { ...right, id: left.id },
      { ...left, id: right.id },
    ];
    expect(where(sim.restarted(swapped))).toEqual(rect(2000, 50));
  });

  test('a window follows its monitor when they were rearranged while the app was closed', () => {
    const { sim, where } = setUp();
    const again = sim.restarted([LAPTOP, movedTo(WIDE, -2560, -200)]);
    expect(where(again)).toEqual({ ...ON_WIDE, x: -1180, y: 600 });
    expect(again.drifts).toEqual([]);
  });

  test('starting without a monitor does not forget the place on it', () => {
    const { sim, where, expectInside } = setUp();
    const undocked = sim.restarted([LAPTOP]);
    expectInside(LAPTOP, undocked);
    expect(where(undocked.restarted([LAPTOP, WIDE]))).toEqual(ON_WIDE);
  });

  test('a window too tall for what is left shrinks, and grows again on its portrait monitor', () => {
    const tall = rect(-1050, -380, 1000, 1800);
    const { plug, where, expectInside } = setUp(tall, { monitors: [LAPTOP, PORTRAIT] });
    plug(LAPTOP);
    expectInside(LAPTOP);
    plug(LAPTOP, PORTRAIT);
    expect(where()).toEqual(tall);
  });

  test('a burst of changes, as on waking, ends with one move and one record', () => {
    const { sim, where, placements } = setUp();
    const before = placements();
    sim.effects = [];
    for (const monitors of [[LAPTOP], [], [movedTo(WIDE, 0, 0)], [LAPTOP], [LAPTOP, WIDE]]) {
      sim.os.setMonitors(monitors);
      sim.run(60);
    }
    sim.run();
    expect(where()).toEqual(ON_WIDE);
    expect(placements()).toEqual(before);
    expect(sim.emitted('placeFrame')).toHaveLength(sim.drifts.length);
    expect(sim.drifts.map(({ kind, count }) => `${kind} ${count}`)).toEqual(['MonitorChanged 1']);
  });

  test('a move that the system forces a moment after the change is undone', () => {
    const { sim, window, where } = setUp(rect(100, 100));
    sim.os.setMonitors([LAPTOP]);
    sim.run(400);
    sim.os.move(sim.frameOf(window), rect(0, 0));
    sim.run();
    expect(where()).toEqual(rect(100, 100));
  });

  test('a window that was minimised throughout still returns to its place', () => {
    const { sim, window, where } = setUp();
    sim.os.minimise(sim.frameOf(window));
    sim.run();
    sim.os.setMonitors([LAPTOP]);
    sim.run(50);
    sim.os.setMonitors([LAPTOP, WIDE]);
    sim.run(5000);
    sim.os.show(sim.frameOf(window));
    sim.run();
    expect(where()).toEqual(ON_WIDE);
  });

  test('a maximised window stays maximised, on whichever monitor it belongs', () => {
    const { sim, window, plug, where } = setUp();
    sim.dispatch({ kind: 'maximiseWindow', window, maximised: true });
    sim.run();
    plug(LAPTOP);
    expect(where()).toEqual(LAPTOP.workArea);
    plug(LAPTOP, WIDE);
    expect(where()).toEqual(WIDE.workArea);
  });

  test('of two maximised windows, the one whose monitor is unplugged gives way until it returns', () => {
    const { sim, window, plug, where, expectInside } = setUp();
    const { window: other } = sim.openWindow(rect(100, 100));
    for (const each of [window, other])
      sim.dispatch({ kind: 'maximiseWindow', window: each, maximised: true });
    sim.run();
    plug(LAPTOP);
    plug(LAPTOP, PORTRAIT);
    expect(sim.nativeOf(other)).toMatchObject({ maximised: true, bounds: LAPTOP.workArea });
    expect(sim.nativeOf(window)).toMatchObject({ maximised: false, bounds: { width: ON_WIDE.width } });
    expectInside(LAPTOP);
    plug(LAPTOP, WIDE);
    expect(where()).toEqual(WIDE.workArea);

    plug(LAPTOP);
    sim.os.move(sim.frameOf(window), rect(50, 60));
    sim.run();
    plug(LAPTOP, WIDE);
    expect(where()).toEqual(ON_WIDE);
  });

  test('a change that touches no window is no fault, even for one that hangs over an edge', () => {
    const { sim, plug, where } = setUp(rect(100, 900));
    plug(LAPTOP);
    plug({ ...LAPTOP, workArea: rect(0, 30, 1920, 1050) }, PORTRAIT);
    expect(where()).toEqual(rect(100, 900));
    expect(sim.drifts).toEqual([]);
  });

  test('a change of scale is reported for the windows on that monitor', () => {
    const { sim, window, plug } = setUp();
    plug(LAPTOP, { ...WIDE, scale: 2 });
    expect(sim.drifts).toMatchObject([{ kind: 'MonitorChanged', window, action: 'refreshed its scale' }]);
  });

  test('a period with none does no harm, whatever happens to the windows meanwhile', () => {
    const { sim, window, plug, where, placements } = setUp();
    const before = placements();
    plug();
    sim.os.move(sim.frameOf(window), rect(0, 0, 640, 480));
    const opened = sim.openWindow(rect(2000, 40));
    sim.run(60_000);
    expect(sim.drifts).toEqual([]);
    expect(sim.state.monitors).toEqual([LAPTOP, WIDE]);
    plug(LAPTOP, WIDE);
    expect(where()).toEqual(ON_WIDE);
    expect(placements()).toEqual(before);
    expect(sim.nativeOf(opened.window).bounds).toEqual(rect(2000, 40));
  });

  test('starting with none keeps every placement for when they wake', () => {
    const { sim, where } = setUp();
    const dark = sim.restarted([]);
    dark.os.setMonitors([LAPTOP, WIDE]);
    dark.run();
    expect(where(dark)).toEqual(ON_WIDE);
    expect(dark.alarms).toEqual([]);
  });

  test('a saved position of -32000,-32000 opens within reach', () => {
    const { sim, expectInside } = setUp();
    const saved = structuredClone(savedSession(sim.state));
    for (const { bounds, placements } of saved.windows) {
      for (const parked of [bounds, placements[0].rect]) Object.assign(parked, { x: -32000, y: -32000 });
    }
    const again = new Simulation({ seed: 2, saved });
    expectInside(LAPTOP, again);
    expect(again.drifts).toEqual([]);
  });

  test('a window does not grow in 20 restarts at scale 1.25', () => {
    const { sim, where } = setUp(rect(101, 103), { monitors: [{ ...LAPTOP, scale: 1.25 }], poolSize: 0 });
    let latest = sim;
    for (let restarts = 0; restarts < 20; restarts++) latest = latest.restarted();
    expect(where(latest)).toEqual(where());
    expect(latest.drifts).toEqual([]);
  });
});
