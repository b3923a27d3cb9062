// Creates and closes tabs and panes, for the actions on tabs, panes, tasks and layouts.
import type { Rect } from '../geometry';
import { checkLimit } from '../limits';
import { generateName } from '../names';
import {
  isShell,
  paneOf,
  panesOf,
  recentWindows,
  startFolderOf,
  tabOf,
  taskOf,
  terminalTabOf,
  windowOfTab,
  windowOf,
} from '../queries';
import { leavesOf, mapLeaves, withoutLeaf, type Tree } from '../splits';
import type {
  AgentStart,
  Pane,
  PaneId,
  PaneSpec,
  Tab,
  TabId,
  TaskId,
  TerminalTab,
  ViewName,
  Window,
  WindowId,
} from '../state';
import { emit, log, generateId, refuse, type Step } from '../step';
import { createTask, removeIfUnused, findTask } from '../tasks';
import { cancelDrag } from './drag';
import { bringToFront, grantFocusOrFlag, type FocusRequest } from './focus';
import { openWindow, detachTab } from './tab-membership';
import { boundsForNewWindow } from './placing';

const MAX_CLOSED_TABS = 20;

/** Where a new tab goes: a window, a new window, or by default the most recently focused one. */
export interface TabDestination {
  window?: WindowId;
  newWindow?: boolean;
  /** For a new window. */
  bounds?: Rect;
  focusRequest?: FocusRequest;
}

export interface Opened {
  tab: TabId;
  window: WindowId;
}

export const NOT_RUNNING = {
  pid: null,
  exitCode: null,
  error: null,
  title: '',
  program: '',
  busy: false,
  active: false,
  programStatus: null,
  awaitsReport: false,
  turns: 0,
  reservationWait: null,
};

export function specOf(pane: PaneSpec): PaneSpec {
  const { command, resume, agent, project, script, next } = pane;
  const commands = { command: command && [...command], resume: resume && [...resume] };
  return {
    ...commands,
    ...(agent && { agent: { ...agent } }),
    cwd: startFolderOf(pane),
    project,
    ...(script && { script: { name: script.name, variables: { ...script.variables } } }),
    ...(next && { next: specOf(next) }),
  };
}

/** Adds a pane that is not started yet. `known` gives it the id and name that it had before. */
export function addPane(step: Step, tab: TabId, spec: PaneSpec, known?: Pick<Pane, 'id' | 'name'>): Pane {
  const { panes } = step.state;
  const names = new Set(Object.values(panes).map((pane) => pane.name));
  checkLimit('panes', names.size);
  const id = known?.id ?? generateId(step, 'p', panes);
  const name = known && !names.has(known.name) ? known.name : generateName(step, names);
  const pane: Pane = {
    ...specOf(spec),
    ...NOT_RUNNING,
    id,
    tab,
    name,
    status: 'starting',
    changedAt: step.now,
    attention: null,
    lastAttentionAt: 0,
  };
  panes[id] = pane;
  return pane;
}

/** Resets the fields that describe the agent's previous start. */
export function prepareAgent({ agent }: Pane, start: AgentStart): void {
  if (!agent) return;
  Object.assign(agent, { start, failure: undefined, obstacle: undefined });
  if (start !== 'session') Object.assign(agent, { session: null, prompted: start === 'choose' });
}

/** Starts another program in a pane whose own has ended, below that one's output. The pane keeps its identity. */
export function replaceProgram(step: Step, pane: Pane, spec: PaneSpec): void {
  const replacement = specOf(spec);
  for (const key of ['agent', 'script', 'next', 'startCwd', 'unconfirmedEndAt', 'lostWithKeeper'] as const)
    delete pane[key];
  Object.assign(pane, replacement, NOT_RUNNING, { status: 'starting', attention: null, changedAt: step.now });
  prepareAgent(pane, 'fresh');
  emit(step, { kind: 'startPane', pane: pane.id, how: 'fresh' });
  emit(step, { kind: 'clearAttention', pane: pane.id });
}

export function generateTabId(step: Step): TabId {
  checkLimit('tabs', Object.keys(step.state.tabs).length);
  return generateId(step, 't', step.state.tabs);
}

export function terminalTab(
  id: TabId,
  task: TaskId,
  title: string | null,
  splits: Tree<PaneId>,
): TerminalTab {
  return { kind: 'terminal', id, title, task, splits, activePane: leavesOf(splits)[0] ?? '', zoomed: false };
}

