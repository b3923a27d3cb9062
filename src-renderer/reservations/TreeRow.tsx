import {
  Asterisk,
  ChevronDown,
  ChevronRight,
  File,
  Folder,
  KeyRound,
  OctagonAlert,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { lastSegment } from '../../src-main/model/queries';
import { counted } from '../../src-main/shared/counted';
import { timeLeft } from '../ui/time';
import { setExpanded, useViewState } from './view-state';
import type { Reservation } from './overview';
import { AgentTitle, NamedAgentTitle, ReservationMark, goToPane, ownerColour, useTaskOf } from './Owner';
import type { FileRow } from './tree';

export const ROW_HEIGHT = 26;
const INDENT = 16;
const MAX_MARKS = 5;
const EXPIRING_MS = 60_000;
const ICONS: Record<FileRow['kind'], LucideIcon> = {
  folder: Folder,
  file: File,
  pattern: Asterisk,
  lock: KeyRound,
  locks: KeyRound,
};

interface Props {
  id: string;
  row: FileRow;
  top: number;
  isSelected: boolean;
  now: number;
}

export function TreeRow({ id, row, top, isSelected, now }: Props): ReactNode {
  const { reservation, coveredBy, isOpen } = row;
  const owner = (reservation ?? coveredBy)?.owner;
  const task = useTaskOf(owner);
  const breach = row.changes.find(({ reserved_by }) => reserved_by);
  const Icon = ICONS[row.kind];
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const toggle = (): void => void (isOpen !== undefined && setExpanded(row.path, !isOpen));
  return (
    <div
      id={id}
      className="tree-row"
      role="treeitem"
      aria-level={row.depth + 1}
      aria-expanded={isOpen}
      aria-selected={isSelected}
      data-state={
        reservation ? 'reserved' : coveredBy ? 'covered' : row.changes.length > 0 ? 'changed' : 'free'
      }
      style={{ top, height: ROW_HEIGHT, paddingLeft: 6 + row.depth * INDENT, ...ownerColour(task) }}
      onClick={() => {
        useViewState.setState({ selected: row.key });
        if (!reservation) toggle();
      }}
      onDoubleClick={() => owner && task && goToPane(owner)}
    >
      <span className="tree-toggle" onClick={reservation && toggle}>
        {isOpen !== undefined && <Chevron size={13} />}
      </span>
      <Icon size={14} className="tree-icon" />
      <span className="tree-name" data-kind={row.kind}>
        {row.name}
      </span>
      {isOpen === false && <FolderSummary row={row} />}
      <span className="tree-reason">{reservation?.reason}</span>
      {row.conflicts.length > 0 && (
        <span className="tree-breach" title={row.conflicts.join('\n')}>
          <OctagonAlert size={12} />
          {row.conflicts[0]}
          {row.conflicts.length > 1 && `, and ${row.conflicts.length - 1} more`}
        </span>
      )}
      {reservation && <Holder reservation={reservation} now={now} />}
      {coveredBy && !breach && <span className="tree-covered">under {coveredBy.pattern}</span>}
      {breach && (
        <span className="tree-breach" title={breach.checkout}>
          <OctagonAlert size={12} />
          {breach.status} in {lastSegment(breach.checkout)}, but reserved by{' '}
          <NamedAgentTitle name={breach.reserved_by?.name} />
        </span>
      )}
      {!reservation && !breach && row.conflicts.length === 0 && row.changes[0] && (
        <span className="tree-unreserved">
          <TriangleAlert size={12} />
          {row.changes[0].status} without a reservation
        </span>
      )}
    </div>
  );
}

function Holder({ reservation, now }: { reservation: Reservation; now: number }): ReactNode {
  const { owner, exclusive, renewedAt, expiresAt } = reservation;
  const left = (expiresAt ?? Infinity) - now;
  const fraction = expiresAt === null ? 1 : Math.min(1, left / (expiresAt - renewedAt));
  return (
    <>
      <span className="tree-owner">
        <ReservationMark agent={owner} exclusive={exclusive} />
        <b title={owner.name}>
          <AgentTitle agent={owner} />
        </b>
      </span>
      <span className="tree-mode">{exclusive ? 'exclusive' : 'shared'}</span>
      <span
        className="tree-time"
        data-running-out={left < EXPIRING_MS}
        style={{ ['--fraction' as string]: fraction }}
      >
        {timeLeft(expiresAt, now)}
      </span>
    </>
  );
}

/** Summarises the contents of a collapsed folder. */
function FolderSummary({ row: { inside } }: { row: FileRow }): ReactNode {
  const label = [
    inside.reservations.length > 0 && counted(inside.reservations.length, 'reservation'),
    inside.conflicts > 0 && counted(inside.conflicts, 'conflict'),
    inside.changes > 0 && counted(inside.changes, 'unreserved change'),
  ].filter(Boolean);
  if (label.length === 0) return null;
  return (
    <span className="tree-summary" role="img" aria-label={label.join(', ')} title={label.join(', ')}>
      {inside.reservations.slice(0, MAX_MARKS).map(({ id, owner, exclusive }) => (
        <ReservationMark key={id} agent={owner} exclusive={exclusive} />
      ))}
      {inside.reservations.length > MAX_MARKS && `+${inside.reservations.length - MAX_MARKS}`}
      {inside.changes + inside.conflicts > 0 && <TriangleAlert size={12} />}
    </span>
  );
}
