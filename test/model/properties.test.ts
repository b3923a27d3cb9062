import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DESTINATIONS, SHAPES } from '../../src-main/model/arrange';
import { sessionViolations } from '../../src-main/model/invariants';
import { placementOf } from '../../src-main/model/monitors';
import { mapSlots, namedLayoutOf, type FilledSlot } from '../../src-main/model/named-layout';
import { EMPTY_SESSION, loadSession, savedSession } from '../../src-main/model/saved-session';
import {
  ACTION_KINDS,
  reduce,
  type Action,
  type ActionKind,
  type ActionOf,
} from '../../src-main/model/reduce';
import { initialState, type State } from '../../src-main/model/state';
import { parseStored, stringifyStored } from '../../src-main/model/stored-names';
import { MullionError } from '../../src-main/shared/errors';
import { PROGRAM_STATES } from '../../src-main/shared/program-status';
import { CheckedModel } from './support/checked-model';
import { Clock } from './support/clock';
import { foreignMakers, foreignObservation } from './support/foreign-actions';
import { AGENT, MONITOR_SETS, SETUP, SHELL, paneStatus, rect } from './support/fixtures';

const RUNS = Number(process.env.MULLION_SIM_RUNS ?? 100);
const SEED = Number(process.env.MULLION_SIM_SEED ?? 1);

/** Arguments drawn from what exists, and now and then from what is gone or never was, so that actions collide. */
function argumentsFor(state: State, past: State, dice: Clock) {
  const id = (table: 'windows' | 'frames' | 'tabs' | 'panes' | 'tasks') => () =>
    dice.pick(Object.keys((dice.chance(0.9) ? state : past)[table])) ?? 'constructor';
  const [window, frame, tab, pane, task] = (['windows', 'frames', 'tabs', 'panes', 'tasks'] as const).map(id);
  const flag = () => dice.chance(0.5);
  const bounds = () =>
    rect(dice.pick([-32000, 0, 300, 2000]), dice.pick([-50, 0, 200]), dice.pick([10, 800]));
  const point = () => {
    const { x, y } = state.windows[window()]?.bounds ?? bounds();
    return { x: x + dice.between(0, 500), y: y + dice.pick([10, 10, 300]) };
  };
  const focusRequest = () => dice.pick([null, 'operator' as const, { pane: pane() }]);
  const side = () => dice.pick(['left', 'right', 'up', 'down'] as const);
  const spec = () => dice.pick([SHELL, AGENT, SETUP]);
  const destination = () => dice.pick([{}, { window: window() }, { newWindow: true }]);
  const anyPaneStatus = (id = pane()) =>
    paneStatus(
      id,
      dice.pick([
        {},
        { attention: { at: dice.between(0, 9), message: 'Done' } },
        { programStatus: { state: dice.pick([...PROGRAM_STATES]), since: dice.between(0, 3) } },
        { pid: null, exitCode: dice.between(0, 1), exitedWithoutInput: flag() },
        { cwd: '/project/web', lostJob: { command: ['vite'], cwd: '/project' } },
      ]),
    );
  return {
    window,
    frame,
    tab,
    pane,
    task,
    flag,
    bounds,
    point,
    focusRequest,
    side,
    spec,
    destination,
    anyPaneStatus,
    dice,
    state,
    past,
  };
}

function observation({ dice, state, frame, bounds }: ReturnType<typeof argumentsFor>) {
  const usually = () => dice.chance(0.85);
  const observed = (id: string) => ({
    nativeId: 7,
    exists: usually(),
    hasContent: usually(),
    mapped: usually() === Boolean(state.frames[id]?.window),
    minimised: !usually(),
    maximised: !usually(),
    fullscreen: dice.chance(0.1),
    ...(usually() && { desktop: dice.pick([0, 2]) }),
    onCurrentDesktop: usually(),
    bounds: (usually() && state.windows[state.frames[id]?.window ?? '']?.bounds) || bounds(),
  });
  const ids = [...Object.keys(state.frames).filter(usually), frame()];
  return {
    takenAt: dice.now - dice.pick([0, 0, 0, 300]),
    monitors: usually() ? state.monitors : dice.pick([...MONITOR_SETS, []]),
    frames: Object.fromEntries(ids.map((id) => [id, observed(id)])),
    foreground: dice.pick([null, frame()]),
    stacking: ids,
    foreign: usually() ? foreignObservation(state, dice, bounds) : undefined,
    monitorEvents: (state.reconciler.monitorEvents ?? 0) + Number(!usually()),
  };
}

