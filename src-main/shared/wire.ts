import type { ErrorBody } from './errors';

/** The app's socket carries one JSON value a line: a request, then its replies. */
export interface Request {
  v: 1;
  command: string;
  input?: unknown;
  cwd?: string;
  /** A pane's MULLION_TOKEN. Without one the caller is the operator. */
  token?: string;
  /** An agent's tool call that the agent does not ask its user about. */
  preapproved?: boolean;
}

/** One `result` or `error`; or `stream: "open"`, any number of `item`s, then `stream: "end"` or `error`. */
export type Reply = { v: 1 } & (
  { result: unknown } | { error: ErrorBody } | { stream: 'open' | 'end' } | { item: unknown }
);

export const MAX_REQUEST_BYTES = 1024 * 1024;
