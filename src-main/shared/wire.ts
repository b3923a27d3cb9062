import type { ErrorBody } from './errors';

/** The app's socket carries one JSON value a line: a request, then its replies. */
export interface Request {
  v: 1;
  command: string;
  input?: unknown;
  cwd?: string;
  /** A pane's MULLION_TOKEN. */
  token?: string;
  /** The caller's process, for systems whose sockets do not report it. */
  pid?: number;
  /** An agent's tool call that the agent does not ask its user about. */
  preapproved?: boolean;
  /** The caller is on a terminal, and can wait for the operator's approval. Only then are `notice`s sent. */
  interactive?: boolean;
}

/** Where a request came from: Mullion's own window, or a process. */
export type Origin = 'window' | { pid: number | undefined };

/**
 * One `result` or `error`; or `stream: "open"`, any number of `item`s, then `stream: "end"` or `error`.
 * A `notice` may come first.
 */
export type Reply = { v: 1 } & (
  | { result: unknown }
  | { error: ErrorBody }
  | { stream: 'open' | 'end' }
  | { item: unknown }
  | { notice: string }
);

export const MAX_REQUEST_BYTES = 1024 * 1024;