/** A layout that was saved earlier. Each slot gets its own pane if that is still open, or else a new one. */
function namedLayout({ past, state, dice, spec }: ReturnType<typeof argumentsFor>) {
  return mapSlots(namedLayoutOf(past), ({ pane }): FilledSlot =>
    pane in state.panes && dice.chance(0.8) ? { pane } : spec(),
  );
}

type Makers = {
  [Kind in Exclude<ActionKind, 'started' | 'restored'>]: (
    any: ReturnType<typeof argumentsFor>,
  ) => Omit<ActionOf<Kind>, 'kind'>;
};

const none = () => ({});
const makers: Makers = {
  openTab: (any) => ({
    ...any.destination(),
    splits: { leaf: any.spec() },
    task: any.dice.pick([undefined, 'a', 'b']),
    focusRequest: any.focusRequest(),
  }),
  openView: (any) => ({
    ...any.destination(),
    ...any.dice.pick([{ view: 'drift' }, { view: 'windows' }, { view: 'review', task: any.task() }] as const),
    focusRequest: any.focusRequest(),
  }),
  closeTab: (any) => ({ tab: any.tab() }),
  reopenTab: (any) => any.destination(),
  renameTab: (any) => ({ tab: any.tab(), title: any.dice.pick([null, 'name']) }),
  moveTab: (any) => ({
    tab: any.tab(),
    window: any.window(),
    index: any.dice.between(0, 3),
    focusRequest: any.focusRequest(),
  }),
  tearOff: (any) => ({ tab: any.tab(), at: any.flag() ? any.point() : {}, focusRequest: any.focusRequest() }),
  createTask: (any) => ({
    ...SHELL,
    name: any.dice.pick(['a', 'b']),
    project: any.dice.pick(['/project', '/other']),
  }),
  assignPorts: (any) => ({ task: any.task(), port: 20_000 }),
  repeatSetup: (any) => ({ pane: any.pane(), setup: any.flag() ? SETUP : undefined }),
  finishTask: (any) => ({ task: any.task() }),

  arrange: (any) => ({
    shape: any.dice.pick(SHAPES),
    monitor: any.dice.pick([undefined, 'all', 1, 3] as const),
    main: any.flag() ? any.window() : undefined,
    keep: any.flag(),
  }),
  stopTiling: none,
  sendWindow: (any) => ({ window: any.window(), to: any.dice.pick(DESTINATIONS) }),
  gatherTask: (any) => ({
    task: any.task(),
    window: any.flag() ? any.window() : undefined,
    focusRequest: any.focusRequest(),
  }),
  spreadTasks: (any) => ({ tasks: [...new Set([any.task(), any.task()])] }),
  applyLayout: (any) => ({ namedLayout: namedLayout(any), focusRequest: any.focusRequest() }),
  undoArrangement: none,

  splitPane: (any) => ({
    pane: any.pane(),
    direction: 'right',
    spec: any.spec(),
    focusRequest: any.focusRequest(),
  }),
  closePane: (any) => ({ pane: any.pane() }),
  breakOutPane: (any) => ({ pane: any.pane(), focusRequest: any.focusRequest() }),
  movePane: (any) => ({
    pane: any.pane(),
    to: any.pane(),
    side: any.side(),
    focusRequest: any.focusRequest(),
  }),
  joinTab: (any) => ({ tab: any.tab(), to: any.pane(), side: any.side(), focusRequest: any.focusRequest() }),
  swapPanes: (any) => ({ pane: any.pane(), other: any.pane(), focusRequest: any.focusRequest() }),
  tearOffPane: (any) => ({ pane: any.pane(), at: any.flag() ? any.point() : {} }),
  resizePane: (any) => ({ pane: any.pane(), direction: any.side() }),
  zoomPane: (any) => ({ pane: any.pane(), focusRequest: any.focusRequest() }),
  dividerMoved: (any) => ({ tab: any.tab(), path: any.flag() ? [] : ['second'], ratio: any.dice.random() }),
  restartPane: (any) => ({
    pane: any.pane(),
    how: any.dice.pick([undefined, 'fresh', 'resume', 'choose', 'again'] as const),
    replace: any.flag(),
  }),
  confirmEnds: none,
  resumeAll: (any) => ({ commands: any.flag() }),
  dismissInterruption: (any) => ({ pane: any.flag() ? any.pane() : undefined }),
  wiringFailed: (any) => ({ pane: any.pane(), obstacle: 'Its settings are tracked' }),
  reservationWaitsChanged: (any) => ({ waits: { [any.pane()]: { since: 1, message: 'Waiting' } } }),
  paneReported: (any) => ({ paneStatus: any.anyPaneStatus() }),
  paneRenamed: (any) => ({ pane: any.pane(), name: any.dice.pick(['brisk-otter', 'calm-heron']) }),
  paneFailedToStart: (any) => ({ pane: any.pane(), error: 'No such program' }),

  putBack: (any) => ({
    places: [
      {
        window: any.window(),
        ...placementOf(any.dice.pick([any.state.monitors, any.past.monitors]), any.bounds()),
        fills: any.dice.pick([undefined, 'maximised', 'fullscreen'] as const),
        desktop: any.dice.pick([undefined, 1]),
      },
    ],
  }),
  moveWindow: (any) => ({ window: any.window(), bounds: any.bounds() }),
  maximiseWindow: (any) => ({ window: any.window(), maximised: any.flag() }),
  minimiseWindow: (any) => ({ window: any.window() }),
  raiseWindow: (any) => ({ window: any.window() }),
  pinWindow: (any) => ({ window: any.window(), pinned: any.flag() }),
  showPanel: (any) => ({
    window: any.window(),
    panel: any.dice.pick(['sidebar', 'dock'] as const),
    shown: any.flag(),
  }),
  closeWindow: (any) => ({ window: any.window(), moveTabsTo: any.flag() ? any.window() : undefined }),
  stripScrolled: (any) => ({ window: any.window(), by: any.dice.between(-2, 2) }),
  openOverlay: (any) => ({ near: any.point() }),
  closeOverlay: none,

  tabPressed: (any) => ({ tab: any.tab() }),
  dragStarted: (any) => ({ tab: any.tab(), grab: { x: 20, y: 10 }, pointer: any.point() }),
  handlePressed: (any) => ({ pane: any.pane() }),
  handleDragged: (any) => ({ pane: any.pane(), pointer: any.point() }),
  dragMoved: (any) => ({ pointer: any.point() }),
  dragReleased: (any) => ({ pointer: any.point() }),
  dragCancelled: none,

  focusChanged: (any) => ({ frame: any.flag() ? any.frame() : null }),
  focusWindow: (any) => ({ window: any.window(), focusRequest: any.focusRequest() }),
  focusToward: (any) => ({
    direction: any.side(),
    focusRequest: any.focusRequest(),
  }),
  select: (any) => ({
    tab: any.tab(),
    pane: any.flag() ? any.pane() : undefined,
    focusRequest: any.focusRequest(),
    raise: any.flag(),
  }),

  refillPool: none,
  resizePool: (any) => ({ size: any.dice.between(0, 3) }),
  frameReady: (any) => ({ frame: any.frame(), nativeId: 7 }),
  poolWindowRemoved: (any) => ({ frame: any.frame() }),
  poolWindowPromoted: (any) => ({ frame: any.frame() }),
  windowOpened: (any) => ({ frame: any.frame() }),
  windowPainted: (any) => ({ frame: any.frame() }),
  observed: (any) => ({ observation: observation(any) }),

  keeperConnected: (any) => ({
    keeperDied: any.flag(),
    kept: [...new Set([any.pane(), any.pane(), 'p-unknown'])]
      .filter((id) => id.startsWith('p-'))
      .map((id) => ({
        paneStatus: any.anyPaneStatus(id),
        recoveryInfo: { ...any.spec(), name: 'brisk-otter', task: 'a' },
      })),
  }),
  ...foreignMakers,
  rendererLost: none,
  problemChanged: (any) => ({
    subject: any.dice.pick(['log', 'layout']),
    message: any.dice.pick([null, 'The disk is full']),
  }),
  quit: none,
};

