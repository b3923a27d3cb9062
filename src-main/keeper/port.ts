import type { PaneStatus } from '../shared/pane-status';
import type { ReadySignal } from '../shared/program-status';
import type { LineMatch, TextQuery } from '../shared/text-search';

/** What the app needs from the process that owns the ptys. Pane ids are chosen by the app. */
export interface Keeper {
  readonly pid: number;
  /** Of its protocol. It is below the app's when the keeper has outlived an upgrade. */
  readonly version: number;
  /** Every pane it holds, running or ended. Panes that had ended when the last keeper exited are among them. */
  list(): Promise<PaneReport[]>;
  /** Starts a pane. An ended pane starts again below its old text; a running one is returned as it is. */
  spawn(spec: SpawnSpec): Promise<PaneReport>;
  /** Makes an ended pane out of the text saved on disk for this id, if any, and runs nothing. */
  revive(spec: SpawnSpec): Promise<PaneReport>;
  /** Ends the pane's processes, and forgets it and its saved text. An unknown id is no error. */
  close(pane: string): Promise<void>;
  /** Resolves once the text is written to that pane's pty; rejects when the pane is unknown or has ended. */
  send(pane: string, text: string, options?: { enter?: boolean }): Promise<void>;
  /** Waits a few seconds at most for a starting agent to be ready for a paste, and returns whether it is. */
  waitUntilReady(pane: string, sign?: ReadySignal): Promise<boolean>;
  /** Pastes a prompt and presses Enter once. Rejects while the program is blocked. */
  submit(pane: string, text: string): Promise<void>;
  /** `key` is what xterm sends for it with default modes. */
  press(pane: string, key: string): Promise<void>;
  /** Plain text, scrollback included, with wrapped lines joined; `lines` keeps only the last ones. */
  read(pane: string, lines?: number): Promise<string>;
  search(pane: string, query: TextQuery): Promise<LineMatch[]>;
  /** Re-reads the pane's foreground program and working directory. */
  inspect(pane: string): Promise<PaneReport>;
  clearAttention(pane: string): void;
  /** Replaces the one that it was spawned with. */
  setMemo(pane: string, memo: string): void;
  /** The operator has seen the result that has this `since`. */
  markSeen(pane: string, since: number): void;
  /** Sets the focused pane, for programs that enable focus reporting. It is cleared when the app disconnects. */
  focus(pane: string | null): void;
  configure(options: KeeperOptions): void;
  /** Opens a channel for one renderer. Main relays its messages without acting on them. */
  openViewer(onMessage: (message: unknown) => void): { post(message: unknown): void; close(): void };
  /** Leaves the panes running. A connection that ends in any other way is taken for a logout. */
  disconnect(): void;
}

export interface KeeperEvents {
  /** Coalesced, so a flood of titles or bells is a few reports a second. An exit is reported at once. */
  changed(report: PaneReport): void;
  copied?(copy: ProgramCopy): void;
  /** The keeper died, or the connection broke. Connect again to get a new one. */
  lost(): void;
  /** It stopped answering (true), or answers again (false). */
  hung(isHung: boolean): void;
  /** Something the operator should know, such as text that could not be saved. */
  problem(message: string): void;
}

export interface KeeperOptions {
  scrollback: number;
  /** `#rrggbb` answers to a program's colour queries. */
  colours: { foreground: string; background: string; palette: string[] };
  /** In device pixels. A viewer reports it. */
  cell?: { width: number; height: number };
}

/** The focused pane's program has asked to set the clipboard. `text` is null if it was too long. */
export interface ProgramCopy {
  pane: string;
  text: string | null;
}

export interface SpawnSpec {
  id: string;
  /** Program and arguments. */
  command: string[];
  cwd: string;
  /** The whole environment. The keeper adds nothing of its own. */
  env: Record<string, string>;
  cols: number;
  rows: number;
  /** Opaque recovery info that is reported back, so that a pane can be adopted when the saved session is lost. */
  memo: string;
  /** The agent's session id, where the command line sets it. */
  session?: string;
  /** The program opens with this question, and does not report it. */
  question?: string;
}

export interface PaneReport extends PaneStatus {
  memo: string;
}
