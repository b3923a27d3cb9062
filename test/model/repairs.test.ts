import { describe, expect, test } from 'vitest';
import { QUIET_MS, REPAIR_BUDGET } from '../../src-main/model/reconcile/incidents';
import { CONTENT_TIMEOUT_MS } from '../../src-main/model/reconcile/presence';
import { rect } from './support/fixtures';
import { Simulation, type Setup } from './support/simulation';

const HOME = rect(100, 100);

function setUp(setup?: Setup) {
  const sim = new Simulation(setup);
  const { window, tab } = sim.openWindow(HOME);
  sim.effects = [];
  const pin = () => sim.dispatch({ kind: 'pinWindow', window, pinned: true });
  return {
    sim,
    os: sim.os,
    window,
    tab,
    frame: sim.frameOf(window),
    native: () => sim.nativeOf(window),
    pin,
  };
}

describe('within a second', () => {
  test.each<[string, (subject: ReturnType<typeof setUp>) => unknown]>([
    ['Unmapped', ({ os, frame }) => os.hide(frame)],
    ['OrphanDestroy', ({ os, frame }) => os.destroy(frame)],
    ['HwndWithoutBrowser', ({ os, frame }) => os.change(frame, { hasContent: false })],
    ['OffMonitor', ({ os, frame, pin }) => [pin(), os.move(frame, rect(100, -300))]],
    ['BoundsDiverged', ({ os, frame, pin }) => [pin(), os.move(frame, rect(400, 300))]],
  ])('%s is repaired, and the window is as it was', (kind, cause) => {
    const subject = setUp();
    const { sim, window, tab, native } = subject;
    cause(subject);
    sim.run(1000);
    expect(native()).toMatchObject({ exists: true, hasContent: true, mapped: true, bounds: HOME });
    expect(sim.state.windows[window].tabs).toEqual([tab]);
    expect(sim.drifts).toMatchObject([{ kind, window, severity: 'warn', outcome: 'repaired', count: 1 }]);
  });

  test('a window that is hidden since it opened is shown again', () => {
    const { sim, os } = setUp({ poolSize: 0 });
    os.ignoredShows = 1;
    const { window } = sim.openTab({ newWindow: true });
    sim.run(1000);
    expect(sim.nativeOf(window).mapped).toBe(true);
    expect(sim.drifts).toMatchObject([{ kind: 'HiddenSinceOpen', action: 'showed it again' }]);
  });

  test.each([true, false])('a slow first window that was opened with focus %s is shown again so', (focus) => {
    const { sim, os } = setUp({ poolSize: 0 });
    os.focus(null);
    os.ignoredShows = 1;
    const { window } = sim.openTab({ newWindow: true, focusRequest: focus ? 'operator' : null });
    sim.run(1000);
    expect(os.foreground).toBe(focus ? sim.frameOf(window) : null);
  });

  test('a stray native window is destroyed', () => {
    const { sim, os } = setUp();
    os.create('stray', HOME);
    sim.run(1000);
    expect(os.natives.has('stray')).toBe(false);
    expect(sim.drifts).toMatchObject([{ kind: 'HwndWithoutBrowser', window: null, outcome: 'repaired' }]);
  });

  test('a change of focus that went unreported corrects the model, and does not move focus', () => {
    const { sim, os, window, frame } = setUp();
    sim.lost.add('focusChanged');
    os.focus(frame);
    os.layOut();
    sim.run(1000);
    expect(sim.state.focus.window).toBe(window);
    expect(sim.emitted('refocusContent')).toMatchObject([{ frame }]);
    expect(sim.emitted('focusFrame')).toEqual([]);
    expect(sim.drifts).toMatchObject([{ kind: 'FocusDiverged', outcome: 'repaired' }]);
  });

  test('a window pushed out of reach is brought in by the shortest way', () => {
    const { sim, os, frame, native } = setUp();
    os.move(frame, rect(700, -300));
    sim.run(1000);
    expect(native().bounds).toEqual(rect(700, 0));
  });
});

