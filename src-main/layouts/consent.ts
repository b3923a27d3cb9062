// What a layout would run, spelled so that nothing can hide in it.
import { createHash } from 'node:crypto';
import { slotsOf, type NamedLayout } from '../model/named-layout';
import { isElsewhere } from './folders';

export interface Run {
  command: string;
  resume: string | null;
  cwd: string;
}

/** Quoted unless plain, with control, invisible and direction-changing characters written out. */
function visible(word: string): string {
  if (/^[\w@%+=:,./\\~-]+$/.test(word)) return word;
  const escape = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  return JSON.stringify(word).replace(/(?! )[\p{C}\p{Z}]/gu, escape);
}

/** All but the operator's own shell on this machine. A program that is merely called `bash` could be anything. */
export function runsOf(namedLayout: NamedLayout): Run[] {
  const line = (words: string[]): string => words.map(visible).join(' ');
  return slotsOf(namedLayout)
    .filter(({ slot }) => slot.command ?? slot.resume ?? isElsewhere(slot.cwd))
    .map(({ slot: { command, resume, cwd } }) => ({
      command: command ? line(command) : '(a shell)',
      resume: resume && line(resume),
      cwd: visible(cwd),
    }));
}

/** Moving windows and tabs about in the file leaves this as it is. */
export function fingerprintOf(runs: Run[]): string {
  const distinct = [...new Set(runs.map((run) => JSON.stringify(run)))].sort();
  return createHash('sha256').update(distinct.join('\n')).digest('hex');
}

export function describeRuns(runs: Run[]): string {
  return runs
    .map(
      ({ command, resume, cwd }) =>
        `  ${command}\n    in ${cwd}${resume ? `\n    resumed with: ${resume}` : ''}`,
    )
    .join('\n');
}
