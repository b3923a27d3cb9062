// A named layout: windows, tabs and panes that can be rebuilt, on the same monitors or on others.
import { cellsOf, inReadingOrder, monitorShowing, rescaled, slices, usableIn } from './arrange';
import { shownAttached } from './foreign/queries';
import { translate, type Rect, type Size } from './geometry';
import { monitorOf, primaryMonitor, withinReach } from './monitors';
import { paneOf, startFolderOf, tabOf, taskOf, type SharedState } from './queries';
import { leavesOf, mapLeaves, withoutLeaf, type Tree } from './splits';
import type { Monitor, PaneId, PaneSpec, Tab, ViewName } from './state';

export interface NamedLayout<Leaf = Slot> {
  /** The sizes of their work areas, from the left. Empty when the bounds are to be taken as they are. */
  monitors: (Size & { label: string })[];
  windows: PlannedWindow<Leaf>[];
  attached?: PlannedAttached[];
}

type PlannedPlace = Pick<PlannedWindow, 'monitor' | 'bounds' | 'maximised'>;
type PlannedPlaces = Pick<NamedLayout, 'monitors'> & { windows: PlannedPlace[] };

/** The place of a window of this application that is attached to the task of this name. */
export type PlannedAttached = PlannedPlace & { task: string; app: string };

export interface PlannedWindow<Leaf = Slot> {
  /** An index into the monitors. */
  monitor: number;
  /** Relative to that monitor's work area. Windows without bounds share it as a grid. */
  bounds: Rect | null;
  maximised: boolean;
  pinned: boolean;
  tabs: PlannedTab<Leaf>[];
  active: number;
}

export type PlannedTab<Leaf = Slot> = { title: string | null } & ({ view: ViewName } | PlannedTerminal<Leaf>);

export interface PlannedTerminal<Leaf = Slot> {
  task: PlannedTask | null;
  splits: Tree<Leaf>;
}

export interface PlannedTask {
  name: string;
  /** Null when it is the project of the tab's first pane. */
  project: string | null;
}

/** The place of one pane. */
export type Slot = Omit<PaneSpec, 'project'>;

/** A slot with the pane that fills it, or with all that is needed to start one. */
export type FilledSlot = { pane: PaneId } | PaneSpec;

/** A pane of a layout that could not be started, with the error's code and message. */
export interface MissingPane extends Pick<Slot, 'command' | 'cwd'> {
  task: string | null;
  code: string;
  message: string;
}

/** One line for each task and cause, however many panes share them. */
export function describeMissing(missing: MissingPane[]): string[] {
  const lines = missing.map(
    ({ task, message }) => `Missing${task === null ? '' : ` from "${task}"`}: ${message}`,
  );
  return [...new Set(lines)];
}

export function slotsOf<Leaf>({ windows }: NamedLayout<Leaf>): { slot: Leaf; task: PlannedTask | null }[] {
  return windows
    .flatMap(({ tabs }) => tabs)
    .flatMap((tab) => ('view' in tab ? [] : leavesOf(tab.splits).map((slot) => ({ slot, task: tab.task }))));
}

function mapTerminals<From, To>(
  namedLayout: NamedLayout<From>,
  change: (tab: PlannedTerminal<From>) => PlannedTerminal<To>,
): NamedLayout<To> {
  const windows = namedLayout.windows.map((window) => ({
    ...window,
    tabs: window.tabs.map((tab) => ('view' in tab ? tab : { title: tab.title, ...change(tab) })),
  }));
  return { ...namedLayout, windows };
}

export function mapSlots<From, To>(
  namedLayout: NamedLayout<From>,
  change: (slot: From) => To,
): NamedLayout<To> {
  return mapTerminals(namedLayout, ({ task, splits }) => ({ task, splits: mapLeaves(splits, change) }));
}

/** The layout without these slots, and without the tabs and windows that this empties. */
export function withoutSlots<Leaf>(namedLayout: NamedLayout<Leaf>, slots: Leaf[]): NamedLayout<Leaf> {
  const windows = namedLayout.windows.flatMap((window) => {
    const kept = window.tabs.map((tab): PlannedTab<Leaf> | null => {
      if ('view' in tab) return tab;
      const splits = slots.reduce<Tree<Leaf> | null>(
        (rest, slot) => rest && withoutLeaf(rest, slot),
        tab.splits,
      );
      return splits && { ...tab, splits };
    });
    const tabs = kept.filter((tab) => tab !== null);
    const active = Math.max(
      0,
      tabs.findIndex((tab) => tab === kept[window.active]),
    );
    return tabs.length > 0 ? [{ ...window, tabs, active }] : [];
  });
  return { ...namedLayout, windows };
}

function planTab(state: SharedState, tab: Tab): PlannedTab<Slot & { pane: PaneId }> {
  if (tab.kind === 'view') return { title: tab.title, view: tab.view };
  const { name, project, implicit } = taskOf(state, tab.task);
  const splits = mapLeaves(tab.splits, (pane) => {
    // A set-up runs once, so a layout holds what follows it.
    const { command, resume } = paneOf(state, pane).next ?? paneOf(state, pane);
    return { command, resume, cwd: startFolderOf(paneOf(state, pane)), pane };
  });
  return { title: tab.title, task: implicit ? null : { name, project }, splits };
}

