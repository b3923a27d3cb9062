import { EventEmitter } from 'node:events';
import { screen, type BrowserWindow } from 'electron';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Observer } from '../../src-main/desktop/observing/observer';
import type { Action } from '../../src-main/model/reduce';
import type { Store } from '../../src-main/model/store';
import { LAPTOP, rect } from '../model/support/fixtures';
import { startDrag } from '../model/support/moves';
import { Simulation } from '../model/support/simulation';

vi.mock('electron', async () => ({ screen: new (await import('node:events')).EventEmitter() }));
vi.mock('../../src-main/desktop/observing/window-inspector');

/** An observer of two windows, the first of them focused. Its times count from 0, and it has just observed. */
function observing() {
  const sim = new Simulation({ poolSize: 0 });
  const ids = [sim.first, sim.openWindow(rect(0, 0)).window].map(sim.frameOf);
  const actions: Action[] = [];
  const store = {
    get state() {
      return sim.state;
    },
    dispatch(action: Action) {
      actions.push(action);
      if (action.kind === 'focusChanged' || action.kind === 'problemChanged') sim.dispatch(action);
    },
  } as Store;

  vi.useFakeTimers();
  const frames = { all: () => new Map(), hasContent: () => true };
  const observer = new Observer({ store, frames, knowsPositions: true });
  onTestFinished(() => {
    observer.stop();
    vi.useRealTimers();
  });

  const system = { foreground: ids[0] as string | null, monitors: [LAPTOP] };
  const times: number[] = [];
  let start = 0;
  const inspect = vi.mocked(observer.inspector.observe).mockImplementation(() => {
    times.push(performance.now() - start);
    return { ...system, frames: {}, stacking: [] };
  });
  vi.mocked(observer.inspector.problem).mockReturnValue(null);
  vi.mocked(observer.inspector.hasForeground).mockImplementation(() => system.foreground !== null);

  const windows = ids.map((frame) => {
    const window = Object.assign(new EventEmitter(), { isDestroyed: () => true });
    observer.watch(frame, window as BrowserWindow);
    return window;
  });
  windows[0].emit('focus');
  vi.advanceTimersByTime(11);
  start = performance.now();
  times.length = actions.length = 0;

  const run = (ms: number) => void vi.advanceTimersByTime(ms);
  const moveEvery = (ms: number, count: number) => {
    for (let moves = 0; moves < count; moves++) {
      windows[0].emit('move');
      run(ms);
    }
  };
  const kinds = () => actions.map(({ kind }) => kind);
  return { sim, observer, system, inspect, ids, windows, times, actions, kinds, run, moveEvery };
}

// Each timer is set one millisecond late.
describe('scheduling', () => {
  test('a burst of events is coalesced into one observation, timed from the first', () => {
    const { windows, times, run } = observing();
    run(100);
    windows[0].emit('move');
    run(4);
    windows[1].emit('resize');
    (screen as EventEmitter).emit('display-added');
    run(1000);
    expect(times).toEqual([111]);
  });

  test('a stream of events is observed once in each minimum interval', () => {
    const { times, moveEvery } = observing();
    moveEvery(5, 42);
    expect(times).toEqual([51, 102, 153, 204]);
  });

  test('events wait for the longer interval during a drag, and only then', () => {
    const { sim, times, run, moveEvery } = observing();
    startDrag(sim, sim.state.windows[sim.first].activeTab);
    moveEvery(5, 102);
    expect(times).toEqual([251, 506]);
    sim.dispatch({ kind: 'dragCancelled' });
    moveEvery(5, 1);
    run(100);
    expect(times.slice(2)).toEqual([557]);
  });

  test("the model's soonest request is served, even during a drag", () => {
    const { sim, observer, times, run } = observing();
    startDrag(sim, sim.state.windows[sim.first].activeTab);
    for (const ms of [300, 20, 150]) observer.observeAfter(ms);
    run(1000);
    expect(times).toEqual([21]);
  });

  test('sweeps continue without events, and an observation that throws is a problem until one works', () => {
    vi.spyOn(console, 'error').mockImplementationOnce(() => undefined);
    const { sim, inspect, times, run } = observing();
    inspect.mockImplementationOnce(() => {
      throw new Error('The display is gone');
    });
    run(2001);
    expect(sim.state.problems).toEqual({ observer: expect.stringContaining('The display is gone') });
    run(4500);
    expect([times.length, sim.state.problems]).toEqual([2, {}]);
  });

  test('nothing is observed or dispatched once it has stopped', () => {
    const { observer, windows, times, actions, run } = observing();
    observer.stop();
    windows[1].emit('move');
    windows[1].emit('focus');
    run(5000);
    expect([times, actions]).toEqual([[], []]);
  });
});

describe('an observation is dispatched', () => {
  test('not when nothing has changed', () => {
    const { times, actions, run } = observing();
    run(5000);
    expect([times.length, actions]).toEqual([2, []]);
  });

  test.each<[string, (subject: ReturnType<typeof observing>) => unknown]>([
    ['the system has changed', ({ system }) => (system.monitors = [])],
    [
      'the model has changed',
      ({ sim }) => sim.dispatch({ kind: 'pinWindow', window: sim.first, pinned: true }),
    ],
    ['the model asked for it', ({ observer }) => observer.observeAfter(0)],
  ])('once when %s', (_, cause) => {
    const subject = observing();
    cause(subject);
    subject.run(5000);
    expect(subject.kinds()).toEqual(['observed']);
  });
});

test('an observation that main was too blocked to take in time counts as overloaded', () => {
  const { observer, actions, run } = observing();
  observer.observeAfter(10);
  vi.spyOn(performance, 'now').mockReturnValueOnce(performance.now() + 500);
  run(20);
  observer.observeAfter(10);
  run(20);
  expect(actions.map(({ observation }: any) => observation.overloaded)).toEqual([true, undefined]);
});

describe('focus', () => {
  test('moving between two of our windows is one change, dispatched outside the event', () => {
    const { system, ids, windows, actions, run } = observing();
    system.foreground = ids[1];
    windows[0].emit('blur');
    windows[1].emit('focus');
    expect(actions).toEqual([]);
    run(1);
    expect(actions).toEqual([{ kind: 'focusChanged', frame: ids[1] }]);
  });

  test('a late blur of the previous window is ignored', () => {
    const { system, ids, windows, actions, run } = observing();
    system.foreground = null;
    windows[1].emit('focus');
    windows[0].emit('blur');
    run(1);
    expect(actions).toEqual([{ kind: 'focusChanged', frame: ids[1] }]);
  });

  test.each(['blur', 'closed'])('%s is reported at once when another program has focus', (event) => {
    const { system, windows, actions, run } = observing();
    system.foreground = null;
    windows[0].emit(event);
    run(1);
    expect(actions).toEqual([{ kind: 'focusChanged', frame: null }]);
  });

  test('a blur that the system contradicts is deferred, and dispatched before the observation that confirms it', () => {
    const { system, windows, actions, run } = observing();
    windows[0].emit('blur');
    run(2500);
    expect(actions).toEqual([]);
    system.foreground = null;
    run(2000);
    expect(actions).toMatchObject([{ kind: 'focusChanged', frame: null }, { kind: 'observed' }]);
  });

  test('a change that Electron missed is left for the reconciler to find', () => {
    const { system, ids, actions, run } = observing();
    system.foreground = ids[1];
    run(2500);
    expect(actions).toMatchObject([{ kind: 'observed', observation: { foreground: ids[1] } }]);
  });
});