/** No caller handles a refusal of these, so the reducer must always accept them. */
const REPORTS =
  /^(observed|frameReady|poolWindow|windowOpened|windowPainted|focusChanged|pane[A-Z]|drag(Moved|Released|Cancelled)|keeper|renderer|refill|confirm|wiring|reservation)/;
const COMMON = [
  'openTab',
  'dragStarted',
  'dragMoved',
  'dragReleased',
  'splitPane',
  'handleDragged',
  'undoArrangement',
  'observed',
  'refillPool',
  'frameReady',
  'windowPainted',
];
const kinds = [...Object.keys(makers).filter((kind) => kind !== 'quit'), ...COMMON, ...COMMON, ...COMMON];
const anyScript = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat()), { maxLength: 100, size: 'max' });

/** Fails for a value with a key that `stored-names.ts` uses as another key's stored name. */
function storedAndRead<T>(value: T): T {
  const read = parseStored(stringifyStored(value));
  expect(JSON.stringify(read)).toBe(JSON.stringify(value));
  return read as T;
}

function start(): Action[] {
  return [
    {
      kind: 'started',
      saved: EMPTY_SESSION,
      monitors: MONITOR_SETS[0],
      knowsPositions: true,
      poolSize: 2,
      focus: true,
    },
    { kind: 'restored', shell: SHELL, welcome: true, focus: true },
  ];
}

