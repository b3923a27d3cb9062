// Builds a named layout out of what is open, and starts the rest. Nothing is ended: a tab or pane that the layout
// does not mention stays where it is.
import {
  fitToMonitors,
  slotsOf,
  type NamedLayout,
  type FilledSlot,
  type PlannedTab,
  type PlannedTerminal,
  type PlannedWindow,
} from '../named-layout';
import { placeAttachedInLayout } from '../foreign/layouts';
import type { Rect } from '../geometry';
import { checkLimit } from '../limits';
import { find, paneOf, recentWindows, tabOf, terminalTabOf, windowOfTab } from '../queries';
import { resumeStartOf } from '../resuming';
import { leavesOf, mapLeaves } from '../splits';
import type { PaneId, PaneSpec, State, Tab, TabId, TaskId, TerminalTab, Window, WindowId } from '../state';
import { emit, log, type Step } from '../step';
import { windowForTabs, moveTo, withUndo } from './arrange';
import { bringToFront, grantFocusOrFlag, type FocusRequest } from './focus';
import { moveToNewWindow, moveTabTo } from './tab-membership';
import { paneActions } from './panes';
import { addPane, addTab, generateTabId, terminalTab } from './lifecycle';
import { setSplits, withExtras, without } from './splits';
import { stopTiling } from './tiling';
import { createTask } from '../tasks';

type Planned = PlannedTab<FilledSlot>;

export interface Applied {
  windows: WindowId[];
  /** One for each slot, in order. */
  panes: PaneId[];
  started: PaneId[];
}

interface BuildContext {
  step: Step;
  /** The open tab that becomes each planned one. */
  reused: Map<Planned, TabId>;
  /** The open panes that are assigned to a slot. */
  assigned: Set<PaneId>;
  /** Whether the focused window may change its active tab, which moves focus. */
  focus: boolean;
  applied: Applied;
}

function reusedTabs(state: State, { windows }: NamedLayout<FilledSlot>): Map<Planned, TabId> {
  const reused = new Map<Planned, TabId>();
  const free = new Set(Object.keys(state.tabs));
  for (const planned of windows.flatMap(({ tabs }) => tabs)) {
    const candidates =
      'view' in planned
        ? Object.values(state.tabs).flatMap((tab) =>
            tab.kind === 'view' && tab.view === planned.view ? tab.id : [],
          )
        : leavesOf(planned.splits).flatMap((slot) => ('pane' in slot ? paneOf(state, slot.pane).tab : []));
    const tab = candidates.find((id) => free.delete(id));
    if (tab) reused.set(planned, tab);
  }
  return reused;
}

/** The plan that holds the focused tab chooses first, so that this tab stays in the focused window. */
function reusedWindows(
  state: State,
  windows: PlannedWindow<FilledSlot>[],
  reused: Map<Planned, TabId>,
): Map<PlannedWindow<FilledSlot>, Window> {
  const focusedTab = find(state.windows, state.focus.window)?.activeTab ?? '';
  const candidates = windows.map((planned) => ({
    planned,
    tabs: planned.tabs.flatMap((tab) => reused.get(tab) ?? []),
  }));
  candidates.sort((a, b) => Number(b.tabs.includes(focusedTab)) - Number(a.tabs.includes(focusedTab)));
  const targets = new Map<PlannedWindow<FilledSlot>, Window>();
  const free = new Set(recentWindows(state));
  for (const { planned, tabs } of candidates) {
    const target = windowForTabs(state, tabs, [...free]);
    if (target && free.delete(target)) targets.set(planned, target);
  }
  return targets;
}

function detachPane(step: Step, pane: PaneId): void {
  const tab = terminalTabOf(step.state, paneOf(step.state, pane).tab);
  setSplits(step, tab, without(tab.splits, [pane]));
}

/** A pane that failed or was interrupted is restarted. One that exited with code 0 is not. */
function fill({ step, applied }: BuildContext, tab: TabId, slot: FilledSlot): PaneId {
  const pane = 'pane' in slot ? paneOf(step.state, slot.pane) : addPane(step, tab, slot);
  // An agent whose conversation is unknown keeps waiting for the operator to choose.
  const isDown = pane.status === 'waiting' || (pane.status === 'exited' && pane.exitCode !== 0);
  const hasStopped = isDown && resumeStartOf(pane) !== null;
  if (pane.tab !== tab) detachPane(step, pane.id);
  pane.tab = tab;
  if (hasStopped) paneActions.restartPane(step, { pane: pane.id, how: pane.agent && 'resume' });
  if (!('pane' in slot)) emit(step, { kind: 'startPane', pane: pane.id, how: 'fresh' });
  if (hasStopped || !('pane' in slot)) applied.started.push(pane.id);
  applied.panes.push(pane.id);
  return pane.id;
}

