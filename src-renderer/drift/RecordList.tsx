import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { LABELS, describeDrift } from '../../src-main/model/drift-text';
import { clamp } from '../../src-main/model/geometry';
import { SeverityIcon } from '../ui/SeverityIcon';
import { shortTime } from '../ui/time';
import { useScrollAnchor } from '../ui/use-scroll-anchor';
import { selectRow } from './dashboard';
import { OutcomeLabel } from './OutcomeLabel';
import type { WindowNames, DriftRow } from './rows';

export const ROW_HEIGHT = 26;
const rowHeight = (): number => ROW_HEIGHT;
const idOf = (row: DriftRow): string => `drift-${row.key}`;

/** The row at the top of a scrolled list. It stays in position as rows arrive above it, and through a tear-off. */
let anchor: { key: string; offset: number } | null = null;

/** How many rows down a key moves the selection. */
export function stepOfKey(event: KeyboardEvent): number | undefined {
  const page = Math.max(1, Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 1);
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: page,
    PageUp: -page,
    Home: -Infinity,
    End: Infinity,
  };
  return event.altKey || event.ctrlKey ? undefined : steps[event.key];
}

interface Props {
  rows: DriftRow[];
  /** An index into `rows`, or -1. */
  selected: number;
  names: WindowNames;
}

export function RecordList({ rows, selected, names }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: rowHeight,
    overscan: 6,
  });
  const items = virtualizer.getVirtualItems();

  const { onScroll } = useScrollAnchor(scroller, rows, {
    remember(top) {
      const row = top > 0 ? rows[Math.floor(top / ROW_HEIGHT)] : undefined;
      anchor = row ? { key: row.key, offset: top % ROW_HEIGHT } : null;
    },
    top() {
      const index = anchor ? rows.findIndex((row) => row.key === anchor?.key) : -1;
      return anchor && index >= 0 ? index * ROW_HEIGHT + anchor.offset : 0;
    },
  });

  const revealed = useRef(rows[selected]?.key);
  useEffect(() => {
    if (selected >= 0 && rows[selected]?.key !== revealed.current) virtualizer.scrollToIndex(selected);
    revealed.current = rows[selected]?.key;
  }, [rows, selected, virtualizer]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = stepOfKey(event);
    if (step === undefined) return;
    event.preventDefault();
    const firstShown = Math.ceil(event.currentTarget.scrollTop / ROW_HEIGHT);
    const target = selected < 0 && Number.isFinite(step) ? firstShown : selected + step;
    selectRow(rows[clamp(target, 0, rows.length - 1)]);
  }

  const active = items.some(({ index }) => index === selected) ? rows[selected] : undefined;
  return (
    <div
      ref={scroller}
      className="drift-list"
      role="listbox"
      aria-label="Drift records, newest first"
      aria-activedescendant={active && idOf(active)}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={onScroll}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index }) => {
          const row = rows[index] as DriftRow;
          return (
            <Record
              key={row.key}
              row={row}
              name={names[row.record.window ?? '']}
              index={index}
              total={rows.length}
              isSelected={index === selected}
            />
          );
        })}
      </div>
    </div>
  );
}

interface RecordProps {
  row: DriftRow;
  name: string | undefined;
  index: number;
  total: number;
  isSelected: boolean;
}

const Record = memo(function Record({ row, name, index, total, isSelected }: RecordProps): ReactNode {
  const { record } = row;
  return (
    <div
      id={idOf(row)}
      className="drift-row"
      style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
      role="option"
      aria-selected={isSelected}
      aria-posinset={index + 1}
      aria-setsize={total}
      onClick={() => selectRow(row)}
    >
      <SeverityIcon severity={record.severity} />
      <time dateTime={record.at}>{shortTime(row.time)}</time>
      <b>{LABELS[record.kind]}</b>
      <span className="drift-row-summary">
        {describeDrift(record, name ? `“${name}”` : (record.window ?? undefined))}
      </span>
      {record.count > 1 && <span className="drift-count">×{record.count.toLocaleString()}</span>}
      <OutcomeLabel outcome={record.outcome} />
    </div>
  );
});
