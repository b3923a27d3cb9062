import { useEffect, useMemo, useState } from 'react';
import type { PaletteEntry, PalettePage } from './page';
import { searchOver, type Match } from './search';

const NONE: PaletteEntry[] = [];
const plain = (entries: PaletteEntry[] = NONE): Match[] => entries.map((entry) => ({ entry }));

/** A page's answers to a text. Those that come from main are left out if it fails to give them. */
export function useMatches(page: PalettePage, text: string): { matches: Match[]; loading: boolean } {
  const [answer, setAnswer] = useState<{ page: PalettePage; entries: PaletteEntry[] }>();
  const loaded = answer?.page === page ? answer.entries : page.load ? null : NONE;
  const [suggested, setSuggested] = useState({ text: '', entries: NONE });

  useEffect(() => {
    const load = page.load?.().catch(() => NONE);
    void load?.then((entries) => setAnswer({ page, entries }));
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

  const search = useMemo(() => searchOver([...(page.entries ?? NONE), ...(loaded ?? NONE)]), [page, loaded]);
  const matches = useMemo(() => {
    const typed = plain(text.trim() ? page.typed?.(text) : NONE);
    // Old suggestions stay while they still fit, so that the list does not blink at each key.
    const fitting = suggested.entries.filter(
      ({ completion }) => suggested.text === text || completion?.toLowerCase().startsWith(text.toLowerCase()),
    );
    const found = fitting.length > 0 ? plain(fitting) : search(text);
    return page.typedLast ? [...found, ...typed] : [...typed, ...found];
  }, [page, search, suggested, text]);
  return { matches, loading: loaded === null };
}
