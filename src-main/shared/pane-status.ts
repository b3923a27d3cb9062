import type { Conversation, ProgramStatus } from './program-status';

/** A command that a shell ran in the foreground. */
export interface Job {
  command: string[];
  cwd: string;
}

/** In the order of OSC 9;4's numbers, from 1. */
export const PROGRESS_STATES = ['normal', 'error', 'indeterminate', 'paused'] as const;

export interface Progress {
  state: (typeof PROGRESS_STATES)[number];
  percent: number | null;
}

/** What the keeper reports about a pane to the model. */
export interface PaneStatus {
  id: string;
  /** Null when nothing is running. */
  pid: number | null;
  /** Null while running, and for a pane that was interrupted. A signal gives 128 plus its number. */
  exitCode: number | null;
  title: string;
  cwd: string;
  /** The name of the program in the foreground, such as `bash` or `vim`. */
  program: string;
  /** True when the foreground program is not the one the pane was started with. */
  busy: boolean;
  /** True while output has arrived in the last few seconds. */
  active: boolean;
  /** The first bell or notification since `clearAttention`, with the newest one's text. `at`, in Unix ms, names it. */
  attention: { at: number; message: string } | null;
  /** Null for a program that reports no status. A keeper of protocol 1 sends none of these three. */
  programStatus?: ProgramStatus | null;
  conversation?: Conversation;
  /** The program has reported a status since it was started. */
  hasReported?: boolean;
  /** It may still be starting: it has not reported, and has not gone quiet after writing. */
  awaitsReport?: boolean;
  /** Nothing was typed just before the exit, so a signal may have caused it. */
  exitedWithoutInput?: boolean;
  /** Rises with each bell or status in any pane. Unlike their times, it does not depend on the clock. */
  sequence?: number;
  progress?: Progress;
  /** What its shell is running, if that can be run again. */
  job?: Job;
  /** Only in the reply to `spawn`: what the pane's last shell was running when it was interrupted. */
  lostJob?: Job;
}
