import fuzzysort from 'fuzzysort';
import type { PaletteEntry } from './page';

/** Nobody scrolls further than this; they type another letter. */
const MOST_MATCHES = 100;
/** Below this, letters that happen to be scattered through a title would match. */
const LEAST_SCORE = 0.2;

export interface Match {
  entry: PaletteEntry;
  /** The indexes of the matched letters. */
  inTitle?: readonly number[];
  inDetail?: readonly number[];
}

function indexesOf(words: string[], text = ''): number[] {
  return words.flatMap((word) => {
    const start = text.toLowerCase().indexOf(word);
    return start < 0 ? [] : Array.from({ length: word.length }, (_, offset) => start + offset);
  });
}

/**
 * Titles match by a few of their letters, and the best come first. Details match only by whole runs, since
 * a long sentence holds almost any letters in order. With no text, all match in their order.
 */
export function searchOver(entries: PaletteEntry[]): (text: string) => Match[] {
  const all = entries.map((entry) => ({ entry }));
  const titles = fuzzysort.snapshot(entries, { key: 'title' });
  // The index is otherwise built in idle time, which a hidden page hardly gets, and the first key would pay for it.
  for (const query of ['e', 'es', 'est', 'e s']) fuzzysort.go(query, titles);
  const lines = entries.map(({ title, detail = '' }) => `${title}\n${detail}`.toLowerCase());
  return (text) => {
    const query = text.trim();
    if (query === '') return all;
    const matches = fuzzysort
      .go(query, titles, { limit: MOST_MATCHES, threshold: LEAST_SCORE })
      .map(({ obj, indexes }): Match => ({ entry: obj, inTitle: indexes }));
    const matched = new Set(matches.map(({ entry }) => entry));
    const words = query.toLowerCase().split(/\s+/);
    for (let index = 0; index < entries.length && matches.length < MOST_MATCHES; index++) {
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
