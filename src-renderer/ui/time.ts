// Formats times and durations. `ago` and `timeLeft` go stale without `useNow`.
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const MINUTE = new Intl.DateTimeFormat(undefined, { timeStyle: 'short', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

export function clockTime(time: number): string {
  return CLOCK.format(time);
}

/** Includes the date unless it is today. */
export function shortTime(time: number): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return isToday ? CLOCK.format(time) : `${DAY.format(time)} ${MINUTE.format(time)}`;
}

export function tickLabel(tick: Date): string {
  if (tick.getSeconds() !== 0) return CLOCK.format(tick);
  return tick.getHours() === 0 && tick.getMinutes() === 0 ? DAY.format(tick) : MINUTE.format(tick);
}

/** A measurement, down to a tenth of a millisecond. */
export function duration(ms: number): string {
  if (ms < 1000) return `${ms < 100 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
  return ms < 120_000 ? `${Number((ms / 1000).toFixed(1))} s` : `${Math.round(ms / 60_000)} min`;
}

/** A duration rounded to one unit. */
export function roundedDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 90) return `${seconds} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return seconds < 36 * 3600 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} d`;
}

export function ago(time: number, now: number): string {
  return now - time < 10_000 ? 'just now' : `${roundedDuration(now - time)} ago`;
}

export function timeLeft(expiresAt: number | null, now: number): string {
  return expiresAt === null ? 'no limit' : `${roundedDuration(expiresAt - now)} left`;
}
