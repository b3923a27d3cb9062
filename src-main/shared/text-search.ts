export interface TextQuery {
  text: string;
  matchCase: boolean;
  /** The most matches to return for one pane. The newest are kept. */
  limit: number;
}

export interface LineMatch {
  /** Counted from 1, as in the pane's whole text. */
  line: number;
  text: string;
}

/** A longer line is cut to this length around its match. */
const MAX_TEXT = 500;

function literalPattern({ text, matchCase }: TextQuery): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), matchCase ? 'g' : 'gi');
}

/** `pieces` hold whole lines, and come newest first. The matches are in the order of their lines. */
export function searchLines(pieces: string[], query: TextQuery): LineMatch[] {
  const pattern = literalPattern(query);
  const found: LineMatch[][] = [];
  let count = 0;
  for (const piece of pieces) {
    if (count >= query.limit) break;
    count += found[found.push(matchesIn(piece, pattern)) - 1]?.length ?? 0;
  }
  if (count === 0) return [];

  const matches: LineMatch[] = [];
  let linesBefore = 0;
  for (let index = pieces.length - 1; index >= 0; index--) {
    for (const { line, text } of found[index] ?? []) matches.push({ line: linesBefore + line, text });
    linesBefore += countLines(pieces[index] ?? '', 0, Infinity);
  }
  return matches.slice(-query.limit);
}

function matchesIn(piece: string, pattern: RegExp): LineMatch[] {
  const matches: LineMatch[] = [];
  let [line, counted] = [1, 0];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(piece));) {
    const start = piece.lastIndexOf('\n', match.index) + 1;
    const end = piece.indexOf('\n', match.index);
    line += countLines(piece, counted, start);
    counted = start;
    const from = Math.max(start, Math.min(end - MAX_TEXT, match.index - MAX_TEXT / 5));
    matches.push({
      line,
      text: piece
        .slice(from, Math.min(end, from + MAX_TEXT))
        .trimEnd()
        .toWellFormed(),
    });
    pattern.lastIndex = end + 1;
  }
  return matches;
}

function countLines(text: string, start: number, end: number): number {
  let count = 0;
  for (let at = text.indexOf('\n', start); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
