import type { Action, ReduceResult, ReplyTo } from './reduce';
import type { State } from './state';

/** An action that the reducer accepted, and its results. */
export interface Transition extends ReduceResult<unknown> {
  before: State;
  action: Action;
  now: number;
}

/** The running model, as the rest of main sees it. */
export interface Store {
  readonly state: State;
  /** Throws a MullionError when the reducer refuses. */
  dispatch<A extends Action>(action: A): ReplyTo<A['kind']>;
  subscribe(listener: (transition: Transition) => void): () => void;
  /** Resolves to true once the condition holds, or to false after the timeout. */
  until(condition: (state: State) => boolean, timeoutMs: number, signal?: AbortSignal): Promise<boolean>;
}
