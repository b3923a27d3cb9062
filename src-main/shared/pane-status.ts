import type { Conversation, ProgramStatus } from './program-status';

/** What the keeper reports about a pane to the model. */
export interface PaneStatus {
  id: string;
  /** Null when nothing is running. */
  pid: number | null;
  /** Null while running, and for a revived pane. A signal gives 128 plus its number. */
  exitCode: number | null;
  title: string;
  cwd: string;
  /** The name of the program in the foreground, such as `bash` or `vim`. */
  program: string;
  /** True when the foreground program is not the one the pane was started with. */
  busy: boolean;
  /** True while output has arrived in the last few seconds. */
  active: boolean;
  /** The first bell or notification since `clearAttention`, with the newest one's text. `at` is in Unix ms. */
  attention: { at: number; message: string } | null;
  /** Null for a program that reports no status. A keeper of protocol 1 sends none of these three. */
  programStatus?: ProgramStatus | null;
  conversation?: Conversation;
  /** The program has reported a status since it was started. */
  hasReported?: boolean;
  /** It may still be starting: it has not reported, and has not gone quiet after writing. */
  awaitsReport?: boolean;
}