export function ordinaryWindow({ state }: Step, id: WindowId): Window {
  const window = windowOf(state, id);
  return window.overlay ? refuse('overlay', 'The quick launcher holds no tabs.') : window;
}

export function addTab(step: Step, tab: Tab, to: TabDestination): Opened {
  const { state } = step;
  state.tabs[tab.id] = tab;
  const focus = grantFocusOrFlag(step, to.focusRequest ?? null);
  const named = to.window === undefined ? undefined : ordinaryWindow(step, to.window);
  const existing = to.newWindow
    ? undefined
    : (named ?? recentWindows(state).find(({ id }) => id !== state.drag?.carrier));
  existing?.tabs.push(tab.id);
  if (existing && focus) bringToFront(step, tab.id);
  const window =
    existing ?? openWindow(step, tab.id, { bounds: to.bounds ?? boundsForNewWindow(state), focus });
  log(step, 'tab.opened', { tab: tab.id, window: window.id });
  return { tab: tab.id, window: window.id };
}

export function closeTab(step: Step, id: TabId): void {
  const { state } = step;
  const tab = tabOf(state, id);
  cancelDrag(step, id);
  const panes = panesOf(state, tab);
  if (tab.kind === 'terminal') {
    const splits = mapLeaves(tab.splits, (pane) => specOf(paneOf(state, pane)));
    state.closedTabs = [...state.closedTabs, { title: tab.title, task: tab.task, splits }].slice(
      -MAX_CLOSED_TABS,
    );
  }
  detachTab(step, id);
  for (const pane of panes) endPane(step, pane.id);
  delete state.tabs[id];
  log(step, 'tab.closed', { tab: id });
  if (tab.kind === 'terminal') removeIfUnused(step, tab.task);
}

/** Returns false for the tab's only pane, which cannot be removed. */
export function removeFromSplits(tab: TerminalTab, pane: PaneId): boolean {
  const index = leavesOf(tab.splits).indexOf(pane);
  const rest = withoutLeaf(tab.splits, pane);
  if (!rest) return false;
  tab.splits = rest;
  tab.zoomed = false;
  if (tab.activePane === pane) tab.activePane = leavesOf(rest)[Math.max(0, index - 1)] ?? '';
  return true;
}

export function closePane(step: Step, { id, tab }: Pane): void {
  if (removeFromSplits(terminalTabOf(step.state, tab), id)) endPane(step, id);
  else closeTab(step, tab);
}

function endPane(step: Step, pane: PaneId): void {
  delete step.state.panes[pane];
  emit(step, { kind: 'endPane', pane });
  log(step, 'pane.closed', { pane });
}

export interface OpenTab extends TabDestination {
  splits: Tree<PaneSpec>;
  title?: string;
  /** An id or a name; an unknown name becomes a new task. */
  task?: string;
  /** Only shells start; other commands wait for a key. */
  cautious?: boolean;
}

export function openTab(
  step: Step,
  { splits, title, task: idOrName, cautious, ...to }: OpenTab,
): Opened & { panes: PaneId[] } {
  const specs = leavesOf(splits);
  checkLimit('panes in a tab', specs.length - 1);
  const { project, cwd } = specs[0] as PaneSpec;
  const known = idOrName === undefined ? undefined : findTask(step.state, idOrName, project);
  const task = known ?? createTask(step, { name: idOrName, project, cwd });
  const id = generateTabId(step);
  const panes = mapLeaves(splits, (spec) => {
    const pane = addPane(step, id, spec);
    if (cautious && !isShell(pane)) pane.status = 'waiting';
    else {
      prepareAgent(pane, 'fresh');
      emit(step, { kind: 'startPane', pane: pane.id, how: 'fresh' });
    }
    return pane.id;
  });
  return { ...addTab(step, terminalTab(id, task.id, title ?? null, panes), to), panes: leavesOf(panes) };
}

/** Each view exists once, or once for each task: asking again finds the tab that shows it. */
export function openView(
  step: Step,
  { view, task, ...to }: { view: ViewName; task?: TaskId } & TabDestination,
): Opened {
  if (task !== undefined) taskOf(step.state, task);
  const open = Object.values(step.state.tabs).find(
    (tab) => tab.kind === 'view' && tab.view === view && tab.task === task,
  );
  if (!open)
    return addTab(
      step,
      { kind: 'view', id: generateTabId(step), title: null, view, ...(task && { task }) },
      to,
    );
  if (grantFocusOrFlag(step, to.focusRequest ?? null)) bringToFront(step, open.id);
  return { tab: open.id, window: windowOfTab(step.state, open.id).id };
}
