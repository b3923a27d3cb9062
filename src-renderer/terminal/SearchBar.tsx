import { CaseSensitive, ChevronDown, ChevronUp, Regex, X } from 'lucide-react';
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { IconButton } from '../ui/IconButton';
import { MAX_COUNTED_MATCHES, type TerminalSearch, type SearchState } from './search';

function summary({ query, isInvalid, index, count }: SearchState): string {
  if (isInvalid) return 'Bad pattern';
  if (count === 0) return query && 'No matches';
  const total = count >= MAX_COUNTED_MATCHES ? `${count}+` : count;
  return index < 0 ? `${total} matches` : `${index + 1} of ${total}`;
}

export function SearchBar({ search }: { search: TerminalSearch }): ReactNode {
  const state = useStore(search.store);
  const field = useRef<HTMLInputElement>(null);

  useEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, [state.openRequests]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') search.close();
    else if (event.key === 'Enter' && event.target === field.current)
      search.find(event.shiftKey ? 'newer' : 'older');
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const { query, matchCase, regex } = state;
  return (
    <div className="terminal-search" role="search" onKeyDown={onKeyDown}>
      <input
        ref={field}
        className="input"
        aria-label="Find in terminal"
        aria-invalid={state.isInvalid}
        placeholder="Find"
        spellCheck={false}
        value={query}
        onChange={(event) => search.change({ query: event.target.value })}
      />
      <output className={query && state.count === 0 ? 'is-empty' : undefined}>{summary(state)}</output>
      <IconButton
        size={15}
        icon={CaseSensitive}
        label="Match case"
        aria-pressed={matchCase}
        onClick={() => search.change({ matchCase: !matchCase })}
      />
      <IconButton
        size={15}
        icon={Regex}
        label="Regular expression"
        aria-pressed={regex}
        onClick={() => search.change({ regex: !regex })}
      />
      <IconButton
        size={15}
        icon={ChevronUp}
        label="Older match (Enter)"
        onClick={() => search.find('older')}
      />
      <IconButton
        size={15}
        icon={ChevronDown}
        label="Newer match (Shift+Enter)"
        onClick={() => search.find('newer')}
      />
      <IconButton size={15} icon={X} label="Close search (Escape)" onClick={() => search.close()} />
    </div>
  );
}
