import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { clamp } from '../../src-main/model/geometry';
import { describeMove, describeWindowMove } from '../../src-main/model/move-text';
import type { Move } from '../../src-main/model/moves';
import { shortTime } from '../ui/time';
import { selectMove } from './moves';
import type { NameOf } from './names';
import { ROW_HEIGHT, stepOfKey } from './RecordList';

interface Props {
  /** Oldest first, though they are listed newest first. */
  moves: Move[];
  selected: number;
  /** The window whose history this is. */
  window: string | null;
  nameOf: NameOf;
}

export function MoveList({ moves, selected, window, nameOf }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: moves.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
  });
  const newest = moves.length - 1;
  const selectedId = moves[selected]?.id;
  const selectedRow = newest - selected;
  useEffect(() => virtualizer.scrollToIndex(selectedRow), [selectedRow, virtualizer]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = stepOfKey(event);
    if (step === undefined) return;
    event.preventDefault();
    selectMove(moves[clamp(selected - step, 0, newest)]);
  }

  function summaryOf(move: Move): string {
    const own = move.windows.find((each) => each.window === window);
    return own ? describeWindowMove(move, own) : move.windows.map(nameOf).join(', ');
  }

  const items = virtualizer.getVirtualItems();
  return (
    <div
      ref={scroller}
      className="drift-list"
      role="listbox"
      aria-label="Why windows moved, newest first"
      aria-activedescendant={items.some(({ index }) => index === selectedRow) ? selectedId : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const move = moves[newest - index] as Move;
          return (
            <div
              key={move.id}
              id={move.id}
              className="drift-row"
              style={{ top: start, height: ROW_HEIGHT }}
              role="option"
              aria-selected={move.id === selectedId}
              aria-posinset={index + 1}
              aria-setsize={moves.length}
              onClick={() => selectMove(move)}
            >
              <time dateTime={move.at}>{shortTime(Date.parse(move.at))}</time>
              <span className="move-cause">{describeMove(move)}</span>
              <span className="drift-row-summary">{summaryOf(move)}</span>
            </div>
          );
        })}
      </div>
    </div>
  );
}
