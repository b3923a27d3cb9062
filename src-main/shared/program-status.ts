// The status that a program reports. The terms are those of OSC 7501, the Program Status Protocol.

export const PROGRAM_STATES = ['idle', 'working', 'done', 'blocked', 'error'] as const;
export const BLOCKED_KINDS = ['permission', 'question', 'auth'] as const;

export type ProgramState = (typeof PROGRAM_STATES)[number];
export type BlockedKind = (typeof BLOCKED_KINDS)[number];

/** One of its hooks has run, or it shows the cursor. */
export const READY_SIGNALS = ['hook', 'cursor'] as const;
export type ReadySignal = (typeof READY_SIGNALS)[number];

export interface StatusReport {
  state: ProgramState;
  kind?: BlockedKind;
  message?: string;
}

/** `done` and `error` become `idle`, with the same message, once the operator has seen them. */
export interface ProgramStatus extends StatusReport {
  /** Unix milliseconds. Unique within a pane, so it also identifies this status. */
  since: number;
}

/** What an agent's hook sends to the keeper. */
export interface AgentSignal {
  status: StatusReport;
  session?: string;
}

/** What is known of the conversation in a pane, since its program started. */
export interface Conversation {
  session: string | null;
  /** How many turns have begun. */
  turns: number;
}

/** It goes on a command line, so it must not look like a flag. */
export const SESSION_ID = /^\w[\w.-]{0,127}$/;

export const isInTurn = (status?: StatusReport | null): boolean =>
  status?.state === 'working' || status?.state === 'blocked';

export const isResult = (status?: StatusReport | null): boolean =>
  status?.state === 'done' || status?.state === 'error';
