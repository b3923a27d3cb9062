// Colours lines, and marks the words that changed. It is done after they are drawn, a block at a time.
import {
  markEdits,
  tokenize,
  type ChangeData,
  type HunkData,
  type HunkTokens,
  type TokenNode,
} from 'react-diff-view';
import type { Hunk } from './patch';

/** A comment or a string that starts in an earlier block is coloured as code. */
const BLOCK_ROWS = 24;
/** Grammars are regular expressions, and some take very long on a long line. */
const MAX_LINE_LENGTH = 400;

type Sides = Partial<Record<keyof HunkTokens, TokenNode[]>>;

const known = new WeakMap<ChangeData, Sides>();
let queue: Promise<unknown> = Promise.resolve();

function numbersOf(change: ChangeData): [side: keyof HunkTokens, line: number][] {
  if (change.type !== 'normal') return [[change.type === 'delete' ? 'old' : 'new', change.lineNumber]];
  return [
    ['old', change.oldLineNumber],
    ['new', change.newLineNumber],
  ];
}

export const asHunk = (changes: ChangeData[]): HunkData => ({
  content: '',
  oldStart: 1,
  newStart: 1,
  oldLines: 0,
  newLines: 0,
  changes,
});

/** Null until `highlight` has done these lines. */
export function tokensOf(changes: ChangeData[]): HunkTokens | null {
  const tokens: HunkTokens = { old: [], new: [] };
  for (const change of changes) {
    const sides = known.get(change);
    if (!sides) return null;
    for (const [side, line] of numbersOf(change)) if (sides[side]) tokens[side][line - 1] = sides[side];
  }
  return tokens;
}

/** Each call gets a task of its own, so that frames are drawn in between. */
export function highlight(
  path: string,
  hunk: Hunk,
  changes: ChangeData[],
  signal: AbortSignal,
): Promise<void> {
  const done = queue.then(async () => {
    const grammars = await import('./grammars');
    for (const change of changes) {
      if (signal.aborted || known.has(change)) continue;
      await new Promise((next) => setTimeout(next));
      const row = hunk.pairs.findIndex((pair) => pair.includes(change));
      const start = row - (row % BLOCK_ROWS);
      highlightBlock(
        hunk.pairs.slice(start, start + BLOCK_ROWS).flat(),
        grammars.languageOf(path),
        grammars.highlighter,
      );
    }
  });
  queue = done.catch(() => undefined);
  return done;
}

function highlightBlock(changes: ChangeData[], language: string | null, refractor: unknown): void {
  // The library makes an entry for every line from the file's first, so these are numbered from 1.
  const next = { old: 0, new: 0 };
  const copies = changes.map((change): ChangeData => {
    const content = change.content.length > MAX_LINE_LENGTH ? '' : change.content;
    if (change.type === 'normal')
      return { ...change, content, oldLineNumber: ++next.old, newLineNumber: ++next.new };
    return { ...change, content, lineNumber: ++next[change.type === 'delete' ? 'old' : 'new'] };
  });
  const hunks = [asHunk(copies)];
  const enhancers = [markEdits(hunks, { type: 'line' })];
  const tokens = tokenize(
    hunks,
    language ? { highlight: true, refractor: refractor as never, language, enhancers } : { enhancers },
  );
  for (const [index, change] of changes.entries()) {
    const copy = copies[index] as ChangeData;
    const sides = copy.content === change.content ? numbersOf(copy) : [];
    known.set(change, Object.fromEntries(sides.map(([side, line]) => [side, tokens[side][line - 1]])));
  }
}
