// The line that the keeper writes below the text of a program that was interrupted.
const START = '── Ended. The text above is from ';

export function dividerFor(time: Date): string {
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return `${START}${local.toISOString().slice(0, 16).replace('T', ' ')} ──`;
}

export const isDivider = (line: string): boolean => line.startsWith(START);
