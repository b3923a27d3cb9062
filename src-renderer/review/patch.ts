// One file's hunks, as the diff component takes them.
import { parseDiff, type ChangeData } from 'react-diff-view';

/** A minified file's line would take longer to lay out than a frame lasts. */
const MAX_LINE_LENGTH = 2000;
/** Controls, and the marks that make text read in another order than it runs. */
const HIDDEN = /(?!\t)[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\ufeff]/gu;

export interface Hunk {
  /** How many unchanged lines before it are left out. */
  skipped: number;
  /** The function or section that git found it to be in. */
  heading: string;
  changes: ChangeData[];
  /** Its rows side by side: an unchanged line, or a removed line with the added one that replaces it. */
  pairs: ChangeData[][];
}

export interface Patch {
  hunks: Hunk[];
  /** Of all hunks, in order. */
  changes: ChangeData[];
  /** What the lines themselves cannot show. */
  note: string | null;
}

export const sideOf = (change: ChangeData): 'old' | 'new' => (change.type === 'delete' ? 'old' : 'new');
export const lineOf = (change: ChangeData): number =>
  change.type === 'normal' ? change.newLineNumber : change.lineNumber;

export function showHidden(text: string): string {
  return text.replace(HIDDEN, (character) =>
    character === '\r' ? '␍' : `<U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`,
  );
}

export function parsePatch(text: string): Patch {
  const [file] = text ? parseDiff(`diff --git a/f b/f\n--- a/f\n+++ b/f\n${text}\n`) : [];
  const changes = file?.hunks.flatMap((hunk) => hunk.changes) ?? [];
  // A carriage return is shown only where line endings differ, as it may then be all that changed.
  const lines = text.split('\n');
  const isUnended = (index: number): boolean => lines[index + 1]?.startsWith('\\') === true;
  const endsAlike = lines.every(
    (line, index) => !/^[-+ ]/.test(line) || line.endsWith('\r') || isUnended(index),
  );
  for (const change of changes) {
    const line = endsAlike ? change.content.replace(/\r$/, '') : change.content;
    const more = line.length - MAX_LINE_LENGTH;
    change.content = showHidden(
      more > 0 ? `${line.slice(0, MAX_LINE_LENGTH)}… (${more} more characters)` : line,
    );
  }
  let end = 1;
  const hunks = (file?.hunks ?? []).map(({ content, newStart, changes: own }): Hunk => {
    const skipped = Math.max(0, newStart - end);
    end = newStart + own.filter(({ type }) => type !== 'delete').length;
    return {
      skipped,
      heading: showHidden(content.replace(/^@@.*?@@/, '').trim()),
      changes: own,
      pairs: pairUp(own),
    };
  });
  return { hunks, changes, note: endingNote(text) };
}

function endingNote(text: string): string | null {
  const marks = [...text.matchAll(/\n([-+])[^\n]*\n\\ /g)].map(([, sign]) => sign).join('');
  if (marks === '-' && /\n[+ ]/.test(text)) return 'It now ends with a newline.';
  return marks === '+' ? 'It does not end with a newline.' : null;
}

function pairUp(changes: ChangeData[]): ChangeData[][] {
  const pairs: ChangeData[][] = [];
  /** The first removed line that has no added one beside it yet. */
  let open = 0;
  for (const change of changes) {
    if (change.type === 'insert' && open < pairs.length) pairs[open++]?.push(change);
    else {
      pairs.push([change]);
      if (change.type !== 'delete') open = pairs.length;
    }
  }
  return pairs;
}