function planAttached(state: SharedState, monitors: Monitor[]): PlannedAttached[] {
  return shownAttached(state).flatMap(({ nativeId, task, bounds, maximised }) => {
    const { name, implicit } = taskOf(state, task);
    const monitor = monitorOf(monitors, bounds);
    const place = {
      monitor: Math.max(0, monitors.indexOf(monitor)),
      bounds: translate(bounds, { x: -monitor.workArea.x, y: -monitor.workArea.y }),
    };
    return implicit
      ? []
      : { task: name, app: state.foreign.windows[nativeId]?.app ?? '', ...place, maximised };
  });
}

/** The current session. Windows are in reading order, so that the same session always gives the same file. */
export function namedLayoutOf(state: SharedState): NamedLayout<Slot & { pane: PaneId }> {
  const monitors = inReadingOrder(state.monitors);
  const windows = Object.values(state.windows)
    .filter((window) => !window.overlay)
    .flatMap((window) => {
      // A Review tab is of use only while its task lasts.
      const tabs = window.tabs
        .map((tab) => tabOf(state, tab))
        .filter((tab) => tab.kind !== 'view' || tab.view !== 'review');
      if (tabs.length === 0) return [];
      const { id, workArea } = monitorShowing(state, window);
      return {
        monitor: Math.max(
          0,
          monitors.findIndex((monitor) => monitor.id === id),
        ),
        bounds: translate(window.bounds, { x: -workArea.x, y: -workArea.y }),
        maximised: window.maximised,
        pinned: window.pinned,
        tabs: tabs.map((tab) => planTab(state, tab)),
        active: Math.max(
          0,
          tabs.findIndex((tab) => tab.id === window.activeTab),
        ),
      };
    });
  return {
    monitors: monitors.map(({ label, workArea: { width, height } }) => ({ label, width, height })),
    attached: planAttached(state, monitors),
    windows: windows.sort(
      (a, b) => a.monitor - b.monitor || a.bounds.y - b.bounds.y || a.bounds.x - b.bounds.x,
    ),
  };
}

/** The real monitor for each planned one: the same one, one of its size, a free one, or else a shared one. */
function matchMonitors(
  { monitors: planned, windows }: PlannedPlaces,
  present: Monitor[],
): Map<number, Monitor> {
  const used = [...new Set(windows.map((window) => window.monitor))].sort((a, b) => a - b);
  const sameSize = (index: number, { workArea }: Monitor): boolean =>
    planned[index]?.width === workArea.width && planned[index].height === workArea.height;
  const sameLabel = (index: number, { label }: Monitor): boolean =>
    label !== '' && planned[index]?.label === label;
  const samePlace = (index: number, monitor: Monitor): boolean => present[index] === monitor;
  const criteria = [
    [sameLabel, sameSize, samePlace],
    [sameLabel, sameSize],
    [sameSize, samePlace],
    [sameSize],
    [samePlace],
    [],
  ];

  const chosen = new Map<number, Monitor>();
  const free = new Set(present);
  for (const tests of criteria) {
    for (const index of used.filter((each) => !chosen.has(each))) {
      const match = [...free].find((monitor) => tests.every((test) => test(index, monitor)));
      if (match && free.delete(match)) chosen.set(index, match);
    }
  }
  const toShare = (index: number): Monitor =>
    present[Math.min(index, present.length - 1)] ?? primaryMonitor(present);
  return new Map(used.map((index) => [index, chosen.get(index) ?? toShare(index)]));
}

/** Where each window goes on these monitors. Planned monitors that share a real one go side by side on it. */
export function fitToMonitors(
  namedLayout: PlannedPlaces,
  monitors: Monitor[],
): { bounds: Rect; maximised: boolean }[] {
  const chosen = matchMonitors(namedLayout, inReadingOrder(monitors));
  return namedLayout.windows.map((window) => {
    const monitor = chosen.get(window.monitor) as Monitor;
    const { workArea } = monitor;
    const sharers = [...chosen.keys()].filter((index) => chosen.get(index) === monitor);
    const parts = slices(workArea, sharers.length, workArea.height > workArea.width ? 'y' : 'x');
    const area = parts[sharers.indexOf(window.monitor)] as Rect;
    const { maximised } = window;
    if (maximised && sharers.length > 1) return { bounds: usableIn(area, workArea), maximised: false };
    if (!window.bounds) {
      const unplaced = namedLayout.windows.filter(
        (other) => other.monitor === window.monitor && !other.bounds,
      );
      const cell = cellsOf('grid', unplaced.length, area)[unplaced.indexOf(window)] as Rect;
      return { bounds: usableIn(cell, workArea), maximised };
    }
    const { width, height } = namedLayout.monitors[window.monitor] ?? workArea;
    const scaled = rescaled(window.bounds, { x: 0, y: 0, width, height }, area);
    const usable = usableIn(scaled, workArea);
    // On its own monitor a window goes exactly where it was, even if that is partly over the edge.
    const isExact =
      width === area.width &&
      height === area.height &&
      usable.width === scaled.width &&
      usable.height === scaled.height;
    return { bounds: isExact ? withinReach(monitors, scaled) : usable, maximised };
  });
}
