import type { Environment } from '../shared/environment';
import type { Job, Progress } from '../shared/pane-status';
import type { ProgramStatus } from '../shared/program-status';
import type { Incident } from './drift';
import { initialForeignState, type ForeignObservation, type ForeignState } from './foreign/state';
import type { Direction, Point, Rect } from './geometry';
import type { Tree } from './splits';

export type WindowId = string;
export type FrameId = string;
export type TabId = string;
export type PaneId = string;
export type TaskId = string;

export interface State {
  /** Ids and names are generated from this, so the same actions always give the same state. */
  seed: number;
  phase: 'starting' | 'running' | 'quitting';
  /** False where the platform will not say or set where a window is (native Wayland). */
  knowsPositions: boolean;
  monitors: Monitor[];
  windows: Record<WindowId, Window>;
  frames: Record<FrameId, Frame>;
  tabs: Record<TabId, Tab>;
  panes: Record<PaneId, Pane>;
  tasks: Record<TaskId, Task>;
  /** Newest last. */
  closedTabs: TabSpec[];
  /** For each arrangement that can be undone, the windows that it affected. Newest last. */
  arrangements: FormerWindow[][];
  /** Absent unless windows are being kept tiled. */
  tilings?: KeptTiling[];
  pool: Pool;
  drag: Drag | null;
  /** `window` is null while another program has focus. `recent` lists every window, latest first. */
  focus: { window: WindowId | null; recent: WindowId[] };
  /** What the operator should know is wrong, by subject. */
  problems: Record<string, string>;
  /** Other programs' windows. */
  foreign: ForeignState;
  reconciler: ReconcilerState;
}

export interface Monitor {
  id: string;
  label: string;
  internal: boolean;
  primary: boolean;
  scale: number;
  bounds: Rect;
  workArea: Rect;
}

/** Where the operator wants a window: `rect` is relative to the monitor with this key. */
export interface Placement {
  monitor: string;
  rect: Rect;
}

export interface Window {
  id: WindowId;
  frame: FrameId;
  overlay: boolean;
  /** Never empty. */
  tabs: TabId[];
  activeTab: TabId;
  /** How far an overflowing strip is scrolled. */
  firstShown: number;
  /** Where it is, or has been asked to go, when it is not maximised. */
  bounds: Rect;
  maximised: boolean;
  fullscreen?: boolean;
  /** What it gave up when its monitor was unplugged, so as not to hide another window. It gets it back when it can. */
  suspendedMode?: 'maximised' | 'fullscreen';
  /** Its virtual desktop, from 0, where the system says. */
  desktop?: number;
  pinned: boolean;
  /** It was moved out of a tiling that is kept. */
  floating?: boolean;
  /** It shows the list of tasks beside its content. */
  sidebar?: boolean;
  /** It shows the log or the problems below its content. */
  dock?: boolean;
  /** One for each set of monitors it was placed on, oldest first. */
  placements: (Placement & { monitors: string })[];
}

/** A window as it was before an arrangement. `tabs` are those that left it. */
export interface FormerWindow extends Pick<Window, 'id' | 'bounds' | 'maximised' | 'pinned' | 'activeTab'> {
  tabs: { tab: TabId; index: number }[];
  /** Its tabs whose panes were moved. */
  splits?: FormerSplits[];
  /** Tiling was being kept, and it did not float. */
  tiled?: boolean;
}

/** A tab's panes as they were. An implicit task is removed with its last tab, so the task is recorded too. */
export interface FormerSplits {
  tab: TerminalTab;
  owner: Task;
  window: WindowId;
}

/** A shape that is kept on the monitor with this key, or with null on every monitor that has none of its own. */
export interface KeptTiling {
  monitor: string | null;
  shape: 'grid' | 'columns' | 'main-stack';
}

