// What can happen to a simulated desktop: commands from scripts, the operator's pointer, and faults.
import { SHAPES } from '../../../src-main/model/arrange';
import { stripGeometryOf, tabRect } from '../../../src-main/model/chrome';
import { centreOf, fitInside, translate, type Point } from '../../../src-main/model/geometry';
import { areaForPointer } from '../../../src-main/model/landing';
import { primaryMonitor } from '../../../src-main/model/monitors';
import { recentWindows, windowOfTab } from '../../../src-main/model/queries';
import { MONITOR_SETS, SHELL, rect } from './fixtures';
import type { Simulation } from './simulation';

type Move = (sim: Simulation) => unknown;

const anyWindow = (sim: Simulation) => sim.clock.pick(recentWindows(sim.state));
const anyTab = (sim: Simulation) => sim.clock.pick(anyWindow(sim).tabs);
const anyFrame = (sim: Simulation) => sim.clock.pick([...sim.os.natives.keys()]);
const anyPane = (sim: Simulation) => sim.clock.pick(Object.keys(sim.state.panes));
const fromAnyPane = (sim: Simulation) => ({ pane: anyPane(sim) });

function anyPlace({ clock, os }: Simulation) {
  const { workArea } = clock.pick(os.monitors) ?? primaryMonitor([]);
  const within = rect(clock.between(0, 2000), clock.between(0, 1000), clock.between(400, 900));
  return fitInside(translate(within, workArea), workArea);
}

/** The pointer can reach only the windows that are on screen. */
function onScreen(act: (sim: Simulation, frame: string) => unknown): Move {
  return (sim) => {
    const { frame } = anyWindow(sim);
    if (sim.os.natives.get(frame)?.mapped) act(sim, frame);
  };
}

export function handleOf({ state }: Simulation, tab: string): Point {
  const window = windowOfTab(state, tab);
  const bounds = areaForPointer(state, window);
  return centreOf(
    translate(tabRect(stripGeometryOf(window, bounds.width), window.tabs.indexOf(tab)), bounds),
  );
}

export function startDrag(sim: Simulation, tab: string) {
  sim.dispatch({ kind: 'tabPressed', tab });
  sim.dispatch({ kind: 'dragStarted', tab, grab: { x: 100, y: 18 }, pointer: handleOf(sim, tab) });
}

function drag(sim: Simulation, frame: string) {
  const { clock } = sim;
  const { x, y } = anyPlace(sim);
  const pointer = clock.chance(0.5) ? handleOf(sim, anyTab(sim)) : { x: x + 150, y: y + 100 };
  const tab = sim.state.tabs[clock.pick(sim.state.windows[sim.state.frames[frame].window!].tabs)];
  if (tab.kind === 'terminal' && !('leaf' in tab.splits))
    sim.dispatch({ kind: 'handleDragged', pane: tab.activePane, pointer: handleOf(sim, tab.id) });
  else startDrag(sim, tab.id);
  for (const point of [centreOf(anyPlace(sim)), pointer]) {
    sim.dispatch({ kind: 'dragMoved', pointer: point });
    sim.run(clock.between(0, 300));
  }
  sim.dispatch(clock.chance(0.3) ? { kind: 'dragCancelled' } : { kind: 'dragReleased', pointer });
}

function movePane(sim: Simulation) {
  const [pane, to] = [anyPane(sim), anyPane(sim)];
  if (pane !== to)
    sim.dispatch({ kind: 'movePane', pane, to, side: sim.clock.pick(['left', 'down'] as const) });
}

export const commands: Move[] = [
  movePane,
  (sim) => sim.dispatch({ kind: 'splitPane', pane: anyPane(sim), direction: 'right', spec: SHELL }),
  (sim) =>
    sim.state.knowsPositions && sim.dispatch({ kind: 'arrange', shape: sim.clock.pick(SHAPES), keep: true }),
  (sim) => sim.openTab({ window: anyWindow(sim).id, focusRequest: fromAnyPane(sim) }),
  (sim) => sim.openTab({ newWindow: true }),
  (sim) => sim.dispatch({ kind: 'tearOff', tab: anyTab(sim) }),
  (sim) => sim.dispatch({ kind: 'moveTab', tab: anyTab(sim), window: anyWindow(sim).id }),
  (sim) => sim.dispatch({ kind: 'moveWindow', window: anyWindow(sim).id, bounds: anyPlace(sim) }),
  (sim) =>
    sim.dispatch({ kind: 'maximiseWindow', window: anyWindow(sim).id, maximised: sim.clock.chance(0.5) }),
  (sim) => sim.dispatch({ kind: 'focusWindow', window: anyWindow(sim).id, focusRequest: fromAnyPane(sim) }),
  (sim) => Object.keys(sim.state.tabs).length > 1 && sim.dispatch({ kind: 'closeTab', tab: anyTab(sim) }),
];

export const operatorMoves: Move[] = [
  onScreen(drag),
  onScreen(drag),
  onScreen((sim, frame) => sim.os.move(frame, anyPlace(sim))),
  onScreen((sim, frame) => sim.os.change(frame, { maximised: sim.clock.chance(0.5) })),
  onScreen((sim, frame) => sim.os.focus(frame)),
  onScreen((sim, frame) => sim.os.minimise(frame)),
  onScreen((sim, frame) => sim.os.change(frame, { mapped: false, onCurrentDesktop: false })),
  (sim) => sim.os.focus(null),
  (sim) => sim.dispatch({ kind: 'focusWindow', window: anyWindow(sim).id, focusRequest: 'operator' }),
];

export const faults: Move[] = [
  (sim) => sim.os.hide(anyWindow(sim).frame),
  (sim) => sim.os.destroy(anyFrame(sim)),
  (sim) => sim.os.change(anyFrame(sim), { hasContent: false }),
  (sim) => sim.os.move(anyWindow(sim).frame, rect(sim.clock.between(-9000, 9000), -3000)),
  (sim) => sim.os.setMonitors(sim.clock.pick([...MONITOR_SETS, []])),
  (sim) => sim.os.create(`stray-${sim.clock.now}`, anyPlace(sim)),
  (sim) => (sim.os.ignoredShows = sim.clock.between(1, 3)),
  (sim) => sim.dispatch({ kind: 'pinWindow', window: anyWindow(sim).id, pinned: sim.clock.chance(0.7) }),
  (sim) => sim.clock.chance(0.3) && sim.dispatch({ kind: 'rendererLost' }),
];

export function play(
  sim: Simulation,
  moves: Move[],
  count: number,
  { pauseMs }: { pauseMs: [number, number] },
) {
  for (let played = 0; played < count; played++) {
    sim.clock.pick(moves)(sim);
    sim.run(sim.clock.between(...pauseMs));
  }
}
