import { refuse } from './step';

/** Each is far above real use, and stops a runaway script from overloading the machine. */
export const LIMITS = { windows: 100, tabs: 1000, panes: 1000, tasks: 2000, 'panes in a tab': 64 };

export function checkLimit(what: keyof typeof LIMITS, present: number): void {
  if (present >= LIMITS[what])
    refuse('limit', `Mullion holds at most ${LIMITS[what]} ${what}. Close some first.`);
}
