import { useVirtualizer } from '@tanstack/react-virtual';
import { useCombobox } from 'downshift';
import { Search } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { clamp } from '../../src-main/model/geometry';
import { useFrame } from '../host/frame';
import { EntryRow } from './EntryRow';
import { useMatches } from './matches';
import type { PaletteEntry, PalettePage } from './page';

const ROW_HEIGHT = 32;
/** The list's size before it is measured, so that the first paint has its rows. */
const INITIAL_RECT = { width: 640, height: 11 * ROW_HEIGHT };

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };

interface Props {
  page: PalettePage;
  /** A notice about the last choice, under the field. */
  notice: ReactNode;
  onChoose: (entry: PaletteEntry) => void;
  onEdit: () => void;
  onBack: () => void;
}

/** A search field, and the page's entries that match it. */
export function Picker({ page, notice, onChoose, onEdit, onBack }: Props): ReactNode {
  const { view } = useFrame();
  const [text, setText] = useState(page.text ?? '');
  const [highlighted, setHighlighted] = useState(0);
  const [isEnterPending, setEnterPending] = useState(false);
  const { matches, loading } = useMatches(page, text);
  const index = Math.min(highlighted, matches.length - 1);
  const list = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: matches.length,
    getScrollElement: () => list.current,
    estimateSize: () => ROW_HEIGHT,
    initialRect: INITIAL_RECT,
    useFlushSync: false,
  });

  const edit = (next: string): void => {
    setText(next);
    setHighlighted(0);
    list.current?.scrollTo({ top: 0 });
    onEdit();
  };

  const { getInputProps, getMenuProps, getItemProps } = useCombobox({
    environment: view,
    items: matches,
    isOpen: true,
    inputValue: text,
    selectedItem: null,
    highlightedIndex: index,
    itemToString: (match) => match?.entry.title ?? '',
    scrollIntoView: () => undefined,
    onStateChange({ type, highlightedIndex: next }) {
      if (type === useCombobox.stateChangeTypes.ItemMouseMove && next !== undefined && next >= 0)
        setHighlighted(next);
    },
  });

  // Enter may be pressed before the entries have loaded.
  useEffect(() => {
    if (!isEnterPending || loading) return;
    setEnterPending(false);
    if (matches[index]) onChoose(matches[index].entry);
  }, [isEnterPending, loading, matches, index, onChoose]);

  /** Downshift reports a move only after the next render, which a quick Enter would overtake. */
  const move = (step: number): void => {
    const count = matches.length;
    if (count === 0) return;
    const next = Math.abs(step) === 1 ? (index + step + count) % count : clamp(index + step, 0, count - 1);
    flushSync(() => setHighlighted(next));
    rows.scrollToIndex(next);
  };

  const onKeyDown = (event: KeyboardEvent & { preventDownshiftDefault?: boolean }): void => {
    if (event.nativeEvent.isComposing) return;
    const entry = matches[index]?.entry;
    const completion = entry?.completion ?? matches[index + 1]?.entry.completion;
    const step = STEPS[event.key];
    // Downshift would close the list at Escape, and take Home and End from the field.
    event.preventDownshiftDefault =
      step !== undefined || ['Enter', 'Escape', 'Home', 'End'].includes(event.key);
    if (step) move(step);
    else if (event.key === 'Enter' && loading && text !== '') setEnterPending(true);
    else if (event.key === 'Enter' && entry) onChoose(entry);
    else if (event.key === 'Tab' && !event.shiftKey && text !== '' && completion) edit(completion);
    else if (event.key === 'Backspace' && text === '' && !event.repeat) onBack();
    else return;
    event.preventDefault();
  };

  return (
    <>
      <div className="finder-field">
        {page.title ? (
          <span className="finder-breadcrumb">{page.title}</span>
        ) : (
          <Search size={16} aria-hidden />
        )}
        <input
          {...getInputProps({
            onKeyDown,
            onChange: (event) => edit(event.currentTarget.value),
          })}
          aria-labelledby={undefined}
          aria-label={[page.title, page.prompt].filter(Boolean).join(': ')}
          aria-expanded={matches.length > 0}
          placeholder={page.prompt}
          spellCheck={false}
          autoFocus
        />
      </div>
      {notice}
      {matches.length === 0 && !loading && (
        <p className="finder-empty" role="status">
          {text.trim() ? 'Nothing matches. Try fewer letters.' : (page.empty ?? 'Type it, and press Enter.')}
        </p>
      )}
      <div
        {...getMenuProps({ ref: list })}
        aria-labelledby={undefined}
        aria-label="Matches"
        className="finder-list"
        tabIndex={-1}
        hidden={matches.length === 0}
      >
        <div role="presentation" style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index: row, start }) => {
            const match = matches[row];
            return (
              match && (
                <div
                  key={row}
                  {...getItemProps({ item: match, index: row, onClick: () => onChoose(match.entry) })}
                  aria-selected={row === index}
                  aria-posinset={row + 1}
                  aria-setsize={matches.length}
                  className="finder-row"
                  style={{ top: start, height: ROW_HEIGHT }}
                  onMouseDown={(event) => event.preventDefault()}
                >
                  <EntryRow {...match} />
                </div>
              )
            );
          })}
        </div>
      </div>
    </>
  );
}
