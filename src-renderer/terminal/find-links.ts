// Finds web addresses and file paths in a terminal's text.
import type { IBuffer } from '@xterm/xterm';

/** Zero-based, in the buffer. */
export interface CellPosition {
  x: number;
  y: number;
}

export interface FileReference {
  /** As it was printed, or a `file:` address. It may not exist. */
  path: string;
  line?: number;
  column?: number;
}

export type LinkTarget = { url: string } | FileReference;

export interface FoundLink {
  target: LinkTarget;
  start: CellPosition;
  end: CellPosition;
}

/** `cells` has the position of each UTF-16 unit of `text`. */
interface Text {
  text: string;
  cells: CellPosition[];
}

/** How far a link is followed from the pointer's row, in each direction. */
const MAX_CELLS = 4096;
/** A program that wraps text itself may stop this many cells short of the edge. */
const MAX_MARGIN = 6;
const BORDERS = '│┃║';
const WEB_ADDRESS = /https?:\/\/[^\s"<>`|\\^{}\u2500-\u259f\u3000-\u303f]+/giu;
const NAME = String.raw`[\p{L}\p{N}\p{M}_.@+~%\[\]\-/\\]`;
const FILE_PATH = new RegExp(
  [
    String.raw`(?<quote>["'\x60])(?<quoted>[~.]{0,2}[/\\][^"'\x60:]* [^"'\x60:]*)\k<quote>`,
    String.raw`(?<bare>(?:file://|(?<!\w)[A-Za-z]:(?=[/\\]))?${NAME}+)`,
  ].join('|'),
  'gu',
);
/** `:3:10` from most tools, `(3,10)` from tsc and MSBuild, `", line 3` from Python, and `#L3` from the web. */
const POSITION = /^(?::|\(|"?, line |#L?)([1-9]\d{0,8})(?:[:,] ?([1-9]\d{0,8})\b)?/;

function readRow(buffer: IBuffer, y: number, cols: number): Text {
  const line = buffer.getLine(y);
  const row: Text = { text: '', cells: [] };
  const isContinued = buffer.getLine(y + 1)?.isWrapped;
  for (let x = 0; line && x < cols; x++) {
    const cell = line.getCell(x);
    // The second half of a wide character, or the gap that one leaves when it wraps.
    if (!cell || cell.getWidth() === 0 || (isContinued && x === cols - 1 && !cell.getChars())) continue;
    row.text += cell.getChars() || ' ';
    while (row.cells.length < row.text.length) row.cells.push({ x, y });
  }
  return row;
}

const slice = ({ text, cells }: Text, start: number, end?: number): Text => ({
  text: text.slice(start, end),
  cells: cells.slice(start, end),
});
const concat = (first: Text, second: Text): Text => ({
  text: first.text + second.text,
  cells: [...first.cells, ...second.cells],
});
const lengthWithout = (text: string, characters: string): number => {
  let end = text.length;
  while (end > 0 && characters.includes(text.charAt(end - 1))) end--;
  return end;
};

/** Joins `row` to the text above it if the program, and not the terminal, broke an address between them. */
function joinBroken(above: Text, row: Text, cols: number): Text | undefined {
  const end = lengthWithout(above.text, ` ${BORDERS}`);
  const head = /^[("'<[]*https?:\/\/.*/i.exec(
    above.text.slice(above.text.lastIndexOf(' ', end - 1) + 1, end),
  )?.[0];
  const [, indent = '', tail] = new RegExp(`^([ ${BORDERS}]*)(?!https?:)([!-~]+)?`).exec(row.text) ?? [];
  const lastX = above.cells[end - 1]?.x;
  if (!head || !tail || lastX === undefined) return undefined;
  const hasBorder = new RegExp(`^ {0,2}[${BORDERS}]`).test(above.text.slice(end));
  // Short of the edge, a program breaks only a word that is too long for a row of its own.
  const isTooLong = head.length + tail.length > lastX + 1 - indent.length;
  const isBroken = lastX === cols - 1 || ((hasBorder || lastX >= cols - 1 - MAX_MARGIN) && isTooLong);
  return isBroken ? concat(slice(above, 0, end), slice(row, indent.length)) : undefined;
}

/** The text of row `y`, with the rows that it continues and that continue it. */
function readLine(buffer: IBuffer, y: number, cols: number): Text {
  const reach = Math.ceil(MAX_CELLS / cols);
  let line: Text = { text: '', cells: [] };
  for (let at = Math.max(0, y - reach); at <= Math.min(y + reach, buffer.length - 1); at++) {
    const row = readRow(buffer, at, cols);
    const joined = buffer.getLine(at)?.isWrapped ? concat(line, row) : joinBroken(line, row, cols);
    if (!joined && at > y) break;
    line = joined ?? row;
  }
  return line;
}

/** Drops the punctuation of the sentence around it, and a closing bracket that it did not open. */
function withoutPunctuation(link: string): string {
  const count = (character: string): number => link.split(character).length;
  const unopened: Record<string, number> = { ')': count(')') - count('('), ']': count(']') - count('[') };
  let end = link.length;
  for (; end > 0; end--) {
    const last = link.charAt(end - 1);
    const surplus = unopened[last] ?? 0;
    if (surplus > 0) unopened[last] = surplus - 1;
    else if (!".,;:!?'*".includes(last)) break;
  }
  return link.slice(0, end);
}

function positionAfter(text: string): { length: number; line?: number; column?: number } {
  const [position = '', line, column] = POSITION.exec(text) ?? [];
  return { length: position.length, line: Number(line) || undefined, column: Number(column) || undefined };
}

/** What an OSC 8 link, or an address in the text, leads to. Nothing, unless it is on the web or a file. */
export function targetOf(address: string): LinkTarget | undefined {
  const url = URL.parse(address);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return { url: url.href };
  if (url?.protocol !== 'file:') return undefined;
  const suffix = /(:\d+){1,2}$/.exec(url.pathname)?.[0] ?? '';
  const { line, column } = positionAfter(url.hash || suffix);
  return {
    path: `file://${url.host}${url.pathname.slice(0, url.pathname.length - suffix.length)}`,
    line,
    column,
  };
}

/** The links that touch row `y`. */
export function findLinks(buffer: IBuffer, y: number, cols: number): FoundLink[] {
  const { text, cells } = readLine(buffer, y, cols);
  const links: FoundLink[] = [];
  const add = (target: LinkTarget | undefined, index: number, length: number): void => {
    const [start, end] = [cells[index], cells[index + length - 1]];
    if (target && start && end && start.y <= y && y <= end.y) links.push({ target, start, end });
  };
  const withoutAddresses = text.replace(WEB_ADDRESS, (match: string, index: number) => {
    const address = withoutPunctuation(match);
    add(targetOf(address), index, address.length);
    return '\0'.repeat(match.length);
  });
  for (const { 0: match, index, groups = {} } of withoutAddresses.matchAll(FILE_PATH)) {
    // A bracket belongs to a name such as `[id].tsx`, unless it encloses the whole path.
    const skipped = /^\[(?![^\]]*\][./].)/.test(match) ? 1 : 0;
    const path = groups.quoted ?? withoutPunctuation(match.slice(skipped));
    const end = index + (groups.quoted ? match.length : skipped + path.length);
    const { length, line, column } = positionAfter(text.slice(end, end + 32));
    const isPathLike = /\p{L}/u.test(path) && (line !== undefined || /[./\\]/.test(path));
    if (isPathLike) add({ path, line, column }, index + skipped, end + length - index - skipped);
  }
  return links;
}
