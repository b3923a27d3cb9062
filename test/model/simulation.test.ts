// MULLION_SIM_RUNS=5000 makes a long run of this, and MULLION_SIM_SEED=N starts at a seed that failed.
import { describe, expect, test } from 'vitest';
import { DRIFT_KINDS } from '../../src-main/model/drift';
import { sameRect } from '../../src-main/model/geometry';
import { ROUNDING, isReachable, monitorOf } from '../../src-main/model/monitors';
import { isOutOfView, sparesOf, windowInFrame } from '../../src-main/model/queries';
import { QUIET_MS } from '../../src-main/model/reconcile/incidents';
import { MONITOR_SETS } from './support/fixtures';
import { commands, faults, operatorMoves, play } from './support/moves';
import { RELIABLE, Simulation } from './support/simulation';

const RUNS = Number(process.env.MULLION_SIM_RUNS ?? 8);
const FIRST_SEED = Number(process.env.MULLION_SIM_SEED ?? 1);
const MOVES = 40;

const modeChanges = [
  (sim: Simulation, frame: string) =>
    sim.os.tiles || sim.os.change(frame, { fullscreen: sim.clock.chance(0.7) }),
  (sim: Simulation, frame: string) => sim.os.sendToDesktop(frame, 2),
].map((change) => (sim: Simulation) => {
  const { frame } = sim.clock.pick(Object.values(sim.state.windows));
  if (sim.os.natives.get(frame)?.mapped) change(sim, frame);
});

function forEachSeed(run: (seed: number) => void) {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
    try {
      run(seed);
    } catch (error) {
      (error as Error).message = `Seed ${seed}: ${(error as Error).message}`;
      throw error;
    }
  }
}

function expectConverged(sim: Simulation) {
  const { state, os } = sim;
  expect(state.pool.justPromoted, 'just-promoted frames').toEqual([]);
  expect([...os.natives.keys()].sort(), 'native windows').toEqual(Object.keys(state.frames).sort());
  expect(state.monitors).toEqual(os.monitors);
  expect(state.focus.window).toBe(windowInFrame(state, os.foreground)?.id ?? null);
  const spares = sparesOf(state).map(({ id }) => os.natives.get(id));
  expect(spares).toMatchObject(
    Array(state.pool.size).fill({ exists: true, hasContent: true, mapped: false }),
  );

  for (const window of Object.values(state.windows)) {
    const native = sim.nativeOf(window.id);
    expect(native).toMatchObject({ exists: true, hasContent: true });
    expect(window.desktop).toBe(native.desktop);
    expect(window.fullscreen ?? false).toBe(native.fullscreen);
    if (isOutOfView(state.frames[window.frame]) || native.fullscreen) continue;
    expect(native).toMatchObject({ mapped: true, maximised: window.maximised });
    expect(state.frames[window.frame]).toMatchObject({ established: true, request: null });
    if (!state.knowsPositions) continue;
    expect(isReachable(os.monitors, native.bounds), 'within reach').toBe(true);
    const expected = window.maximised ? monitorOf(os.monitors, window.bounds).workArea : window.bounds;
    if (!sameRect(native.bounds, expected, ROUNDING)) expect(native.bounds).toEqual(expected);
  }
  expect(sim.drifts.filter(({ outcome }) => outcome === 'pending')).toEqual([]);
  sim.model.assertMirrored();
}

/** Once converged, sweeps must cause no effects. */
function expectAtRest(sim: Simulation) {
  sim.effects = [];
  sim.run(QUIET_MS + 4000);
  expect(sim.effects).toEqual([]);
  expect(Object.keys({ ...sim.state.reconciler.incidents, ...sim.state.reconciler.unconfirmed })).toEqual([]);
}

function stopFaults(sim: Simulation) {
  sim.link = RELIABLE;
  sim.os.ignoredShows = 0;
  if (sim.os.monitors.length === 0) sim.os.setMonitors(MONITOR_SETS[0]);
  sim.run(45_000);
}

describe('a simulated desktop', { timeout: RUNS * 10_000 }, () => {
  test('converges with the model once its faults stop', () => {
    const kinds = new Set<string>();
    forEachSeed((seed) => {
      const sim = new Simulation({ seed, poolSize: seed % 3, tiles: seed % 4 === 0 });
      sim.link = { drop: 0.2, repeat: 0.2, delayMs: 400 };
      play(sim, [...commands, ...operatorMoves, ...modeChanges, ...faults, ...faults], MOVES, {
        pauseMs: [0, 900],
      });
      stopFaults(sim);
      expectConverged(sim);
      // Repeats merge, so each window has at most one record of each kind for each quiet period.
      expect(sim.drifts.length).toBeLessThan(2 * MOVES);
      for (const { kind } of sim.drifts) kinds.add(kind);
      expectAtRest(sim);
    });
    if (RUNS >= 8) expect([...kinds].sort()).toEqual([...DRIFT_KINDS].sort());
  });

  test.each([
    ['stacking', {}],
    ['tiling', { tiles: true }],
    ['Wayland', { knowsPositions: false }],
  ])('logs nothing above info on a healthy %s desktop', (_, setup) => {
    forEachSeed((seed) => {
      const sim = new Simulation({ seed, poolSize: seed % 3, monitors: MONITOR_SETS[seed % 5], ...setup });
      play(sim, [...commands, ...operatorMoves], MOVES / 2, { pauseMs: [0, 500] });
      sim.run(3000);
      expect(sim.alarms).toEqual([]);
      if (!sim.state.knowsPositions) expect(sim.drifts).toEqual([]);
      expectConverged(sim);
    });
  });

  test('never takes focus from another program', () => {
    forEachSeed((seed) => {
      const sim = new Simulation({ seed, poolSize: seed % 3, focus: false });
      sim.link = { drop: 0.2, repeat: 0.2, delayMs: 400 };
      play(sim, [...commands, ...faults], MOVES / 2, { pauseMs: [0, 900] });
      stopFaults(sim);
      expect(sim.emitted('focusFrame')).toEqual([]);
      expect(sim.emitted('showFrame').filter(({ focus }) => focus)).toEqual([]);
      expect(sim.os.foreground).toBeNull();
    });
  });
});
