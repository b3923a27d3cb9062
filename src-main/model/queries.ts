import { isRemote } from '../shared/is-remote';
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

export const windowOf = (state: SharedState, id: string): Window => required(state.windows, 'window', id);
export const tabOf = (state: SharedState, id: string): Tab => required(state.tabs, 'tab', id);
export const paneOf = (state: SharedState, id: string): Pane => required(state.panes, 'pane', id);
export const taskOf = (state: SharedState, id: string): Task => required(state.tasks, 'task', id);
export const frameOf = (state: SharedState, window: Window): Frame =>
  required(state.frames, 'frame', window.frame);

export function terminalTabOf(state: SharedState, id: TabId): TerminalTab {
  const tab = tabOf(state, id);
  return tab.kind === 'terminal' ? tab : refuse('not-a-terminal', `Tab "${id}" is a view, and has no panes.`);
}

export function windowOfTab(state: SharedState, tab: TabId): Window {
  const window = Object.values(state.windows).find(({ tabs }) => tabs.includes(tab));
  return window ?? refuse('unknown-tab', `There is no tab "${tab}".`);
}

export function windowInFrame(state: SharedState, frame: FrameId | null): Window | undefined {
  return find(state.windows, find(state.frames, frame)?.window);
}

/** Every window but the overlay, the most recently focused first. */
export function recentWindows(state: SharedState): Window[] {
  return state.focus.recent.map((id) => windowOf(state, id)).filter((window) => !window.overlay);
}

export function panesOf(state: SharedState, tab: Tab): Pane[] {
  return tab.kind === 'terminal' ? leavesOf(tab.splits).map((id) => paneOf(state, id)) : [];
}

export function tabsOfTask(state: SharedState, task: TaskId): TerminalTab[] {
  return Object.values(state.tabs).filter(
    (tab): tab is TerminalTab => tab.kind === 'terminal' && tab.task === task,
  );
}

export function activePaneIn(state: SharedState, window: Window): Pane | undefined {
  const tab = tabOf(state, window.activeTab);
  return tab.kind === 'terminal' ? paneOf(state, tab.activePane) : undefined;
}

export function focusedPane(state: SharedState): Pane | undefined {
  const window = find(state.windows, state.focus.window);
  return window && activePaneIn(state, window);
}

export function sparesOf(state: SharedState, overlay = false): Frame[] {
  return Object.values(state.frames).filter((frame) => frame.window === null && frame.overlay === overlay);
}

/** How it fills its monitor, if it does. */
export function modeOf({ fullscreen, maximised }: Window): Window['suspendedMode'] {
  return fullscreen ? 'fullscreen' : maximised ? 'maximised' : undefined;
}

/** The rectangle it covers now, which for a maximised window is not its `bounds`. */
export function currentBoundsOf(state: SharedState, window: Window): Rect {
  const { lastObserved: observed } = frameOf(state, window);
  return observed && ((window.maximised && observed.maximised) || observed.fullscreen)
    ? observed.bounds
    : window.bounds;
}

/** Minimised, or on another virtual desktop. */
export function isOutOfView({ lastObserved: observed }: Frame): boolean {
  return observed !== null && (observed.minimised || !observed.onCurrentDesktop);
}

/** Out of view, or on screen with no move pending. */
export function isSettled(state: SharedState, window: Window): boolean {
  const frame = frameOf(state, window);
  return isOutOfView(frame) || (frame.established && frame.request === null);
}

export type Owner = { kind: 'task'; task: TaskId } | { kind: 'hub' | 'overlay' };

export function ownerOf(state: SharedState, window: Window): Owner {
  if (window.overlay) return { kind: 'overlay' };
  const tab = tabOf(state, window.activeTab);
  return tab.kind === 'terminal' ? { kind: 'task', task: tab.task } : { kind: 'hub' };
}

/** True only when the one globally focused window exists and that task owns it. */
export function focusedWindowBelongsToTask(state: SharedState, task: TaskId): boolean {
  const window = find(state.windows, state.focus.window);
  const owner = window && ownerOf(state, window);
  return owner?.kind === 'task' && owner.task === task;
}

/** The panes that need the operator, the longest-waiting first. */
export function waitingPanes(state: SharedState): Pane[] {
  return Object.values(state.panes).filter(needOf).sort(byLongestWait);
}

/** Only marks that version 0.1.0 saved have no place. */
export function byLongestWait(a: Pane, b: Pane): number {
  return (a.queued?.place ?? 0) - (b.queued?.place ?? 0) || (needOf(a)?.since ?? 0) - (needOf(b)?.since ?? 0);
}

/** Where a pane starts again: a shell in its last folder, and any other command where it first started. */
export function startFolderOf({ startCwd, cwd }: Pick<Pane, 'startCwd' | 'cwd'>): string {
  return startCwd ?? cwd;
}

export function needsAttention(state: SharedState, tab: Tab): boolean {
  return panesOf(state, tab).some(needOf);
}

export const VIEW_TITLES: Record<ViewName, string> = {
  launcher: 'Launcher',
  windows: 'Windows',
  drift: 'Drift',
  reservations: 'Reservations',
  settings: 'Settings',
  review: 'Review',
  'quick-launcher': 'Quick launcher',
};

export function titleOf(state: SharedState, tab: Tab): string {
  if (tab.title) return tab.title;
  if (tab.kind === 'view') {
    const task = find(state.tasks, tab.task);
    const subject = task && (task.implicit ? lastSegment(task.cwd) : task.name);
    // A narrow tab shows only the start.
    return (subject ? `${subject} – ` : '') + VIEW_TITLES[tab.view];
  }
  const pane = paneOf(state, tab.activePane);
  return pane.title || pane.program || lastSegment(pane.command?.[0] ?? 'shell');
}

/** `user@host: folder`, which most shells set. */
const PROMPT_TITLE = /^[^\s@]+@([^\s:]+): ?(.+)$/;

/** The part of a tab's title that differs from other shells'. */
export function shortTitleOf(state: SharedState, tab: Tab): string {
  const title = titleOf(state, tab);
  const [, host, folder] = PROMPT_TITLE.exec(title) ?? [];
  if (tab.kind !== 'terminal' || tab.title || !folder) return title;
  // A busy shell's title may come from another machine, through ssh, or from another user, through su.
  const { cwd, busy } = paneOf(state, tab.activePane);
  return isRemote(cwd) || busy ? `${lastSegment(folder)} on ${host}` : lastSegment(folder);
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