/** A native window. A window keeps its id when its frame is replaced, so late reports miss the new frame. */
export interface Frame {
  id: FrameId;
  /** Null for a spare, which waits hidden in the pool. */
  window: WindowId | null;
  overlay: boolean;
  nativeId: number | null;
  /** The renderer fills frames one by one, so a frame's wait starts over whenever another becomes ready. */
  waitingSince: number;
  /** Its content is attached. */
  ready: boolean;
  /** When we asked for it to be shown. */
  shownAt: number | null;
  opened: boolean;
  painted: boolean;
  /** It has been observed painted and on screen. */
  established: boolean;
  takesFocus: boolean;
  promotion: Promotion | null;
  /** A move that we asked for and have not observed yet. */
  request: { at: number; intended: boolean; repeated: boolean } | null;
  /** Its window's virtual desktop and full screen are yet to be restored. `count` requests were made, the last `at`. */
  modeRequest?: { at: number; count: number; thenFocus: boolean };
  lastObserved: ObservedWindow | null;
}

export type PromotionStep = 'removed' | 'promoted' | 'opened' | 'painted';

export interface Promotion {
  startedAt: number;
  /** Milliseconds from the start to each step that has been reported. */
  steps: Partial<Record<PromotionStep, number>>;
}

export interface Pool {
  size: number;
  /** Frames that have left the pool and are not yet reported open. */
  justPromoted: FrameId[];
  refillDue: boolean;
}

/** What the operating system says about one frame. */
export interface ObservedWindow {
  nativeId: number;
  exists: boolean;
  hasContent: boolean;
  mapped: boolean;
  /** The compositor takes no new pixels from it. */
  frozen?: true;
  minimised: boolean;
  maximised: boolean;
  fullscreen: boolean;
  desktop?: number;
  onCurrentDesktop: boolean;
  bounds: Rect;
}

export interface Observation {
  takenAt: number;
  monitors: Monitor[];
  /** Counts the system's reports that monitors changed, which reveals a change that has been undone since. */
  monitorEvents?: number;
  /** Every native window of ours, also those that the model does not know. */
  frames: Record<FrameId, ObservedWindow>;
  foreground: FrameId | null;
  /** Front first; empty where it is unknown. */
  stacking: FrameId[];
  /** Absent without the native probe. */
  foreign?: ForeignObservation;
  /** The CPU load is very high, or main was blocked, so the window manager's response may be late. */
  overloaded?: boolean;
}

/** Private to the reconciler, and not mirrored to the renderer. */
export interface ReconcilerState {
  observedAt: number;
  stacking: FrameId[];
  overloaded?: boolean;
  monitorEvents?: number;
  /** `before` holds the old monitors until windows have been placed on the new ones. `asleep`: there are none. */
  monitorChange: { at: number; before: Monitor[] | null; asleep: boolean } | null;
  unconfirmed: Record<string, { since: number; evidence: string }>;
  incidents: Record<string, Incident>;
}

export const VIEWS = ['launcher', 'windows', 'drift', 'reservations', 'settings'] as const;
export type ViewName = (typeof VIEWS)[number] | 'review' | 'quick-launcher';

export type Tab = TerminalTab | ViewTab;

export interface TerminalTab {
  kind: 'terminal';
  id: TabId;
  /** Set by the operator; otherwise the active pane names the tab. */
  title: string | null;
  task: TaskId;
  splits: Tree<PaneId>;
  activePane: PaneId;
  zoomed: boolean;
  /** Higher for a tab that had focus more recently. */
  lastUse?: number;
}

export interface ViewTab {
  kind: 'view';
  id: TabId;
  title: string | null;
  view: ViewName;
  /** The task that a Review tab shows. */
  task?: TaskId;
  lastUse?: number;
}

/** Enough to start a pane, or to start it again. */
export interface PaneSpec {
  /** Null runs the operator's shell. */
  command: string[] | null;
  /** Runs in place of `command` when the pane was interrupted, as by a reboot. */
  resume: string[] | null;
  /** For a preset that runs an agent which Mullion can wire. */
  agent?: AgentState;
  /** A folder, or `ssh://host/folder`. */
  cwd: string;
  /** The root of the project that the pane started in. */
  project: string;
  /** For one of the project's scripts; `preset` is a package script or a make target. `variables` are added to its environment. */
  script?: { name: 'setup' | 'run' | 'preset'; variables: Environment };
  /** For a set-up: what takes its place in the pane once it has succeeded. */
  next?: PaneSpec;
}

/**
 * - `fresh`: the pane's command, first prompt included.
 * - `session`: its own conversation, by id.
 * - `empty`: a new conversation, with no prompt.
 * - `choose`: the operator picks a conversation in the agent.
 */