/** Panes that the layout does not mention stay in place if the others do, and otherwise move to the right. */
function refill(context: BuildContext, tab: TerminalTab, planned: PlannedTerminal<FilledSlot>): void {
  const splits = mapLeaves(planned.splits, (slot) => fill(context, tab.id, slot));
  const [wanted, present] = [leavesOf(splits), leavesOf(tab.splits)];
  const extras = without(tab.splits, wanted);
  if (!extras) return setSplits(context.step, tab, splits);
  const leaving = leavesOf(extras).some((pane) => context.assigned.has(pane));
  if (!leaving && present.filter((pane) => wanted.includes(pane)).join() === wanted.join()) return;
  setSplits(context.step, tab, withExtras(splits, extras));
}

function taskFor(step: Step, { task, splits }: PlannedTerminal<FilledSlot>): TaskId {
  const first = leavesOf(splits)[0] as FilledSlot;
  const { cwd, project: ownProject }: PaneSpec = 'pane' in first ? paneOf(step.state, first.pane) : first;
  const project = task?.project ?? ownProject;
  const known = Object.values(step.state.tasks).find(
    (each) => each.name === task?.name && each.project === project,
  );
  return (known ?? createTask(step, { name: task?.name, project, cwd })).id;
}

function newTab(context: BuildContext, planned: Planned): Tab {
  const { step } = context;
  const id = generateTabId(step);
  if ('view' in planned) return { kind: 'view', id, title: planned.title, view: planned.view };
  const splits = mapLeaves(planned.splits, (slot) => fill(context, id, slot));
  checkLimit('panes in a tab', leavesOf(splits).length - 1);
  return terminalTab(id, taskFor(step, planned), planned.title, splits);
}

/** Puts a planned tab in `window`, or without one in a new window at `bounds`. */
function buildTab(context: BuildContext, planned: Planned, window: Window | undefined, bounds: Rect): TabId {
  const { step, reused } = context;
  const id = reused.get(planned);
  if (id === undefined)
    return addTab(step, newTab(context, planned), { window: window?.id, newWindow: !window, bounds }).tab;
  const tab = tabOf(step.state, id);
  tab.title = planned.title ?? tab.title;
  if (tab.kind === 'terminal' && !('view' in planned)) refill(context, tab, planned);
  if (!window) moveToNewWindow(step, id, { bounds, focus: false });
  return id;
}

function buildWindow(
  context: BuildContext,
  planned: PlannedWindow<FilledSlot>,
  target: Window | undefined,
  { bounds, maximised }: { bounds: Rect; maximised: boolean },
): void {
  const { step, focus } = context;
  let window = target;
  const tabs = planned.tabs.map((tab, index) => {
    const id = buildTab(context, tab, window, bounds);
    window ??= windowOfTab(step.state, id);
    moveTabTo(step, id, window, index);
    return id;
  });
  if (!window) return;
  if (focus || window.id !== step.state.focus.window)
    window.activeTab = tabs[planned.active] ?? window.activeTab;
  window.pinned = planned.pinned;
  moveTo(step, window, bounds, maximised);
  context.applied.windows.push(window.id);
}

export const layoutActions = {
  applyLayout(
    step: Step,
    { namedLayout, focusRequest }: { namedLayout: NamedLayout<FilledSlot>; focusRequest: FocusRequest },
  ): Applied {
    const { state } = step;
    const focus = grantFocusOrFlag(step, focusRequest);
    const reused = reusedTabs(state, namedLayout);
    const targets = reusedWindows(state, namedLayout.windows, reused);
    const applied: Applied = { windows: [], panes: [], started: [] };
    const assigned = new Set(slotsOf(namedLayout).flatMap(({ slot }) => ('pane' in slot ? slot.pane : [])));
    const context = { step, reused, assigned, focus, applied };
    stopTiling(step);
    withUndo(step, () => {
      fitToMonitors(namedLayout, state.monitors).forEach((place, index) => {
        const planned = namedLayout.windows[index] as PlannedWindow<FilledSlot>;
        buildWindow(context, planned, targets.get(planned), place);
      });
      placeAttachedInLayout(step, namedLayout);
    });
    const first = find(state.windows, applied.windows[0]);
    if (focus && first) bringToFront(step, first.activeTab);
    log(step, 'layout.applied', {
      windows: applied.windows.length,
      panes: applied.panes.length,
      started: applied.started.length,
    });
    return applied;
  },
};