/** Plays a script, checking each step, and returns the actions that were accepted. */
function play(model: CheckedModel, script: [string, number][]) {
  const accepted = start().map((action) => ({ action, now: 0, effects: model.apply(action, 0).effects }));
  const past = [model.state];
  let now = 1000;
  for (const [kind, seed] of script) {
    const dice = new Clock(seed);
    dice.now = now += dice.pick([0, 20, 200, 9000]);
    const any = argumentsFor(model.state, dice.pick(past), dice);
    // Now and then an earlier action comes again, late.
    const action: Action =
      dice.chance(0.1) && accepted.length > 2
        ? dice.pick(accepted.slice(2)).action
        : ({ kind, ...makers[kind as keyof Makers](any) } as Action);
    const before = JSON.stringify(model.state);
    try {
      accepted.push({ action, now, effects: model.apply(action, now).effects });
    } catch (error) {
      if (!(error instanceof MullionError) || REPORTS.test(action.kind)) throw error;
      expect(JSON.stringify(model.state)).toBe(before);
    }
    past.push(model.state);
  }
  return accepted;
}

test('the scripts use every action of the reducer', () => {
  const used = [...start().map(({ kind }) => kind), ...Object.keys(makers)];
  expect(used.sort()).toEqual(ACTION_KINDS.toSorted());
});

test(
  'no sequence of actions breaks an invariant, a mirror, a replay or a saved session',
  { timeout: RUNS * 600 },
  () => {
    const property = fc.property(anyScript, (script) => {
      const model = new CheckedModel(SEED);
      const accepted = play(model, script);
      model.assertMirrored();

      let replayed = initialState(SEED);
      for (const { action, now, effects } of accepted) {
        const outcome = reduce(replayed, storedAndRead(action), now);
        expect(JSON.stringify(outcome.effects)).toBe(JSON.stringify(effects));
        replayed = outcome.state;
      }
      expect(storedAndRead(replayed)).toEqual(model.state);

      const saved = JSON.parse(JSON.stringify(savedSession(model.state)));
      const loaded = initialState(0);
      loadSession(loaded, saved);
      expect([...sessionViolations(loaded)]).toEqual([]);
      expect(savedSession(loaded)).toEqual(saved);
    });
    fc.assert(property, { seed: SEED, numRuns: RUNS });
  },
);
