import {
  Asterisk,
  ChevronDown,
  ChevronRight,
  File,
  Folder,
  KeyRound,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../src-main/shared/counted';
import { timeLeft } from '../ui/time';
import { fold, useChoices } from './choices';
import type { Reservation } from './overview';
import { Mark, goTo, ownerColour, useTaskOf } from './Owner';
import type { Row } from './tree';

export const ROW_HEIGHT = 26;
const INDENT = 16;
const MAX_MARKS = 5;
const RUNNING_OUT_MS = 60_000;
const ICONS: Record<Row['kind'], LucideIcon> = {
  folder: Folder,
  file: File,
  pattern: Asterisk,
  lock: KeyRound,
  locks: KeyRound,
};

interface Props {
  id: string;
  row: Row;
  top: number;
  isSelected: boolean;
  now: number;
}

export function TreeRow({ id, row, top, isSelected, now }: Props): ReactNode {
  const { hold, coveredBy, isOpen } = row;
  const owner = (hold ?? coveredBy)?.owner;
  const task = useTaskOf(owner);
  const Icon = ICONS[row.kind];
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const toggle = (): void => void (isOpen !== undefined && fold(row.path, !isOpen));
  return (
    <div
      id={id}
      className="tree-row"
      role="treeitem"
      aria-level={row.depth + 1}
      aria-expanded={isOpen}
      aria-selected={isSelected}
      data-state={hold ? 'held' : coveredBy ? 'covered' : row.changes.length > 0 ? 'changed' : 'free'}
      style={{ top, height: ROW_HEIGHT, paddingLeft: 6 + row.depth * INDENT, ...ownerColour(task) }}
      onClick={() => {
        useChoices.setState({ selected: row.key });
        if (!hold) toggle();
      }}
      onDoubleClick={() => owner && task && goTo(owner)}
    >
      <span className="tree-fold" onClick={hold && toggle}>
        {isOpen !== undefined && <Chevron size={13} />}
      </span>
      <Icon size={14} className="tree-icon" />
      <span className="tree-name" data-kind={row.kind}>
        {row.name}
      </span>
      {isOpen === false && <Inside row={row} />}
      <span className="tree-reason">{hold?.reason}</span>
      {hold && <Holder hold={hold} now={now} />}
      {coveredBy && <span className="tree-covered">under {coveredBy.pattern}</span>}
      {!hold && row.changes[0] && (
        <span className="tree-unheld">
          <TriangleAlert size={12} />
          {row.changes[0].status} without a hold
        </span>
      )}
    </div>
  );
}

function Holder({ hold, now }: { hold: Reservation; now: number }): ReactNode {
  const { owner, exclusive, renewedAt, expiresAt } = hold;
  const left = (expiresAt ?? Infinity) - now;
  const share = expiresAt === null ? 1 : Math.min(1, left / (expiresAt - renewedAt));
  return (
    <>
      <span className="tree-owner">
        <Mark who={owner} exclusive={exclusive} />
        <b>{owner.name}</b>
      </span>
      <span className="tree-mode">{exclusive ? 'exclusive' : 'shared'}</span>
      <span
        className="tree-time"
        data-running-out={left < RUNNING_OUT_MS}
        style={{ ['--share' as string]: share }}
      >
        {timeLeft(expiresAt, now)}
      </span>
    </>
  );
}

/** What a folded folder would otherwise hide. */
function Inside({ row: { inside } }: { row: Row }): ReactNode {
  const label = [
    inside.holds.length > 0 && counted(inside.holds.length, 'hold'),
    inside.changes > 0 && counted(inside.changes, 'unheld change'),
  ].filter(Boolean);
  if (label.length === 0) return null;
  return (
    <span className="tree-inside" role="img" aria-label={label.join(', ')} title={label.join(', ')}>
      {inside.holds.slice(0, MAX_MARKS).map(({ id, owner, exclusive }) => (
        <Mark key={id} who={owner} exclusive={exclusive} />
      ))}
      {inside.holds.length > MAX_MARKS && `+${inside.holds.length - MAX_MARKS}`}
      {inside.changes > 0 && <TriangleAlert size={12} />}
    </span>
  );
}
