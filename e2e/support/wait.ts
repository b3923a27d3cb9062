import { setTimeout as sleep } from 'node:timers/promises';

type Truthy<Value> = Exclude<Value, false | 0 | '' | null | undefined>;

/** Polls until the result is truthy, and returns it. An error counts as "not yet", and is shown on a timeout. */
export async function until<Value>(
  what: string,
  check: () => Value | Promise<Value>,
  { timeoutMs = 15_000, intervalMs = 15 } = {},
): Promise<Truthy<Value>> {
  const deadline = performance.now() + timeoutMs;
  let cause: unknown;
  do {
    try {
      const result = await check();
      if (result) return result as Truthy<Value>;
      cause = undefined;
    } catch (error) {
      cause = error;
    }
    await sleep(intervalMs);
  } while (performance.now() < deadline);
  const reason = cause instanceof Error ? `: ${cause.message}` : '';
  throw new Error(`Waited ${timeoutMs} ms for ${what}${reason}`, { cause });
}
