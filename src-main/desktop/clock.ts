/** Monotonic Unix milliseconds: setting the system's clock has no effect after start-up. */
export function now(): number {
  return performance.timeOrigin + performance.now();
}
