import { MullionError } from '../shared/errors';
import type { Effect } from './effects';
import type { State } from './state';

/** One action being applied. Handlers change `state`, a draft that is thrown away if they refuse. */
export interface Step {
  state: State;
  /** Monotonic milliseconds. */
  now: number;
  effects: Effect[];
}

export function emit(step: Step, effect: Effect): void {
  step.effects.push(effect);
}

export function log(step: Step, type: string, fields: Record<string, unknown>): void {
  emit(step, { kind: 'log', event: { type, ...fields } });
}

export function scheduleObservation(step: Step, afterMs: number): void {
  emit(step, { kind: 'observe', afterMs });
}

export function refuse(code: string, message: string): never {
  throw new MullionError(code, message);
}

/** The next number below `limit` from the state's own generator (mulberry32). */
export function randomInt({ state }: Step, limit: number): number {
  state.seed = (state.seed + 0x6d2b79f5) >>> 0;
  let mixed = Math.imul(state.seed ^ (state.seed >>> 15), state.seed | 1);
  mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
  return ((mixed ^ (mixed >>> 14)) >>> 0) % limit;
}

const ID_LETTERS = '23456789abcdefghjkmnpqrstuvwxyz';
const ID_LENGTH = 7;

/** Ids are random, not sequential, so that a stale one matches nothing even after the saved session was lost. */
export function generateId(step: Step, prefix: string, taken: Record<string, unknown> = {}): string {
  const letters = Array.from({ length: ID_LENGTH }, () => ID_LETTERS[randomInt(step, ID_LETTERS.length)]);
  const id = `${prefix}-${letters.join('')}`;
  return id in taken ? generateId(step, prefix, taken) : id;
}
