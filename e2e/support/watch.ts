import { until } from './wait';

/** Collects each value that `read` changes to. The result waits for the last one, and returns them. */
export function watchChanges<Value>(read: () => Value): (last: Value) => Promise<Value[]> {
  const seen = [read()];
  const timer = setInterval(() => {
    const value = read();
    if (value !== seen.at(-1)) seen.push(value);
  }, 1).unref();
  return async (last) => {
    await until(`${last} after ${seen}`, () => seen.at(-1) === last).finally(() => clearInterval(timer));
    return seen.slice(1);
  };
}
