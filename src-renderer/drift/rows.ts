// Drift records as the dashboard filters them. Nothing here touches the DOM or the app.
import type { DriftRecord } from '../../src-main/journal/entries';
import type { DriftKind, Severity } from '../../src-main/model/drift';
import { sentenceOf } from '../../src-main/model/drift-text';

export interface Row {
  key: string;
  time: number;
  record: DriftRecord;
  /** All that a search looks through, in lower case. */
  text: string;
}

export function rowOf(record: DriftRecord): Row {
  const { kind, severity, outcome, window, nativeId, conn_id, id, at } = record;
  const words = [
    kind,
    severity,
    outcome.replace('-', ' '),
    window,
    nativeId,
    conn_id,
    id,
    sentenceOf(record),
  ];
  return { key: `${conn_id}-${id}`, time: Date.parse(at), record, text: words.join(' ').toLowerCase() };
}

/** Rows are kept newest first. A changed record keeps its place. */
export function withChanges(rows: Row[], changed: DriftRecord[]): Row[] {
  const fresh = new Map(changed.map(rowOf).map((row) => [row.key, row]));
  const kept = rows.map((row) => {
    const newer = fresh.get(row.key);
    fresh.delete(row.key);
    return newer ?? row;
  });
  return [...newestFirst([...fresh.values()]), ...kept];
}

export function newestFirst(rows: Row[]): Row[] {
  return rows.toReversed().sort((a, b) => b.time - a.time);
}

export interface Span {
  from: number;
  to: number;
}

export interface Filters {
  search: string;
  /** Empty means every one. */
  kinds: DriftKind[];
  severities: Severity[];
  span: Span | null;
}

export const NO_FILTERS: Filters = { search: '', kinds: [], severities: [], span: null };

export function isFiltering({ search, kinds, severities, span }: Filters): boolean {
  return search.trim() !== '' || kinds.length > 0 || severities.length > 0 || span !== null;
}

export interface Sifted {
  rows: Row[];
  /** Each count leaves out its own filter, so it says what choosing that kind or severity would show. */
  kinds: Partial<Record<DriftKind, number>>;
  severities: Record<Severity, number>;
}

/** By window id. */
export type Names = Partial<Record<string, string>>;

/** A word is found in a record, or in the name of its window. */
function finderOf(word: string, names: Names): (row: Row) => boolean {
  const named = new Set<string | null>(
    Object.keys(names).filter((id) => names[id]?.toLowerCase().includes(word)),
  );
  return ({ text, record }) => text.includes(word) || named.has(record.window);
}

export function sift(all: Row[], { search, kinds, severities, span }: Filters, names: Names): Sifted {
  const finders = search
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => finderOf(word, names));
  const sifted: Sifted = { rows: [], kinds: {}, severities: { info: 0, warn: 0, error: 0 } };
  for (const row of all) {
    if (span && (row.time < span.from || row.time > span.to)) continue;
    if (!finders.every((finds) => finds(row))) continue;
    const { kind, severity } = row.record;
    const hasKind = kinds.length === 0 || kinds.includes(kind);
    const hasSeverity = severities.length === 0 || severities.includes(severity);
    if (hasSeverity) sifted.kinds[kind] = (sifted.kinds[kind] ?? 0) + 1;
    if (hasKind) sifted.severities[severity] += 1;
    if (hasKind && hasSeverity) sifted.rows.push(row);
  }
  return sifted;
}

export function toggled<T>(chosen: T[], item: T): T[] {
  return chosen.includes(item) ? chosen.filter((other) => other !== item) : [...chosen, item];
}
