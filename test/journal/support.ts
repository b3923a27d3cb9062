import { readFileSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { Journal } from '../../src-main/journal/journal';
import { logFile } from '../../src-main/journal/log-writer';
import type { Drift } from '../../src-main/model/drift';
import { EMPTY_SESSION } from '../../src-main/model/saved-session';
import { reduce, type Action } from '../../src-main/model/reduce';
import { initialState, type ObservedWindow } from '../../src-main/model/state';
import type { Transition } from '../../src-main/model/store';
import { resolvePaths } from '../../src-main/shared/paths';
import { scratch } from '../support/scratch';

export const never = new AbortController().signal;

export function freshHome() {
  const home = scratch();
  const paths = resolvePaths({ MULLION_HOME: home });
  const file = logFile(paths);
  const problems: (string | null)[] = [];
  const open = () => {
    const journal = new Journal({ paths, onProblem: (message) => problems.push(message) });
    onTestFinished(() => journal.close());
    return journal;
  };
  const lines = () => readFileSync(file, 'utf8').trimEnd().split('\n');
  return { home, paths, file, problems, open, lines };
}

export async function collect<T>(items: AsyncIterable<T>) {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** A transition whose only effect is this drift. */
export function drifted(change: Partial<Drift> = {}): Transition {
  const state = initialState(1);
  const drift: Drift = {
    id: 'd-1',
    kind: 'Unmapped',
    severity: 'warn',
    window: 'w-1',
    nativeId: 77,
    expected: { state: 'on screen' },
    observed: { state: 'hidden' },
    action: 'showed it again',
    outcome: 'repaired',
    count: 1,
    ...change,
  };
  const action: Action = { kind: 'refillPool' };
  return {
    before: state,
    state,
    action,
    now: 0,
    effects: [{ kind: 'drift', drift }],
    patches: [],
    reply: null,
  };
}

const SCREEN = { x: 0, y: 0, width: 1920, height: 1080 };
const MONITORS = [
  { id: '1', label: 'A', internal: false, primary: true, scale: 1, bounds: SCREEN, workArea: SCREEN },
];

/** The real reducer with one window open, on a desktop that shows whatever the test says. */
export function runningModel(listen: (transition: Transition) => void, cwd = '/work') {
  let state = initialState(7);
  let now = 0;
  const dispatch = (action: Action) => {
    const outcome = reduce(state, action, (now += 200));
    listen({ ...outcome, before: state, action, now });
    state = outcome.state;
  };
  const observe = (change: Partial<ObservedWindow> = {}) => {
    const windows = Object.values(state.windows).map(({ frame, bounds }, index) => [
      frame,
      {
        ...{ nativeId: 100 + index, exists: true, hasContent: true, mapped: true, onCurrentDesktop: true },
        ...{ minimised: false, maximised: false, fullscreen: false, bounds, ...change },
      },
    ]);
    const frames = Object.fromEntries(windows);
    const observation = { takenAt: now + 200, monitors: MONITORS, frames, foreground: null, stacking: [] };
    dispatch({ kind: 'observed', observation });
  };
  const settle = () => {
    observe();
    for (const frame of Object.keys(state.frames)) dispatch({ kind: 'windowPainted', frame });
    observe();
  };
  /** Reports a fault for long enough to be confirmed, and then its repair. */
  const injectFault = (change: Partial<ObservedWindow>) => {
    for (let count = 0; count < 2; count++) observe(change);
    settle();
  };

  dispatch({
    kind: 'started',
    saved: EMPTY_SESSION,
    monitors: MONITORS,
    knowsPositions: true,
    poolSize: 0,
    focus: false,
  });
  dispatch({
    kind: 'restored',
    shell: { command: null, resume: null, cwd, project: cwd },
    welcome: false,
    focus: false,
  });
  settle();
  return { dispatch, observe, injectFault, state: () => state };
}
