import { useEffect, useMemo, type ReactNode } from 'react';
import { MoveDetail } from './MoveDetail';
import { MoveList } from './MoveList';
import { followMoves, useMoves } from './moves';
import { MovesToolbar } from './MovesToolbar';
import { useNameOf } from './names';
import { Replay } from './Replay';
import './moves.css';

/** Answers "Why did my window move?": the map as it was, the causes, and the selected one's windows. */
export function MovesTab(): ReactNode {
  const { all, selected, window } = useMoves();
  const nameOf = useNameOf();
  useEffect(followMoves, []);

  const listed = useMemo(
    () =>
      (all ?? []).filter(({ windows }) => window === null || windows.some((each) => each.window === window)),
    [all, window],
  );
  const found = listed.findIndex(({ id }) => id === selected);
  const index = found < 0 ? listed.length - 1 : found;
  const move = listed[index];
  return (
    <div className="drift">
      <MovesToolbar />
      {all && move ? (
        <div className="moves">
          <Replay all={all} listed={listed} index={index} move={move} nameOf={nameOf} />
          <MoveList moves={listed} selected={index} window={window} nameOf={nameOf} />
          <MoveDetail move={move} nameOf={nameOf} />
        </div>
      ) : (
        <p className="drift-empty">{all ? 'No window has moved.' : 'Reading the log…'}</p>
      )}
    </div>
  );
}
