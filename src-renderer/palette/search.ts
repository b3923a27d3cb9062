import fuzzysort from 'fuzzysort';
import type { PaletteEntry } from './page';

const MAX_MATCHES = 100;
/** Low, so that an abbreviation such as "mrgtab" matches. Letters scattered through a title match too, and rank last. */
const MIN_SCORE = 0.2;

export interface Match {
  entry: PaletteEntry;
  /** The indexes of the matched letters. */
  inTitle?: readonly number[];
  inDetail?: readonly number[];
}

export function indexesOf(words: string[], text = ''): number[] {
  return words.flatMap((word) => {
    const start = text.toLowerCase().indexOf(word);
    return start < 0 ? [] : Array.from({ length: word.length }, (_, offset) => start + offset);
  });
}

/**
 * Titles match fuzzily, best first. Details match only by substring, since a long sentence would
 * fuzzy-match almost anything. Empty text matches every entry, in order.
 */
export function searchOver(entries: PaletteEntry[]): (text: string) => Match[] {
  const all = entries.map((entry) => ({ entry }));
  const titles = fuzzysort.snapshot(entries, { key: 'title' });
  // Warm the index now. fuzzysort builds it in idle time, which a hidden page hardly gets, so the first key would lag.
  for (const query of ['e', 'es', 'est', 'e s']) fuzzysort.go(query, titles);
  const lines = entries.map(({ title, detail = '' }) => `${title}\n${detail}`.toLowerCase());
  return (text) => {
    const query = text.trim();
    if (query === '') return all;
    const matches = fuzzysort
      .go(query, titles, { limit: MAX_MATCHES, threshold: MIN_SCORE })
      .map(({ obj, indexes }): Match => ({ entry: obj, inTitle: indexes }));
    const matched = new Set(matches.map(({ entry }) => entry));
    const words = query.toLowerCase().split(/\s+/);
    for (let index = 0; index < entries.length && matches.length < MAX_MATCHES; index++) {
      const entry = entries[index];
      if (!entry || !words.every((word) => lines[index]?.includes(word)) || matched.has(entry)) continue;
      matches.push({
        entry,
        inTitle: indexesOf(words, entry.title),
        inDetail: indexesOf(words, entry.detail),
      });
    }
    return matches;
  };
}
