import { z } from 'zod';
import { contentOf, stripGeometryOf, tabRect } from '../../model/chrome';
import { translate, type Rect } from '../../model/geometry';
import { jobLine } from '../../model/job-line';
import { needOf } from '../../model/pane-state';
import {
  currentBoundsOf,
  find,
  frameOf,
  needsAttention,
  ownerOf,
  paneOf,
  sparesOf,
  tabOf,
  taskOf,
  titleOf,
} from '../../model/queries';
import { tile } from '../../model/splits';
import type { Monitor, Pane, State, Tab, ViewName, Window } from '../../model/state';
import { appCommand } from '../app-context';
import { foreignSeenBy, type ForeignSummary } from './foreign';

export interface PaneSummary extends Pick<
  Pane,
  'id' | 'pid' | 'name' | 'status' | 'exitCode' | 'command' | 'cwd' | 'project' | 'program' | 'title'
> {
  attention: boolean;
  /** The command that its shell was running when it was interrupted, which `pane rerun` runs. */
  rerun: string | null;
  /** Its place on screen when its tab is active and not zoomed. */
  rect: Rect;
}

export interface TabSummary {
  id: string;
  title: string;
  /** The task's name. Null for a view. */
  task: string | null;
  view: ViewName | null;
  attention: boolean;
  /** Its handle on screen. It has no width while it overflows the strip. */
  rect: Rect;
  activePane: string | null;
  zoomed: boolean;
  panes: PaneSummary[];
}

export interface WindowSummary extends Pick<Window, 'id' | 'bounds' | 'activeTab' | 'pinned' | 'maximised'> {
  nativeId: number | null;
  owner: { kind: 'task' | 'hub' | 'overlay'; task?: string };
  painted: boolean;
  minimised: boolean;
  attention: boolean;
  tabs: TabSummary[];
}

export interface StateSummary {
  v: 1;
  pids: { main: number; renderer: number | null; keeper: number | null };
  monitors: Monitor[];
  focus: { window: string | null };
  pool: { ready: number; size: number; nativeIds: number[] };
  windows: WindowSummary[];
  /** Other programs' windows. Empty for a pane without the `other-windows` grant. */
  foreign: ForeignSummary[];
  /** The tab being dragged, and where it would merge. */
  drag: { tab: string; target: { window: string; index: number } | null } | null;
  problems: string[];
}

function summarisePane(pane: Pane, rect: Rect): PaneSummary {
  const { id, pid, name, status, exitCode, command, cwd, project, program, title } = pane;
  const [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(Math.round) as [
    number,
    number,
    number,
    number,
  ];
  return {
    id,
    pid,
    name,
    status,
    exitCode,
    command,
    cwd,
    project,
    program,
    title,
    attention: needOf(pane) !== null,
    rerun: pane.lostJob ? jobLine(pane.lostJob, cwd) : null,
    rect: { x, y, width, height },
  };
}

function summariseTab(state: State, tab: Tab, rect: Rect, content: Rect): TabSummary {
  const common = { id: tab.id, title: titleOf(state, tab), attention: needsAttention(state, tab), rect };
  if (tab.kind === 'view')
    return {
      ...common,
      task: find(state.tasks, tab.task)?.name ?? null,
      view: tab.view,
      activePane: null,
      zoomed: false,
      panes: [],
    };
  return {
    ...common,
    task: taskOf(state, tab.task).name,
    view: null,
    activePane: tab.activePane,
    zoomed: tab.zoomed,
    panes: tile(tab.splits, content).leaves.map(({ leaf, rect: area }) =>
      summarisePane(paneOf(state, leaf), area),
    ),
  };
}

function summariseWindow(state: State, window: Window): WindowSummary {
  const { id, activeTab, pinned, maximised } = window;
  const { nativeId, established, lastObserved: seen } = frameOf(state, window);
  const bounds = currentBoundsOf(state, window);
  const strip = stripGeometryOf(window, bounds.width);
  const owner = ownerOf(state, window);
  const tabs = window.tabs.map((tab, index) =>
    summariseTab(
      state,
      tabOf(state, tab),
      translate(tabRect(strip, index), bounds),
      contentOf(bounds, window),
    ),
  );
  return {
    id,
    nativeId,
    owner: owner.kind === 'task' ? { kind: 'task', task: taskOf(state, owner.task).name } : owner,
    bounds,
    activeTab,
    painted: established,
    pinned,
    maximised,
    minimised: seen?.minimised ?? false,
    attention: tabs.some((tab) => tab.attention),
    tabs,
  };
}

function outline({ windows, focus, problems }: StateSummary): string {
  const lines = windows.flatMap(({ id, bounds: { x, y, width, height }, activeTab, tabs }) => [
    `${id}  ${width}x${height} at ${x},${y}${id === focus.window ? '  focused' : ''}`,
    ...tabs.flatMap((tab) => [
      `${tab.id === activeTab ? '*' : ' '} ${tab.id}  ${tab.title}${tab.attention ? '  needs you' : ''}`,
      ...tab.panes.map(
        (pane) => `    ${pane.id}  ${pane.name}  ${pane.pid ? `pid ${pane.pid}` : pane.status}  ${pane.cwd}`,
      ),
    ]),
  ]);
  return [...lines, ...problems.map((problem) => `Problem: ${problem}`)].join('\n');
}

export const stateCommand = appCommand({
  name: 'state',
  summary: 'Show the monitors, windows, tabs and panes.',
  grant: 'read',
  input: z.strictObject({}),
  run(_, context): StateSummary {
    const { state } = context.store;
    const ready = sparesOf(state).filter((spare) => spare.ready);
    return {
      v: 1,
      pids: { ...context.electron.pids(), keeper: context.keeper()?.pid ?? null },
      monitors: state.monitors,
      focus: { window: state.focus.window },
      pool: {
        ready: ready.length,
        size: state.pool.size,
        nativeIds: ready.flatMap((spare) => spare.nativeId ?? []),
      },
      windows: Object.values(state.windows).map((window) => summariseWindow(state, window)),
      foreign: foreignSeenBy(context),
      drag: state.drag && { tab: state.drag.tab, target: state.drag.target },
      problems: Object.values(state.problems),
    };
  },
  print: outline,
});
