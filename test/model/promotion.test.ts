import { describe, expect, test } from 'vitest';
import { sparesOf } from '../../src-main/model/queries';
import { Simulation } from './support/simulation';

const REPORTS = ['poolWindowRemoved', 'poolWindowPromoted', 'windowOpened', 'windowPainted'] as const;

function ordersOf<T>(items: readonly T[]): T[][] {
  if (items.length === 0) return [[]];
  return items.flatMap((item) => ordersOf(items.filter((it) => it !== item)).map((rest) => [item, ...rest]));
}

function tearOff(sim: Simulation) {
  const window = sim.dispatch({ kind: 'tearOff', tab: sim.openTab({ window: sim.first }).tab });
  return { window, frame: sim.frameOf(window) };
}

describe('promotion', () => {
  test('takes its reports in any order, each twice, and logs each once', () => {
    for (const order of ordersOf(REPORTS)) {
      const sim = new Simulation();
      sim.effects = [];
      const { window, frame } = tearOff(sim);
      for (const [index, kind] of order.entries()) {
        expect(sim.state.pool.justPromoted).toEqual(index <= order.indexOf('windowOpened') ? [frame] : []);
        sim.dispatch({ kind, frame });
        sim.dispatch({ kind, frame });
      }
      sim.run();
      expect(sim.state.pool.justPromoted).toEqual([]);
      expect(sim.logged('ReportPoolWindowRemoved')).toHaveLength(1);
      expect(sim.logged('ReportPoolWindowPromoted')).toHaveLength(1);
      expect(sim.logged('ReportWindowOpened')).toMatchObject([{ window, just_promoted: true }]);
      expect(sim.logged('window.promoted')).toHaveLength(1);
      expect(sim.drifts).toEqual([]);
    }
  });

  test('clears justPromoted when the window closes before it is reported open', () => {
    const sim = new Simulation();
    const { window, frame } = tearOff(sim);
    sim.dispatch({ kind: 'closeWindow', window });
    for (const kind of REPORTS) sim.dispatch({ kind, frame });
    expect(sim.state.pool.justPromoted).toEqual([]);
    expect(Object.keys(sim.state.windows)).toEqual([sim.first]);
  });

  test('clears justPromoted from an observation when the report of opening is lost', () => {
    const sim = new Simulation();
    sim.lost.add('windowOpened');
    const { window, frame } = tearOff(sim);
    sim.run();
    expect(sim.state.pool.justPromoted).toEqual([]);
    expect(sim.frameOf(window)).toBe(frame);
    expect(sim.drifts).toEqual([]);
  });

  test.each([
    ['never appears', (sim: Simulation) => (sim.os.ignoredShows = 1)],
    ['was dead', (sim: Simulation) => sim.os.destroy(sparesOf(sim.state)[0].id)],
  ])('falls back to a cold window, and raises no HiddenSinceOpen, when the spare %s', (_, sabotage) => {
    const sim = new Simulation();
    sabotage(sim);
    const { window, frame } = tearOff(sim);
    sim.run(3000);
    expect(sim.frameOf(window)).not.toBe(frame);
    expect(sim.state.frames[sim.frameOf(window)]).toMatchObject({ promotion: null, established: true });
    expect(sim.drifts).toMatchObject([{ kind: 'PoolStale', window, outcome: 'repaired' }]);
  });
});

describe('the pool', () => {
  test('runs out during five tear-offs in a row, and the rest open cold', () => {
    const sim = new Simulation();
    sim.effects = [];
    const windows = Array.from({ length: 5 }, () => tearOff(sim).window);
    sim.run();
    expect(windows.map((window) => sim.nativeOf(window).mapped)).toEqual(Array(5).fill(true));
    const promoted = sim.logged('ReportWindowOpened').map((event) => event.just_promoted);
    expect(promoted).toEqual([true, true, false, false, false]);
    expect(sparesOf(sim.state)).toHaveLength(2);
  });

  test('refills only after the promoted window has painted', () => {
    const sim = new Simulation();
    sim.lost.add('windowPainted');
    const { frame } = tearOff(sim);
    sim.run();
    expect(sparesOf(sim.state)).toHaveLength(1);
    sim.dispatch({ kind: 'windowPainted', frame });
    sim.run();
    expect(sparesOf(sim.state)).toHaveLength(2);
  });

  test('replaces spares that die together in one attempt, with one record', () => {
    const sim = new Simulation({ poolSize: 8 });
    for (const { id } of sparesOf(sim.state)) sim.os.destroy(id);
    sim.run(600);
    expect(sparesOf(sim.state).map(({ id }) => sim.os.natives.get(id)?.exists)).toEqual(Array(8).fill(true));
    expect(sim.drifts).toMatchObject([
      { kind: 'PoolStale', severity: 'warn', count: 8, outcome: 'repaired' },
    ]);
  });

  test('does not keep the app alive', () => {
    const sim = new Simulation();
    sim.dispatch({ kind: 'closeWindow', window: sim.first });
    expect(sim.emitted('quit')).toHaveLength(1);
    expect(sim.emitted('endPane')).toEqual([]);
  });
});
