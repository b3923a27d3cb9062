// Judges a run from what its workers wrote down, with none of the library's code.
import picomatch from 'picomatch';

export const FILES = ['a', 'b', 'c', 'd'].flatMap((folder) =>
  ['x', 'y', 'z', 'deep/x', 'deep/y', 'deep/z'].flatMap((name) =>
    ['ts', 'md', 'css'].map((type) => `${folder}/${name}.${type}`),
  ),
);
/** Any two of these that overlap do so at one of FILES. */
export const GLOBS = ['a/**', 'b/deep/', 'c/*.ts', '**/z.md', 'd/{x,y}.*', '*/deep/x.css', '[ab]/?.md'];

export interface Held {
  id: number;
  owner: string;
  pattern: string;
  exclusive: boolean;
}

/** Times are from the machine's monotonic clock, which all its processes share. */
export type Entry = { at: number } & (
  | { kind: 'giving-up'; ids: number[] } // Before a call that may end these holds.
  | { kind: 'granted'; reservations: Held[] } // After an answer that says they are held.
  | { kind: 'found'; ids: number[] } // All that the store says the worker holds.
  | { kind: 'fault'; what: string }
  | { kind: 'other' }
);

type Span = Held & { from: number; to: number };

export interface Verdict {
  grants: number;
  doubleGrants: string[];
  lostReservations: string[];
  faults: string[];
}

/** `remaining` are the ids of the reservations that the database has at the end. */
export function judge(histories: Entry[][], remaining: number[]): Verdict {
  const spans: Span[] = [];
  const lostReservations: string[] = [];
  const faults: string[] = [];
  for (const history of histories) {
    const certain = new Map<number, Span>();
    for (const entry of [...history, { kind: 'found', at: Infinity, ids: remaining } as const]) {
      if (entry.kind === 'fault') faults.push(entry.what);
      for (const reservation of entry.kind === 'granted' ? entry.reservations : []) {
        if (certain.has(reservation.id)) continue;
        certain.set(reservation.id, { ...reservation, from: entry.at, to: Infinity });
        spans.push(certain.get(reservation.id)!);
      }
      for (const [id, span] of certain) {
        const lost = entry.kind === 'found' && !entry.ids.includes(id);
        if (lost) lostReservations.push(describe(span));
        if (!lost && !(entry.kind === 'giving-up' && entry.ids.includes(id))) continue;
        span.to = entry.at;
        certain.delete(id);
      }
    }
  }
  return { grants: spans.length, doubleGrants: doubleGrantsAmong(spans), lostReservations, faults };
}

function doubleGrantsAmong(spans: Span[]): string[] {
  const covered = new Map(
    [...FILES, ...GLOBS].map((pattern) => {
      const matches = picomatch(pattern.replace(/\/$/, '/**'));
      return [pattern, FILES.filter((file) => matches(file))];
    }),
  );
  const clash = (a: Span, b: Span) =>
    a.owner !== b.owner &&
    (a.exclusive || b.exclusive) &&
    covered.get(a.pattern)!.some((file) => covered.get(b.pattern)!.includes(file));

  const found: string[] = [];
  let open: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    open = open.filter((other) => other.to > span.from);
    for (const other of open) if (clash(span, other)) found.push(`${describe(other)} and ${describe(span)}`);
    open.push(span);
  }
  return found;
}

function describe({ id, owner, pattern }: Held): string {
  return `${id} (${owner}, ${pattern})`;
}