export type AgentStart = 'fresh' | 'session' | 'empty' | 'choose';

export interface AgentState {
  id: string;
  name: string;
  /** It is started with Mullion's hooks and tools. */
  wired: boolean;
  hasFirstPrompt: boolean;
  /** How it was last started. */
  start: AgentStart;
  session: string | null;
  /** It has had a prompt, or may have. */
  prompted: boolean;
  /** What went wrong, if it ended as it started. */
  failure?: 'wiring' | 'resume';
  /** Why this start could not be wired. */
  obstacle?: string;
  /** What to type to choose a conversation, if the agent does not open with a list of them. */
  chooseCommand?: string;
}

export interface Pane extends PaneSpec {
  id: PaneId;
  tab: TabId;
  /** The name that other agents address it by. */
  name: string;
  /** A `waiting` pane was interrupted, and runs again only when asked. */
  status: 'starting' | 'running' | 'exited' | 'waiting';
  pid: number | null;
  exitCode: number | null;
  /** Why it could not start. */
  error: string | null;
  title: string;
  program: string;
  busy: boolean;
  active: boolean;
  /** When it last started, ended, or its output began or stopped. */
  changedAt: number;
  programStatus: ProgramStatus | null;
  /** What its program reports with OSC 9;4. */
  progress?: Progress;
  /** Its program may still be starting. Always false under a keeper of protocol 1. */
  awaitsReport: boolean;
  /** How many turns its program has reported. */
  turns: number;
  reservationWait: { since: number; message: string } | null;
  attention: Attention | null;
  /** Names the last bell or notification that was handled. The clock may be set back, so it gives no order. */
  lastAttentionAt: number;
  /** Its place among the panes that need the operator, and the `since` of the need that took it. */
  queued?: { place: number; since: number };
  /** Where its command started, once `cwd` has followed it elsewhere. A shell has none. */
  startCwd?: string;
  /** When its program ended, for as long as that may turn out to be part of a logout. */
  unconfirmedEndAt?: number;
  /** Its program ended when the keeper died, and the operator has not dealt with that. */
  lostWithKeeper?: boolean;
  /** What its shell was running when it was interrupted. */
  lostJob?: Job;
}

export interface Attention {
  at: number;
  message: string;
}

export interface TabSpec {
  title: string | null;
  task: TaskId | null;
  splits: Tree<PaneSpec>;
}

export interface Task {
  id: TaskId;
  name: string;
  /** It was created for a tab that was opened without a task, and is removed with its last tab. */
  implicit: boolean;
  /** An index into the task palette. */
  colour: number;
  project: string;
  cwd: string;
  worktree: { path: string; branch: string } | null;
  /** The first of its ten ports. Only a task with a worktree has any. */
  port?: number;
}

/** Where in another pane a drag would end. */
export interface Landing {
  pane: PaneId;
  /** In the middle, the two panes swap. */
  side: Direction | 'middle';
}

export interface Drag {
  tab: TabId;
  /** Set when a pane is dragged. Once it has left its window, `tab` is its new tab and `from` its old one. */
  pane?: { id: PaneId; from?: FormerSplits };
  landing?: Landing;
  /** Where the tab and its window were, for Escape. The source's frame holds the pointer capture. */
  origin: { window: WindowId; frame: FrameId; index: number; bounds: Rect; maximised: boolean };
  /** From the tab's corner to the pointer. */
  grab: Point;
  pointer: Point;
  /** The window that follows the pointer, once the tab has left its strip. */
  carrier: WindowId | null;
  target: { window: WindowId; index: number } | null;
}

export function initialState(seed: number): State {
  return {
    seed,
    phase: 'starting',
    knowsPositions: true,
    monitors: [],
    windows: {},
    frames: {},
    tabs: {},
    panes: {},
    tasks: {},
    closedTabs: [],
    arrangements: [],
    pool: { size: 0, justPromoted: [], refillDue: false },
    drag: null,
    focus: { window: null, recent: [] },
    problems: {},
    foreign: initialForeignState(),
    reconciler: { observedAt: 0, stacking: [], monitorChange: null, unconfirmed: {}, incidents: {} },
  };
}
