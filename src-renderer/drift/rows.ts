// Sorts and filters drift records for the dashboard, with no DOM or app state.
import type { DriftRecord } from '../../src-main/journal/entries';
import type { DriftKind, Severity } from '../../src-main/model/drift';
import { LABELS, OUTCOME_LABELS, sentenceOf } from '../../src-main/model/drift-text';

export interface DriftRow {
  key: string;
  time: number;
  /** Higher for a row that arrived or changed later, whatever the clock says. */
  revision: number;
  record: DriftRecord;
  /** The searchable text, in lower case. */
  text: string;
}

let lastRevision = 0;

export function keyOf({ conn_id, id }: Pick<DriftRecord, 'conn_id' | 'id'>): string {
  return `${conn_id}-${id}`;
}

export function rowOf(record: DriftRecord): DriftRow {
  const { kind, severity, outcome, window, nativeId, conn_id, id, at } = record;
  const words = [
    kind,
    LABELS[kind],
    severity,
    outcome.replace('-', ' '),
    OUTCOME_LABELS[outcome],
    window,
    nativeId,
    conn_id,
    id,
    sentenceOf(record),
  ];
  return {
    key: keyOf(record),
    time: Date.parse(at),
    revision: ++lastRevision,
    record,
    text: words.join(' ').toLowerCase(),
  };
}

/** Rows are kept newest first. A changed record keeps its position. */
export function withChanges(rows: DriftRow[], changed: DriftRecord[]): DriftRow[] {
  const fresh = new Map(changed.map(rowOf).map((row) => [row.key, row]));
  const kept = rows.map((row) => {
    const newer = fresh.get(row.key);
    fresh.delete(row.key);
    return newer ?? row;
  });
  return [...newestFirst([...fresh.values()]), ...kept];
}

export function newestFirst(rows: DriftRow[]): DriftRow[] {
  return rows.toReversed().sort((a, b) => b.time - a.time);
}

export interface TimeSpan {
  from: number;
  to: number;
}

export interface DriftFilters {
  search: string;
  /** Empty means all. */
  kinds: DriftKind[];
  severities: Severity[];
  span: TimeSpan | null;
}

export const NO_FILTERS: DriftFilters = { search: '', kinds: [], severities: [], span: null };

export function isFiltering({ search, kinds, severities, span }: DriftFilters): boolean {
  return search.trim() !== '' || kinds.length > 0 || severities.length > 0 || span !== null;
}

export interface FilteredRows {
  rows: DriftRow[];
  /** Each count leaves out its own filter, so it says what choosing that kind or severity would show. */
  kinds: Partial<Record<DriftKind, number>>;
  severities: Record<Severity, number>;
}

/** By window id. */
export type WindowNames = Partial<Record<string, string>>;

/** Matches the word in a record, or in the name of its window. */
function matcherFor(word: string, names: WindowNames): (row: DriftRow) => boolean {
  const named = new Set<string | null>(
    Object.keys(names).filter((id) => names[id]?.toLowerCase().includes(word)),
  );
  return ({ text, record }) => text.includes(word) || named.has(record.window);
}

export function filterRows(
  all: DriftRow[],
  { search, kinds, severities, span }: DriftFilters,
  names: WindowNames,
): FilteredRows {
  const matchers = search
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => matcherFor(word, names));
  const filtered: FilteredRows = { rows: [], kinds: {}, severities: { info: 0, warn: 0, error: 0 } };
  for (const row of all) {
    if (span && (row.time < span.from || row.time > span.to)) continue;
    if (!matchers.every((matches) => matches(row))) continue;
    const { kind, severity } = row.record;
    const hasKind = kinds.length === 0 || kinds.includes(kind);
    const hasSeverity = severities.length === 0 || severities.includes(severity);
    if (hasSeverity) filtered.kinds[kind] = (filtered.kinds[kind] ?? 0) + 1;
    if (hasKind) filtered.severities[severity] += 1;
    if (hasKind && hasSeverity) filtered.rows.push(row);
  }
  return filtered;
}

export function toggled<T>(chosen: T[], item: T): T[] {
  return chosen.includes(item) ? chosen.filter((other) => other !== item) : [...chosen, item];
}
