import { TextSearch } from 'lucide-react';
import { find, tabOf, titleOf } from '../../src-main/model/queries';
import { run } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { terminals } from '../terminal';
import type { PaletteEntry, PalettePage } from './page';

const MATCHES_PER_PANE = 50;
/** A row is cut off at its end, so little of the line may come before the match. */
const MAX_LEAD = 30;

function aroundMatch(line: string, query: string): string {
  const text = line.trim();
  const at = text.toLowerCase().indexOf(query.toLowerCase());
  return at > MAX_LEAD ? `…${text.slice(at - MAX_LEAD).toWellFormed()}` : text;
}

/** Finds text in every pane, and jumps to it. `defer` runs an action once the palette has closed. */
export function textSearchPage(defer: (act: () => unknown) => void): PalettePage {
  return {
    prompt: 'Find text in all panes',
    empty: 'Type some text. Every pane is searched, with its scrollback.',
    async query(text, signal) {
      const matches = await run('pane.search', { text, limit: MATCHES_PER_PANE }, { signal });
      const state = sharedState();
      return matches.reverse().flatMap(({ pane: id, ...match }): PaletteEntry[] => {
        const pane = find(state.panes, id);
        if (!pane) return [];
        const jump = async (): Promise<void> => {
          await run('pane.select', { id, focus: true });
          terminals.reveal(id, text, match);
        };
        return [
          {
            key: `${id}:${match.line}`,
            title: aroundMatch(match.text, text),
            kind: titleOf(state, tabOf(state, pane.tab)),
            icon: TextSearch,
            choose: () => defer(jump),
          },
        ];
      });
    },
  };
}
