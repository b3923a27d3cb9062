import type { Job } from '../shared/pane-status';

const PLAIN_WORD = /^[\w./:-][\w./:=,@+-]*$/;

/** `'`, `\` and `!` go outside the quotes, where sh, zsh, fish and csh all read them alike. */
function quoted(word: string): string {
  return `'${word.replace(/['\\!]/g, "'\\$&'")}'`;
}

/** What to type to run a job again, in a shell that is in `cwd`. */
export function jobLine(job: Job, cwd: string): string {
  const plainOrQuoted = (word: string): string => (PLAIN_WORD.test(word) ? word : quoted(word));
  // Unquoted, a first word with `=` would be an assignment.
  const words = job.command.map((word, index) =>
    index === 0 && word.includes('=') ? quoted(word) : plainOrQuoted(word),
  );
  return `${job.cwd === cwd ? '' : `cd ${plainOrQuoted(job.cwd)} && `}${words.join(' ')}`;
}

/** Other shells quote differently, and get only a line that needs no quotes. */
export function canType(line: string, shell: string): boolean {
  return /^(sh|bash|dash|zsh|fish|ksh|t?csh)$/.test(shell) || !/['&]/.test(line);
}
