import koffi from 'koffi';

export const LOCK_EX = 2;
export const LOCK_NB = 4;

/** flock(2), which Node lacks. Returns 0, or the error's number. Closing the descriptor releases the lock. */
export function flock(descriptor: number, how: number): number {
  const call = koffi.load(null).func('int flock(int, int)') as (descriptor: number, how: number) => number;
  return call(descriptor, how) === 0 ? 0 : koffi.errno();
}
