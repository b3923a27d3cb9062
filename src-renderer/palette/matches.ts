import { useEffect, useMemo, useState } from 'react';
import type { PaletteEntry, PalettePage } from './page';
import { indexesOf, searchOver, type Match } from './search';

const NONE: PaletteEntry[] = [];
const NO_MATCHES = { matches: [], loading: false };
const plain = (entries: PaletteEntry[] = NONE): Match[] => entries.map((entry) => ({ entry }));

/** The page's entries that match the text. Those that fail to load from main are left out. */
export function useMatches(page: PalettePage, text: string): { matches: Match[]; loading: boolean } {
  const [result, setResult] = useState<{ page: PalettePage; entries: PaletteEntry[] }>();
  const loaded = result?.page === page ? result.entries : page.load ? null : NONE;
  const [suggested, setSuggested] = useState({ text: '', entries: NONE });

  useEffect(() => {
    const load = page.load?.().catch(() => NONE);
    void load?.then((entries) => setResult({ page, entries }));
  }, [page]);

  useEffect(() => {
    let isCurrent = true;
    page.suggest?.(text).then(
      (entries) => isCurrent && setSuggested({ text, entries }),
      () => undefined,
    );
    return () => {
      isCurrent = false;
    };
  }, [page, text]);

  const queried = useQuery(page, text);
  const search = useMemo(() => searchOver([...(page.entries ?? NONE), ...(loaded ?? NONE)]), [page, loaded]);
  const matches = useMemo(() => {
    const typed = plain(text.trim() ? page.typed?.(text) : NONE);
    // Keep stale suggestions while they still match, so that the list does not flicker at each key.
    const matching = suggested.entries.filter(
      ({ completion }) => suggested.text === text || completion?.toLowerCase().startsWith(text.toLowerCase()),
    );
    const found = matching.length > 0 ? plain(matching) : search(text);
    return page.typedLast ? [...found, ...typed] : [...typed, ...found];
  }, [page, search, suggested, text]);
  return queried ?? { matches, loading: loaded === null };
}

/** The last answer stays until the next, so that the list does not flicker. */
function useQuery({ query }: PalettePage, text: string): { matches: Match[]; loading: boolean } | undefined {
  const [answer, setAnswer] = useState({ text: '', matches: plain() });
  useEffect(() => {
    if (!query || !text.trim()) return;
    const asking = new AbortController();
    const words = [text.trim().toLowerCase()];
    void query(text, asking.signal)
      .catch(() => NONE)
      .then((entries) => {
        const matches = entries.map((entry) => ({ entry, inTitle: indexesOf(words, entry.title) }));
        if (!asking.signal.aborted) setAnswer({ text, matches });
      });
    return () => asking.abort();
  }, [query, text]);
  if (!query) return undefined;
  return text.trim() ? { matches: answer.matches, loading: answer.text !== text } : NO_MATCHES;
}
