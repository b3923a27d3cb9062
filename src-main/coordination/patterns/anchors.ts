import { foldCase } from './overlap';
import { ANY, isPlain, parseGlob, unescapeGlob, type Name, type Sequence } from './syntax';

/**
 * Anchors let an index find the few reservations that could overlap a pattern. One is the text that every match
 * starts with, the other the text that every match ends with, reversed. Two globs can only overlap when,
 * for both kinds, one's anchor starts with the other's.
 */
export interface Anchors {
  /** The one that a reservation is filed under: its start, unless it has none. */
  anchor: string;
  /** Its end, under which it is filed a second time. */
  tail: string;
  /** Where to look for reservations that could overlap it. */
  searches: { column: 'anchor' | 'tail'; text: string }[];
}

const MAX_CHARACTERS = { '>': 200, '=': 200, '<': 24 };
/** Marks a whole path, which is then the start of no other. URI encoding keeps it out of the text itself. */
const END = '$';

export function anchorsOfGlob(glob: string): Anchors {
  if (isPlain(glob)) {
    const path = [...foldCase(unescapeGlob(glob))];
    return fromBothEnds(encode('>', path) + END, encode('<', path.reverse()));
  }
  const paths = parseGlob(glob);
  const start = sharedStart(paths.map((names) => fixedEdge(names, false)));
  const tail = encode('<', sharedStart(paths.map((names) => fixedEdge(names, true))));
  if (start.length > 0) return fromBothEnds(encode('>', start), tail);
  return { anchor: tail, tail, searches: [{ column: 'tail', text: tail }] };
}

export function anchorsOfName(name: string): Anchors {
  const anchor = encode('=', [...name]) + END;
  return { anchor, tail: '=', searches: [{ column: 'anchor', text: anchor }] };
}

function fromBothEnds(anchor: string, tail: string): Anchors {
  return { anchor, tail, searches: [anchor, tail].map((text) => ({ column: 'anchor', text })) };
}

/** ASCII only, so that SQLite and JavaScript agree on order and on where a text may be cut. */
function encode(kind: keyof typeof MAX_CHARACTERS, characters: string[]): string {
  return kind + encodeURIComponent(characters.slice(0, MAX_CHARACTERS[kind]).join(''));
}

/** The characters up to the first wildcard, from either end. */
function fixedEdge(path: Sequence<Name>, fromEnd: boolean): string[] {
  const inOrder = <T>(items: readonly T[]): readonly T[] => (fromEnd ? items.toReversed() : items);
  const edge: string[] = [];
  for (const [depth, name] of inOrder(path).entries()) {
    if (name === ANY) break;
    if (depth > 0) edge.push('/');
    const [reading = [], ...others] = name;
    for (const character of inOrder(reading)) {
      if (others.length > 0 || typeof character !== 'string') return edge;
      edge.push(...inOrder([...foldCase(character)]));
    }
  }
  return edge;
}

function sharedStart([first = [], ...others]: string[][]): string[] {
  const differs = first.findIndex((character, index) => others.some((other) => other[index] !== character));
  return differs < 0 ? first : first.slice(0, differs);
}
