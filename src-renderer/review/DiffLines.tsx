import { memo, useEffect, useMemo, useReducer, type MouseEvent, type ReactNode } from 'react';
import { Diff, getChangeKey, type ChangeData, type ChangeEventArgs } from 'react-diff-view';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { asHunk, highlight, tokensOf } from './highlight';
import type { Layout, Row } from './rows';
import { commentOnSelection, selectLine, selectedLines } from './selection';
import type { ReviewSession } from './session';

interface Props {
  session: ReviewSession;
  row: Row & { kind: 'lines' };
  layout: Layout;
}

/** A few lines of one hunk. Pressing a line's number selects it, and letting go comments on the selection. */
export const DiffLines = memo(function DiffLines({ session, row, layout }: Props): ReactNode {
  const { file, hunk, changes } = row;
  const { path, status } = file;
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const tokens = tokensOf(changes);
  const isPlain = tokens === null;
  useEffect(() => {
    const gone = new AbortController();
    if (isPlain) void highlight(path, hunk, changes, gone.signal).then(redraw);
    return () => gone.abort();
  }, [isPlain, path, hunk, changes]);

  const selected = useStore(
    session.store,
    useShallow((state) => {
      const lines = new Set<ChangeData>(state.selection?.path === path ? selectedLines(state) : []);
      return changes.filter((change) => lines.has(change)).map(getChangeKey);
    }),
  );
  const events = useMemo(() => {
    const on =
      (act: (change: ChangeData, event: MouseEvent) => unknown) =>
      ({ change }: ChangeEventArgs, event: MouseEvent) =>
        void (change && event.button === 0 && act(change, event));
    const gutter = {
      onMouseDown: on((change, { shiftKey }) => {
        session.isDragging = true;
        selectLine(session, path, change, shiftKey);
      }),
      onMouseEnter: on((change, { buttons }) => {
        session.isDragging &&= buttons === 1;
        if (session.isDragging && session.state.selection?.path === path)
          selectLine(session, path, change, true);
      }),
      onMouseUp: on(() => {
        if (session.isDragging) commentOnSelection(session);
        session.isDragging = false;
      }),
    };
    return {
      gutter,
      code: { onClick: on((change, { shiftKey }) => selectLine(session, path, change, shiftKey)) },
    };
  }, [session, path]);

  return (
    <Diff
      viewType={layout === 'split' ? 'split' : 'unified'}
      diffType={status === 'added' ? 'add' : status === 'deleted' ? 'delete' : 'modify'}
      hunks={[asHunk(changes)]}
      tokens={tokens}
      selectedChanges={selected}
      gutterEvents={events.gutter}
      codeEvents={events.code}
    />
  );
});
