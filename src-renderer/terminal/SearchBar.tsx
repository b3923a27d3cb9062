import { CaseSensitive, ChevronDown, ChevronUp, Regex, X, type LucideIcon } from 'lucide-react';
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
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
      <Button
        icon={CaseSensitive}
        label="Match case"
        pressed={matchCase}
        onClick={() => search.change({ matchCase: !matchCase })}
      />
      <Button
        icon={Regex}
        label="Regular expression"
        pressed={regex}
        onClick={() => search.change({ regex: !regex })}
      />
      <Button icon={ChevronUp} label="Older match (Enter)" onClick={() => search.find('older')} />
      <Button icon={ChevronDown} label="Newer match (Shift+Enter)" onClick={() => search.find('newer')} />
      <Button icon={X} label="Close search (Escape)" onClick={() => search.close()} />
    </div>
  );
}

interface ButtonProps {
  icon: LucideIcon;
  label: string;
  pressed?: boolean;
  onClick: () => void;
}

function Button({ icon: Icon, label, pressed, onClick }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="icon-button"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      onClick={onClick}
    >
      <Icon size={15} aria-hidden />
    </button>
  );
}
