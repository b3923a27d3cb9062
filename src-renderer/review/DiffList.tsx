import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual';
import {
  useCallback,
  useEffect,
  useImperativeHandle,
  useMemo,
  useRef,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  type Ref,
} from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { ChangedFile } from '../../src-main/review/diff';
import type { Notes } from '../../src-main/review/notes';
import { counted } from '../../src-main/shared/counted';
import { useFrame } from '../host/frame';
import { useScrollAnchor } from '../ui/use-scroll-anchor';
import { CommentBox } from './CommentBox';
import { DiffLines } from './DiffLines';
import { FileHeader } from './FileHeader';
import { HEADER_HEIGHT, isViewed, rowsOf, type Layout, type Row } from './rows';
import { commentOnSelection, cursorOf, openInEditor, selectLine } from './selection';
import type { ReviewSession } from './session';

export interface DiffListHandle {
  show(path: string): void;
  focus(): void;
}

interface Props {
  session: ReviewSession;
  files: ChangedFile[];
  notes: Notes;
  layout: Layout;
  ref: Ref<DiffListHandle>;
}

/** Every file's diff in one scrolling list. */
export function DiffList({ session, files, notes, layout, ref }: Props): ReactNode {
  const { id: window, view } = useFrame();
  const scroller = useRef<HTMLDivElement>(null);
  const shown = useStore(
    session.store,
    useShallow(({ patches, folded, whole, asked }) => ({ patches, folded, whole, asked })),
  );
  const rows = useMemo(() => rowsOf(files, { ...shown, notes }, layout), [files, shown, notes, layout]);
  const headers = useMemo(
    () => new Map(rows.flatMap((row, index) => (row.kind === 'header' ? [[row.file.path, index]] : []))),
    [rows],
  );
  const headerOver = useCallback(
    (index: number) => headers.get(rows[index]?.file?.path ?? ''),
    [headers, rows],
  );
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => rows[index]?.height ?? 0,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    overscan: 2,
    scrollPaddingStart: HEADER_HEIGHT,
    // The header of the file at the top stays drawn, and sticks there.
    rangeExtractor: useCallback(
      (range: Range) => {
        const indexes = [headerOver(range.startIndex) ?? [], defaultRangeExtractor(range)].flat();
        return [...new Set(indexes)].sort((a, b) => a - b);
      },
      [headerOver],
    ),
  });
  const items = list.getVirtualItems();
  const stuck = headerOver(list.range?.startIndex ?? 0);
  const startOf = (index: number | undefined): number => list.measurementsCache[index ?? -1]?.start ?? 0;

  useEffect(() => session.load(items.flatMap(({ index }) => rows[index]?.file ?? [])));

  const topOfPosition = (): number | undefined => {
    const { position } = session;
    const index = headers.get(position?.path ?? '');
    if (!position || index === undefined) return undefined;
    const next = rows.findIndex((row, at) => at > index && row.kind === 'header');
    const end = next < 0 ? list.getTotalSize() : startOf(next);
    // The file may have been folded, or have shrunk.
    return startOf(index) + (startOf(index) + position.offset < end ? position.offset : 0);
  };
  const remember = (top: number): void => {
    const path = rows[list.getVirtualItemForOffset(top)?.index ?? 0]?.file?.path;
    session.position =
      path === undefined || top === 0 ? null : { path, offset: top - startOf(headers.get(path)) };
    // The last files cannot reach the top, so the one that was chosen stays the current one.
    const isAtEnd = top + (scroller.current?.clientHeight ?? 0) >= list.getTotalSize() - 1;
    const isChosenInView = startOf(headers.get(session.state.current ?? '')) >= top;
    if (!isAtEnd || !isChosenInView) session.store.setState({ current: path ?? null });
  };
  const { onScroll, restore } = useScrollAnchor(scroller, rows, { remember, top: topOfPosition });

  const show = (path: string): void => {
    session.position = { path, offset: 0 };
    session.store.setState({ current: path, selection: null });
    restore();
  };
  const focus = (): void => scroller.current?.focus();
  useImperativeHandle(ref, () => ({ show, focus }));

  function moveCursor(step: 1 | -1, extend: boolean): void {
    const cursor = cursorOf(session.state);
    const lines = rows.flatMap((row, index) =>
      row.kind === 'lines' ? row.changes.map((change) => ({ change, index, path: row.file.path })) : [],
    );
    const top = list.getVirtualItemForOffset((scroller.current?.scrollTop ?? 0) + HEADER_HEIGHT)?.index ?? 0;
    const at = lines.findIndex(({ change }) => change === cursor);
    const isInView = items.some(({ index }) => index === lines[at]?.index);
    const next = isInView ? lines[at + step] : lines.find(({ index }) => index >= top);
    if (!next) return;
    selectLine(session, next.path, next.change, extend);
    list.scrollToIndex(next.index);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { target, ctrlKey, altKey, metaKey, shiftKey } = event;
    const isOwn = target === scroller.current;
    if ((target as Element).tagName === 'TEXTAREA' || ctrlKey || altKey || metaKey) return;
    const { selection, current } = session.state;
    const at = Math.max(
      0,
      files.findIndex(({ path }) => path === (selection?.path ?? current)),
    );
    const file = files[at];
    const showFile = (index: number): void => void (files[index] && show(files[index].path));
    const actions: Partial<Record<string, () => unknown>> = {
      arrowdown: () => moveCursor(1, shiftKey),
      arrowup: () => moveCursor(-1, shiftKey),
      j: () => moveCursor(1, shiftKey),
      k: () => moveCursor(-1, shiftKey),
      n: () => showFile(at + 1),
      p: () => showFile(at - 1),
      c: () => commentOnSelection(session),
      e: () => file && openInEditor(session, file, window),
      v() {
        const wasViewed = file && isViewed(file, notes);
        if (file) session.setViewed(file, !wasViewed);
        if (!wasViewed) showFile(at + 1);
      },
      escape: () => session.store.setState({ selection: null }),
      ...(isOwn && { enter: () => commentOnSelection(session) }),
    };
    const act = actions[event.key.toLowerCase()];
    if (!act) return;
    event.preventDefault();
    // A button that has the keyboard may scroll out of the list.
    focus();
    act();
  }

  /** Side by side, text is selected in the column where the press was. */
  function onMouseDown({ target, currentTarget }: MouseEvent<HTMLElement>): void {
    const cell = (target as Element).closest<HTMLTableCellElement>('.diff-split .diff-code');
    if (cell) currentTarget.dataset.column = cell.nextElementSibling ? 'old' : 'new';
  }

  useEffect(() => {
    const { activeElement, body } = view.document;
    if (activeElement === body || activeElement?.contains(scroller.current)) scroller.current?.focus();
  }, [view]);

  function contentOf(row: Row): ReactNode {
    switch (row.kind) {
      case 'header':
        return <FileHeader session={session} file={row.file} notes={notes} />;
      case 'lines':
        return <DiffLines session={session} row={row} layout={layout} />;
      case 'comment':
        return <CommentBox session={session} row={row} onDone={focus} />;
      case 'gap':
        return (
          <button className="review-gap" tabIndex={-1} onClick={() => session.toggle('whole', row.file.path)}>
            <span>{counted(row.hunk.skipped, 'unchanged line')}</span>
            <code>{row.hunk.heading}</code>
          </button>
        );
      case 'note':
        return <p className="review-note">{row.text}</p>;
      case 'large':
        return (
          <p className="review-note">
            A large change.
            <button className="view-chip" onClick={() => session.toggle('asked', row.file.path)}>
              Show {counted(row.file.added + row.file.removed, 'line')}
            </button>
          </p>
        );
      case 'loading':
        return <div style={{ height: row.height }} aria-busy />;
    }
  }

  return (
    <div
      ref={scroller}
      className="review-list"
      role="region"
      aria-label="Changes"
      tabIndex={0}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
      onMouseDown={onMouseDown}
    >
      <div style={{ height: list.getTotalSize() }}>
        {items.map(({ index, key, start }) => (
          <div
            key={key}
            ref={list.measureElement}
            className="review-row"
            data-index={index}
            data-stuck={index === stuck || undefined}
            style={{ top: index === stuck ? 0 : start }}
          >
            {rows[index] && contentOf(rows[index])}
          </div>
        ))}
      </div>
    </div>
  );
}
