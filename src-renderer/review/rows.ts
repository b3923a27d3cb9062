// The review as one flat list, so that only the rows in view are drawn.
import type { ChangeData } from 'react-diff-view';
import type { ChangedFile } from '../../src-main/review/diff';
import type { Comment, Notes } from '../../src-main/review/notes';
import { anchorOf } from './comments';
import type { Hunk, Patch } from './patch';

const LINE_HEIGHT = 19;
export const HEADER_HEIGHT = 34;
/** A file with more changed lines, such as a lock file, is shown only when asked for. */
const LARGE_LINES = 2000;
const CHUNK_LINES = 12;

export type Layout = NonNullable<Notes['layout']>;

export interface Display {
  /** By path. One with other blobs than the file's is shown until the new one has loaded. */
  patches: Map<string, { blobs: string; isWhole: boolean; patch?: Patch; problem?: string }>;
  /** Where the operator chose. Otherwise a file is folded once it is viewed. */
  folded: Map<string, boolean>;
  /** Files that are shown with all of their unchanged lines. */
  whole: Set<string>;
  /** Large files that are to be shown anyway. */
  asked: Set<string>;
  notes: Notes;
}

/** `file` is undefined for a comment on a file that the task no longer changes. */
export type Row = { key: string; height: number } & (
  | { kind: 'comment'; file?: ChangedFile; comment: Comment; anchor?: ChangeData }
  | ({ file: ChangedFile } & (
      | { kind: 'header' | 'loading' | 'large' }
      | { kind: 'note'; text: string }
      | { kind: 'gap'; hunk: Hunk }
      | { kind: 'lines'; hunk: Hunk; changes: ChangeData[] }
    ))
);

const OMISSIONS: Record<NonNullable<ChangedFile['omitted']>, string> = {
  binary: 'A binary file.',
  'too-large': 'This file is not committed, and is too large to read. It is not checked for conflicts.',
  repository: 'A git repository of its own. A commit would hold only a link to it.',
  submodule: 'A submodule.',
};

/** So that typing a comment, or loading more files, does not draw the other files again. */
const uncommented = new WeakMap<Patch, { file: ChangedFile; layout: Layout; rows: Row[] }>();

/** Folders before files, as the tree lists them. */
export function inTreeOrder(files: ChangedFile[]): ChangedFile[] {
  const keyOf = ({ path }: ChangedFile): string =>
    `/${path}`.replace(/\/(?=[^/]*$)/, '\x01').replaceAll('/', '\0');
  return files
    .map((file) => ({ file, key: keyOf(file) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ file }) => file);
}

export function isViewed({ path, blobs }: ChangedFile, { viewed }: Notes): boolean {
  return viewed.some((each) => each.path === path && each.blobs === blobs);
}

export function isFolded(file: ChangedFile, { folded, notes }: Pick<Display, 'folded' | 'notes'>): boolean {
  return folded.get(file.path) ?? isViewed(file, notes);
}

const hasLines = ({ omitted, added, removed }: ChangedFile): boolean => !omitted && added + removed > 0;
const isHeldBack = (file: ChangedFile, { asked, notes }: Display): boolean =>
  file.added + file.removed > LARGE_LINES &&
  !asked.has(file.path) &&
  !notes.comments.some(({ path }) => path === file.path);

export function needsPatch(file: ChangedFile, display: Display): boolean {
  const loaded = display.patches.get(file.path);
  const isCurrent = loaded?.blobs === file.blobs && loaded.isWhole === display.whole.has(file.path);
  return !isCurrent && hasLines(file) && !isHeldBack(file, display);
}

export function rowsOf(files: ChangedFile[], display: Display, layout: Layout): Row[] {
  const comments = Map.groupBy(display.notes.comments, ({ path }) => path);
  const rows = files.flatMap((file): Row[] => {
    const own = comments.get(file.path) ?? [];
    comments.delete(file.path);
    const header: Row = { kind: 'header', key: `${file.path}\0header`, height: HEADER_HEIGHT, file };
    return isFolded(file, display) ? [header] : [header, ...bodyOf(file, own, display, layout)];
  });
  return [...[...comments.values()].flat().map((comment) => commentRow(comment)), ...rows];
}

function commentRow(comment: Comment, file?: ChangedFile, anchor?: ChangeData): Row {
  return { kind: 'comment', key: comment.id, height: 90, file, comment, anchor };
}

function bodyOf(file: ChangedFile, comments: Comment[], display: Display, layout: Layout): Row[] {
  const key = (name: string): string => `${file.path}\0${name}`;
  const note = (text: string): Row => ({ kind: 'note', key: key('note'), height: 36, file, text });
  const { patch, problem } = display.patches.get(file.path) ?? {};
  const unplaced = comments.map((comment) => commentRow(comment, file));
  if (!hasLines(file)) return [note(describeLineless(file)), ...unplaced];
  if (isHeldBack(file, display)) return [{ kind: 'large', key: key('large'), height: 44, file }];
  if (problem) return [note(problem), ...unplaced];
  if (!patch) {
    return [
      { kind: 'loading', key: key('loading'), height: (file.added + file.removed + 6) * LINE_HEIGHT, file },
    ];
  }

  const known = uncommented.get(patch);
  if (comments.length === 0 && known?.file === file && known.layout === layout) return known.rows;
  const rows = [...linesOf(file, patch, comments, layout), ...(patch.note ? [note(patch.note)] : [])];
  if (comments.length === 0) uncommented.set(patch, { file, layout, rows });
  return rows;
}

function linesOf(file: ChangedFile, patch: Patch, comments: Comment[], layout: Layout): Row[] {
  const key = (name: string): string => `${file.path}\0${name}`;
  const anchored = Map.groupBy(comments, (comment) => anchorOf(comment, patch.changes));
  const rows = (anchored.get(undefined) ?? []).map((comment) => commentRow(comment, file));
  let chunks = 0;
  for (const [index, hunk] of patch.hunks.entries()) {
    if (hunk.skipped > 0) rows.push({ kind: 'gap', key: key(`gap ${index}`), height: 24, file, hunk });
    const lines = layout === 'split' ? hunk.pairs : hunk.changes.map((change) => [change]);
    let start = 0;
    for (const [end, line] of lines.entries()) {
      const below = line.flatMap(
        (change) => anchored.get(change)?.map((each) => commentRow(each, file, change)) ?? [],
      );
      const count = end + 1 - start;
      if (count < CHUNK_LINES && below.length === 0 && end < lines.length - 1) continue;
      const changes = lines.slice(start, end + 1).flat();
      const name = `${layout} ${chunks++} ${count}`;
      rows.push(
        { kind: 'lines', key: key(name), height: count * LINE_HEIGHT, file, hunk, changes },
        ...below,
      );
      start = end + 1;
    }
  }
  return rows;
}

function describeLineless({ omitted, status, modes, blobs }: ChangedFile): string {
  if (omitted === 'submodule' && status === 'modified') {
    return `A submodule, moved from commit ${blobs.replace(/(\w{8})\w*/g, '$1').replace('..', ' to ')}.`;
  }
  if (omitted) return OMISSIONS[omitted];
  if (status === 'renamed') return 'Renamed, with the same contents.';
  return modes ? 'Only its mode changed.' : 'An empty file.';
}
