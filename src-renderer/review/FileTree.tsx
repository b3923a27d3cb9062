import { useVirtualizer } from '@tanstack/react-virtual';
import { Check, ChevronDown, ChevronRight, MessageSquare, TriangleAlert } from 'lucide-react';
import { useEffect, useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { ChangedFile } from '../../src-main/review/diff';
import type { Notes } from '../../src-main/review/notes';
import { StatusLetter } from './FileHeader';
import { showHidden } from './patch';
import { LineCounts } from './Progress';
import { isViewed } from './rows';
import type { ReviewSession } from './session';
import { treeOf, type TreeRow } from './tree';
import { useProgress } from './use-progress';

const ROW_HEIGHT = 24;
const INDENT = 12;

interface Props {
  session: ReviewSession;
  files: ChangedFile[];
  notes: Notes;
  onShow(this: void, path: string): void;
  onEnter(this: void): void;
}

export function FileTree({ session, files, notes, onShow, onEnter }: Props): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [closed, setClosed] = useState(new Set<string>());
  const current = useStore(session.store, (state) => state.current) ?? files[0]?.path;
  /** A folder that was chosen stays so until the current file changes. */
  const [folder, setFolder] = useState<{ path: string; over: string | undefined } | null>(null);
  const rows = useMemo(() => treeOf(files, closed), [files, closed]);
  const chosen = folder && folder.over === current ? folder.path : current;
  const selected = rows.findLastIndex(({ path, file }) =>
    file ? path === chosen : chosen?.startsWith(path),
  );
  const conflicted = new Set(useProgress(session.task)?.conflicts.flatMap((each) => each.files));
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  useEffect(() => void (selected >= 0 && list.scrollToIndex(selected)), [list, selected]);

  const setOpen = ({ path }: TreeRow, isOpen: boolean): void =>
    setClosed(new Set(isOpen ? [...closed].filter((each) => each !== path) : [...closed, path]));
  const choose = (row: TreeRow | undefined): void => {
    if (!row) return;
    setFolder(row.file ? null : { path: row.path, over: current });
    if (row.file) onShow(row.path);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const row = rows[selected];
    const isOpenFolder = row && !row.file && !closed.has(row.path);
    const actions: Partial<Record<string, () => unknown>> = {
      ArrowDown: () => choose(rows[selected + 1]),
      ArrowUp: () => choose(rows[selected - 1]),
      Home: () => choose(rows[0]),
      End: () => choose(rows.at(-1)),
      ArrowRight: () => row && !row.file && setOpen(row, true),
      ArrowLeft: () =>
        isOpenFolder
          ? setOpen(row, false)
          : choose(rows.slice(0, selected).findLast(({ depth }) => depth < (row?.depth ?? 0))),
      ' ': () => row?.file && session.setViewed(row.file, !isViewed(row.file, notes)),
      Enter: onEnter,
    };
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]?.();
  };

  const items = list.getVirtualItems();
  return (
    <div
      ref={scroller}
      className="review-tree"
      role="tree"
      aria-label="Changed files"
      aria-activedescendant={items.some(({ index }) => index === selected) ? `${id}-${selected}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: list.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const row = rows[index] as TreeRow;
          const { path, name, depth, file } = row;
          const Chevron = closed.has(path) ? ChevronRight : ChevronDown;
          const viewed = file && isViewed(file, notes);
          return (
            <div
              key={path}
              id={`${id}-${index}`}
              role="treeitem"
              aria-level={depth + 1}
              aria-expanded={file ? undefined : !closed.has(path)}
              aria-selected={index === selected}
              data-viewed={viewed}
              title={showHidden(path)}
              style={{ top: start, height: ROW_HEIGHT, paddingLeft: 8 + depth * INDENT }}
              onClick={() => {
                choose(row);
                if (!file) setOpen(row, closed.has(path));
              }}
            >
              {file ? <StatusLetter file={file} /> : <Chevron size={13} aria-hidden />}
              <span className="review-name">{showHidden(name)}</span>
              {conflicted.has(path) && (
                <TriangleAlert size={12} className="review-conflicted" aria-label="conflicts" />
              )}
              {notes.comments.some((each) => each.path === path) && (
                <MessageSquare size={12} aria-label="has comments" />
              )}
              {viewed ? <Check size={13} aria-label="viewed" /> : file && <LineCounts {...file} />}
            </div>
          );
        })}
      </div>
    </div>
  );
}