test('on an overloaded machine a late window is waited for, and a lost one is still repaired', () => {
  const { sim, os } = setUp({ poolSize: 0 });
  os.overloaded = true;
  os.ignoredShows = 2;
  const [late, lost] = [1, 2].map(() => sim.openTab({ newWindow: true }).window);
  sim.run(2000);
  os.show(sim.frameOf(late));
  sim.run(2000);
  expect(sim.drifts).toMatchObject([{ kind: 'HiddenSinceOpen', window: lost, outcome: 'repaired' }]);
});

test('a window that stays hidden when shown again is replaced', () => {
  const { sim, os } = setUp({ poolSize: 0 });
  os.ignoredShows = 2;
  const { window } = sim.openTab({ newWindow: true });
  sim.run(2500);
  expect(sim.nativeOf(window).mapped).toBe(true);
  expect(sim.drifts).toMatchObject([{ kind: 'HiddenSinceOpen', action: 'replaced it', outcome: 'repaired' }]);
});

test('a renderer that paints no window is restarted, and the window keeps focus throughout', () => {
  const { sim, os } = setUp({ poolSize: 0 });
  sim.lost.add('windowPainted');
  const { window } = sim.openTab({ newWindow: true, focusRequest: 'operator' });
  sim.run(3 * CONTENT_TIMEOUT_MS + 3000);
  expect(sim.emitted('restartRenderer')).toHaveLength(1);
  expect(sim.state.frames[sim.frameOf(window)].established).toBe(true);
  expect(os.foreground).toBe(sim.frameOf(window));
  expect(sim.drifts[0]).toMatchObject({
    kind: 'HiddenSinceOpen',
    action: 'restarted the renderer',
    outcome: 'repaired',
  });
});

test('windows that wait their turn in a slow renderer are left to wait', () => {
  const { sim } = setUp({ poolSize: 0 });
  sim.fillMs = CONTENT_TIMEOUT_MS / 2;
  for (let count = 0; count < 5; count++) sim.openTab({ newWindow: true });
  sim.run(6 * sim.fillMs);
  expect(Object.values(sim.state.frames).filter((frame) => frame.established)).toHaveLength(7);
  expect(sim.alarms).toEqual([]);
});

describe('no repair loop', () => {
  test('a thousand outside moves are adopted once, when they stop', () => {
    const { sim, os, window, frame } = setUp();
    for (let x = 1; x <= 1000; x++) {
      os.move(frame, rect(x, 200));
      sim.run(5);
    }
    sim.run();
    expect(sim.state.windows[window].bounds).toEqual(rect(1000, 200));
    expect(sim.emitted('placeFrame')).toEqual([]);
    expect(sim.emitted('drift')).toMatchObject([{ drift: { severity: 'info', outcome: 'adopted' } }]);
  });

  test('a tiling manager is asked twice, and then its bounds are adopted', () => {
    const { sim, window, native } = setUp({ tiles: true });
    sim.dispatch({ kind: 'moveWindow', window, bounds: rect(10, 10) });
    sim.run(30_000);
    expect(sim.emitted('placeFrame')).toHaveLength(2);
    expect(sim.state.windows[window].bounds).toEqual(native().bounds);
    expect(sim.alarms).toEqual([]);
  });

  test('a pinned window yields to a tiling manager when its budget is spent, and says so', () => {
    const { sim, window, native, pin } = setUp({ tiles: true });
    pin();
    sim.openWindow(HOME);
    sim.run(60_000);
    const requests = sim.emitted('placeFrame').filter(({ frame }) => frame === sim.frameOf(window));
    expect(requests).toHaveLength(2 * REPAIR_BUDGET);
    expect(sim.state.windows[window].bounds).toEqual(native().bounds);
    expect(sim.alarms).toMatchObject([{ kind: 'BoundsDiverged', severity: 'error', outcome: 'gave-up' }]);
  });

  test.each([
    ['minimised', { mapped: false, minimised: true }],
    ['on another virtual desktop', { mapped: false, onCurrentDesktop: false }],
    ['maximised', { maximised: true }],
  ])('a pinned window that is %s, and back, is no drift', (_, change) => {
    const { sim, os, frame, native, pin } = setUp();
    const before = { ...native() };
    pin();
    os.change(frame, change);
    sim.run(20_000);
    expect(native()).toMatchObject(change);
    os.change(frame, before);
    sim.run();
    expect(sim.drifts).toEqual([]);
  });

  test('a fault that passes before the second observation is left alone', () => {
    const { sim, os, frame } = setUp();
    os.hide(frame);
    sim.run(100);
    os.show(frame);
    sim.run();
    expect(sim.drifts).toEqual([]);
  });

  test('one observation that arrives twice does not confirm a fault', () => {
    const { sim, os, frame } = setUp();
    const frames = os.observe();
    frames[frame].mapped = false;
    const observation = {
      takenAt: sim.clock.now,
      monitors: os.monitors,
      frames,
      foreground: os.foreground,
      stacking: [],
    };
    sim.lost.add('observed');
    sim.dispatch({ kind: 'observed', observation });
    sim.run();
    sim.dispatch({ kind: 'observed', observation });
    expect(sim.drifts).toEqual([]);
  });
});

