// The moves, mirrored from main, and which of them the dashboard shows. Kept outside React, to survive a tear-off.
import { create } from 'zustand';
import type { Move } from '../../src-main/model/moves';
import { follow } from '../host/commands';
import { once } from './feed';

interface Moves {
  /** Oldest first. Null until they have been read. */
  all: Move[] | null;
  /** Null follows the newest. */
  selected: string | null;
  /** Only this window's history is listed. */
  window: string | null;
}

export const useMoves = create<Moves>(() => ({ all: null, selected: null, window: null }));

export const followMoves = once(() => {
  const byId = new Map<string, Move>();
  follow('drift.watch-moves', {}, ({ changed, removed }) => {
    for (const id of removed) byId.delete(id);
    for (const move of changed) byId.set(move.id, move);
    useMoves.setState({ all: [...byId.values()] });
  });
});

export function selectMove(move: Move | undefined): void {
  useMoves.setState({ selected: move?.id ?? null });
}

export function showHistoryOf(window: string | null): void {
  useMoves.setState({ window });
}
