import { History, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeMove, describeWindowMove } from '../../src-main/model/move-text';
import { canBePutBack, type Move, type WindowMove } from '../../src-main/model/moves';
import { attempt } from '../host/commands';
import { IconButton } from '../ui/IconButton';
import { showRecord } from './dashboard';
import { useDriftFeed } from './feed';
import { selectMove, showHistoryOf } from './moves';
import { useWindowNames, type NameOf } from './names';
import { keyOf } from './rows';

export function MoveDetail({ move, nameOf }: { move: Move; nameOf: NameOf }): ReactNode {
  const open = useWindowNames();
  const returnable = move.windows.filter((each) => canBePutBack(each) && each.window in open);
  function putBack(window?: string): void {
    // Putting back is a move too, and must not take the place of this one while others in it are put back.
    selectMove(move);
    void attempt('drift.put-back', { id: move.id, window });
  }
  return (
    <section className="drift-side" aria-label="Selected move" tabIndex={0}>
      <header className="drift-side-head move-head">
        <h2>{describeMove(move)}</h2>
        {returnable.length > 1 && (
          <button type="button" className="view-chip" onClick={() => putBack()}>
            <Undo2 size={13} />
            Put them back
          </button>
        )}
      </header>
      <ul className="move-windows">
        {move.windows.map((each) => (
          <li key={each.window} aria-label={nameOf(each)}>
            <b>{nameOf(each)}</b>
            {returnable.includes(each) && (
              <button type="button" className="view-chip" onClick={() => putBack(each.window)}>
                <Undo2 size={13} />
                Put it back
              </button>
            )}
            <IconButton icon={History} label="Show its history" onClick={() => showHistoryOf(each.window)} />
            <p>
              {describeWindowMove(move, each)}. <RecordLink move={move} window={each} />
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

function RecordLink({ move: { conn_id }, window: { drift } }: { move: Move; window: WindowMove }): ReactNode {
  const key = drift && keyOf({ conn_id, id: drift });
  const row = useDriftFeed(({ own, earlier }) =>
    key ? (own.find((each) => each.key === key) ?? earlier?.find((each) => each.key === key)) : undefined,
  );
  if (!row) return null;
  return (
    <button type="button" className="move-record" title="Show the check" onClick={() => showRecord(row)}>
      {row.record.kind}
    </button>
  );
}