describe('backoff', () => {
  function permanentlyHidden() {
    const subject = setUp();
    subject.os.ignoredShows = Infinity;
    subject.os.hide(subject.frame);
    return subject;
  }

  test('repairs back off, stop at the budget, and pause twice as long each time it runs out', () => {
    const { sim } = permanentlyHidden();
    sim.run(35_000);
    const times = sim.emitted('showFrameAgain').map(({ at }) => at);
    const pauses = times.slice(1).map((at, index) => at - times[index]);
    expect(pauses.slice(0, REPAIR_BUDGET - 1)).toEqual(
      pauses.slice(0, REPAIR_BUDGET - 1).toSorted((a, b) => a - b),
    );
    expect(pauses[REPAIR_BUDGET - 2]).toBe(800);
    expect([pauses[REPAIR_BUDGET - 1], pauses[2 * REPAIR_BUDGET - 1]]).toEqual([QUIET_MS, 2 * QUIET_MS]);
    expect(sim.drifts).toMatchObject([{ kind: 'Unmapped', count: times.length }]);
  });

  test('asking for a window shows it even after its repairs have stopped', () => {
    const { sim, os, window, frame } = permanentlyHidden();
    sim.run(4000);
    expect(sim.drifts).toMatchObject([{ severity: 'error', outcome: 'gave-up' }]);
    os.ignoredShows = 0;
    sim.dispatch({ kind: 'focusWindow', window, focusRequest: 'operator' });
    sim.run(100);
    expect(os.foreground).toBe(frame);
  });

  test('repeats merge into one record, and a quiet period resets the budget', () => {
    const { sim, os, frame, native } = setUp();
    for (let rounds = 0; rounds < 2; rounds++) {
      for (let times = 0; times < REPAIR_BUDGET; times++) {
        os.hide(frame);
        sim.run(1000);
        expect(native().mapped).toBe(true);
      }
      sim.run(QUIET_MS);
    }
    expect(sim.drifts).toMatchObject(Array(2).fill({ count: REPAIR_BUDGET, outcome: 'repaired' }));
  });
});

describe('a window that the compositor has frozen', () => {
  test('is rebuilt with its tabs', () => {
    const { sim, os, frame, window, tab, native } = setUp();
    os.change(frame, { frozen: true });
    sim.run(2000);
    expect(sim.frameOf(window)).not.toBe(frame);
    expect(native()).toMatchObject({ mapped: true, bounds: HOME });
    expect(sim.state.windows[window].tabs).toEqual([tab]);
    expect(sim.drifts).toMatchObject([
      { kind: 'Unmapped', observed: { state: 'frozen' }, outcome: 'repaired' },
    ]);
  });

  test('is left alone while the operator resizes it', () => {
    const { sim, os, frame, window } = setUp();
    for (let step = 1; step <= 30; step++) {
      os.change(frame, { frozen: true, normal: { ...HOME, width: HOME.width + step } });
      sim.run(100);
    }
    os.change(frame, { frozen: undefined });
    sim.run(2000);
    expect(sim.frameOf(window)).toBe(frame);
  });
});
