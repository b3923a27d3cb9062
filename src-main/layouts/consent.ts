// The commands that a layout would run, escaped so that nothing can be hidden from the operator.
import { createHash } from 'node:crypto';
import { slotsOf, type NamedLayout } from '../model/named-layout';
import { showInvisible } from '../shared/show-invisible';
import { isOnAnotherMachine } from './folders';

export interface LayoutCommand {
  command: string;
  resume: string | null;
  cwd: string;
}

/** Quoted unless plain, with control, invisible and direction-changing characters written out. */
function escapeWord(word: string): string {
  if (/^[\w@%+=:,./\\~-]+$/.test(word)) return word;
  return showInvisible(JSON.stringify(word));
}

/** Every pane but a default local shell. A program that is merely called `bash` could be anything. */
export function layoutCommandsOf(namedLayout: NamedLayout): LayoutCommand[] {
  const line = (words: string[]): string => words.map(escapeWord).join(' ');
  return slotsOf(namedLayout)
    .filter(({ slot }) => slot.command ?? slot.resume ?? isOnAnotherMachine(slot.cwd))
    .map(({ slot: { command, resume, cwd } }) => ({
      command: command ? line(command) : '(a shell)',
      resume: resume && line(resume),
      cwd: escapeWord(cwd),
    }));
}

/** Independent of the order of windows and tabs in the file. */
export function fingerprintOf(runs: LayoutCommand[]): string {
  const distinct = [...new Set(runs.map((run) => JSON.stringify(run)))].sort();
  return createHash('sha256').update(distinct.join('\n')).digest('hex');
}

export function describeCommands(runs: LayoutCommand[]): string {
  return runs
    .map(
      ({ command, resume, cwd }) =>
        `  ${command}\n    in ${cwd}${resume ? `\n    resumed with: ${resume}` : ''}`,
    )
    .join('\n');
}
