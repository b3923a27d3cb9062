import { useVirtualizer } from '@tanstack/react-virtual';
import { useId, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { clamp } from '../../src-main/model/geometry';
import { setExpanded, useViewState } from './view-state';
import type { FileRow } from './tree';
import { ROW_HEIGHT, TreeRow } from './TreeRow';
import './tree.css';

interface Props {
  rows: FileRow[];
  /** An index into `rows`, or -1. */
  selected: number;
  now: number;
}

export function FileTree({ rows, selected, now }: Props): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
  });
  const items = virtualizer.getVirtualItems();

  function select(index: number): void {
    const nearest = clamp(index, 0, rows.length - 1);
    useViewState.setState({ selected: rows[nearest]?.key });
    virtualizer.scrollToIndex(nearest);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[selected];
    const page = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 1;
    const parent = (): number =>
      rows.findLastIndex(
        ({ depth, isOpen }, index) => index < selected && isOpen && depth < (row?.depth ?? 0),
      );
    const moves: Record<string, () => void> = {
      ArrowDown: () => select(selected + 1),
      ArrowUp: () => select(selected - 1),
      PageDown: () => select(selected + page),
      PageUp: () => select(selected - page),
      Home: () => select(0),
      End: () => select(rows.length),
      ArrowRight: () =>
        row?.isOpen === false ? setExpanded(row.path, true) : row?.isOpen && select(selected + 1),
      ArrowLeft: () => (row?.isOpen ? setExpanded(row.path, false) : parent() >= 0 && select(parent())),
      Enter: () => row?.isOpen !== undefined && setExpanded(row.path, !row.isOpen),
    };
    if (!Object.hasOwn(moves, event.key) || event.altKey || event.ctrlKey) return;
    event.preventDefault();
    moves[event.key]?.();
  }

  return (
    <div
      ref={scroller}
      className="file-tree"
      role="tree"
      aria-label="Files and their reservations"
      aria-activedescendant={items.some(({ index }) => index === selected) ? `${id}-${selected}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index }) => {
          const row = rows[index] as FileRow;
          return (
            <TreeRow
              key={row.key}
              id={`${id}-${index}`}
              row={row}
              top={index * ROW_HEIGHT}
              isSelected={index === selected}
              now={now}
            />
          );
        })}
      </div>
    </div>
  );
}
