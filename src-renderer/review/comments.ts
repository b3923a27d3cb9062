// Where a comment belongs as its file changes, and the prompt that comments make.
import type { ChangeData } from 'react-diff-view';
import type { Comment } from '../../src-main/review/notes';
import { counted } from '../../src-main/shared/counted';
import { lineOf, showHidden, sideOf } from './patch';

const SIGNS = { insert: '+', delete: '-', normal: ' ' };
/** A longer quote is cut to its first and last lines in the prompt. */
const MAX_QUOTED = 12;

const quoted = ({ type, content }: ChangeData): string => SIGNS[type] + content;

export function commentOn(path: string, lines: [...ChangeData[], ChangeData], id: string): Comment {
  const last = lines.at(-1) as ChangeData;
  return { id, path, side: sideOf(last), line: lineOf(last), quote: lines.map(quoted), text: '' };
}

/** The last of the lines that it quotes: of several such places, the nearest. Undefined if they have changed. */
export function anchorOf({ side, line, quote }: Comment, changes: ChangeData[]): ChangeData | undefined {
  const isAt = (end: number): boolean =>
    quote.every((text, index) => changes[end - quote.length + 1 + index]?.content === text.slice(1));
  const distance = (change: ChangeData): number => Math.abs(lineOf(change) - line);
  return changes
    .filter((change, index) => sideOf(change) === side && isAt(index))
    .sort((a, b) => distance(a) - distance(b))[0];
}

export const isWritten = ({ text }: Comment): boolean => text.trim() !== '';

export function placeOf({ side, line, quote }: Comment): string {
  const count = quote.filter((text) => !text.startsWith(side === 'old' ? '+' : '-')).length;
  const lines = count > 1 ? `lines ${line - count + 1}–${line}` : `line ${line}`;
  return side === 'old' ? `removed ${lines}` : lines;
}

/** `changesOf` gives a file's current lines, so that the prompt has today's line numbers. */
export function promptOf(comments: Comment[], changesOf: (path: string) => ChangeData[]): string {
  const placed = comments
    .map((comment) => {
      const anchor = anchorOf(comment, changesOf(comment.path));
      return { ...comment, line: anchor ? lineOf(anchor) : comment.line, isStale: !anchor };
    })
    .sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  const sections = placed.map((comment, index) => {
    const { path, quote, text, isStale } = comment;
    const half = MAX_QUOTED / 2;
    const lines = quote.length > MAX_QUOTED ? [...quote.slice(0, half), '…', ...quote.slice(-half)] : quote;
    const heading = `${index + 1}. ${showHidden(path)}, ${placeOf(comment)}${isStale ? ', as it was then' : ''}:`;
    return [heading, ...lines.map((line) => `> ${line}`), text.trim()].join('\n');
  });
  return [
    `I reviewed your changes, and have ${counted(comments.length, 'comment')}. Please address each.`,
    ...sections,
  ].join('\n\n');
}
