import type { Rect } from './geometry';
import { needOf } from './pane-state';
import { leavesOf } from './splits';
import type {
  Frame,
  FrameId,
  Pane,
  State,
  Tab,
  TabId,
  Task,
  TaskId,
  TerminalTab,
  ViewName,
  Window,
} from './state';
import { refuse } from './step';

/** What can be read from the renderer's mirror as well as from main's state. */
export type SharedState = Omit<State, 'reconciler'>;

/** Ids come from users, so `constructor` must not find anything. */
export function find<T>(table: Record<string, T>, id: string | null | undefined): T | undefined {
  return typeof id === 'string' && Object.hasOwn(table, id) ? table[id] : undefined;
}

function required<T>(table: Record<string, T>, noun: string, id: string): T {
  return find(table, id) ?? refuse(`unknown-${noun}`, `There is no ${noun} "${id}".`);
}

export const windowOf = (desk: SharedState, id: string): Window => required(desk.windows, 'window', id);
export const tabOf = (desk: SharedState, id: string): Tab => required(desk.tabs, 'tab', id);
export const paneOf = (desk: SharedState, id: string): Pane => required(desk.panes, 'pane', id);
export const taskOf = (desk: SharedState, id: string): Task => required(desk.tasks, 'task', id);
export const frameOf = (desk: SharedState, window: Window): Frame =>
  required(desk.frames, 'frame', window.frame);

export function terminalTabOf(desk: SharedState, id: TabId): TerminalTab {
  const tab = tabOf(desk, id);
  return tab.kind === 'terminal' ? tab : refuse('not-a-terminal', `Tab "${id}" is a view, and has no panes.`);
}

export function windowHolding(desk: SharedState, tab: TabId): Window {
  const window = Object.values(desk.windows).find(({ tabs }) => tabs.includes(tab));
  return window ?? refuse('unknown-tab', `There is no tab "${tab}".`);
}

export function windowInFrame(desk: SharedState, frame: FrameId | null): Window | undefined {
  return find(desk.windows, find(desk.frames, frame)?.window);
}

/** Every window but the overlay, the most recently focused first. */
export function recentWindows(desk: SharedState): Window[] {
  return desk.focus.recent.map((id) => windowOf(desk, id)).filter((window) => !window.overlay);
}

export function panesOf(desk: SharedState, tab: Tab): Pane[] {
  return tab.kind === 'terminal' ? leavesOf(tab.splits).map((id) => paneOf(desk, id)) : [];
}

export function tabsOfTask(desk: SharedState, task: TaskId): TerminalTab[] {
  return Object.values(desk.tabs).filter(
    (tab): tab is TerminalTab => tab.kind === 'terminal' && tab.task === task,
  );
}

export function activePaneIn(desk: SharedState, window: Window): Pane | undefined {
  const tab = tabOf(desk, window.activeTab);
  return tab.kind === 'terminal' ? paneOf(desk, tab.activePane) : undefined;
}

export function focusedPane(desk: SharedState): Pane | undefined {
  const window = find(desk.windows, desk.focus.window);
  return window && activePaneIn(desk, window);
}

export function sparesOf(desk: SharedState, overlay = false): Frame[] {
  return Object.values(desk.frames).filter((frame) => frame.window === null && frame.overlay === overlay);
}

/** The rectangle it covers now, which for a maximised window is not its `bounds`. */
export function coveredBy(desk: SharedState, window: Window): Rect {
  const { lastObserved: seen } = frameOf(desk, window);
  return seen && ((window.maximised && seen.maximised) || seen.fullscreen) ? seen.bounds : window.bounds;
}

/** Minimised, or on another virtual desktop. */
export function isAway({ lastObserved: seen }: Frame): boolean {
  return seen !== null && (seen.minimised || !seen.onCurrentDesktop);
}

/** On screen, and where we last asked it to be. */
export function isSettled(desk: SharedState, window: Window): boolean {
  const frame = frameOf(desk, window);
  return isAway(frame) || (frame.established && frame.request === null);
}

export type Owner = { kind: 'task'; task: TaskId } | { kind: 'hub' | 'overlay' };

export function ownerOf(desk: SharedState, window: Window): Owner {
  if (window.overlay) return { kind: 'overlay' };
  const tab = tabOf(desk, window.activeTab);
  return tab.kind === 'terminal' ? { kind: 'task', task: tab.task } : { kind: 'hub' };
}

/** True only when the one globally focused window exists and that task owns it. */
export function focusedWindowBelongsToTask(desk: SharedState, task: TaskId): boolean {
  const window = find(desk.windows, desk.focus.window);
  const owner = window && ownerOf(desk, window);
  return owner?.kind === 'task' && owner.task === task;
}

/** The panes that want the operator, the longest-waiting first. */
export function waitingPanes(desk: SharedState): Pane[] {
  return Object.values(desk.panes)
    .filter(needOf)
    .sort((a, b) => (needOf(a)?.since ?? 0) - (needOf(b)?.since ?? 0));
}

export function needsAttention(desk: SharedState, tab: Tab): boolean {
  return panesOf(desk, tab).some(needOf);
}

export const VIEW_TITLES: Record<ViewName, string> = {
  launcher: 'Launcher',
  windows: 'Windows',
  drift: 'Drift',
  reservations: 'Reservations',
  settings: 'Settings',
  'quick-launcher': 'Quick launcher',
};

export function titleOf(desk: SharedState, tab: Tab): string {
  if (tab.title) return tab.title;
  if (tab.kind === 'view') return VIEW_TITLES[tab.view];
  const pane = paneOf(desk, tab.activePane);
  return pane.title || pane.program || lastSegment(pane.command?.[0] ?? 'shell');
}

export function lastSegment(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

const SHELL = /^(sh|bash|dash|zsh|fish|ksh|t?csh|nu|elvish|xonsh|pwsh|powershell|cmd|wsl)(\.exe)?$/i;
const INTERACTIVE_FLAG = /^(-[il]+|--(login|interactive|norc|noprofile)|-NoLogo|-NoProfile)$/i;

/** An interactive shell does nothing by itself, so it may be started again, or closed, without asking. */
export function isShell({ command }: Pick<Pane, 'command'>): boolean {
  if (!command) return true;
  const [program = '', ...flags] = command;
  return SHELL.test(lastSegment(program)) && flags.every((flag) => INTERACTIVE_FLAG.test(flag));
}
