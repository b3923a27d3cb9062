import { ArrowRightLeft, LockOpen, SquareTerminal, TimerReset } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isRemote } from '../../src-main/shared/is-remote';
import { counted } from '../../src-main/shared/counted';
import { attempt } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { showNotice } from '../host/notices';
import { timeLeft } from '../ui/time';
import { TransferDialog } from './dialogs';
import type { Reservation, ProjectOverview } from './overview';
import { OwnerLink, agentTitle, goToPane, useTaskOf } from './Owner';
import type { FileRow } from './tree';

const EXTENSION_MINUTES = 15;

interface Props {
  row: FileRow | undefined;
  project: ProjectOverview;
  now: number;
}

/** The bar under the tree: the selected row's details and actions. */
export function SelectionBar({ row, project, now }: Props): ReactNode {
  const reservation = row?.reservation ?? row?.coveredBy;
  return (
    <section className="selection" aria-label="Current row">
      {reservation ? (
        <ReservationDetails key={reservation.id} reservation={reservation} project={project} now={now} />
      ) : (
        <NoReservation row={row} project={project} />
      )}
    </section>
  );
}

function NoReservation({ row, project }: Omit<Props, 'now'>): ReactNode {
  if (row?.changes.length) {
    const places = row.changes.map(({ status, checkout }) => `${status} in ${checkout}`);
    return (
      <p>
        <code>{row.path}</code> was {places.join(' and ')}, and nobody has reserved it.
      </p>
    );
  }
  if (project.reservations.length > 0)
    return <p className="view-hint">Select a reservation to extend, transfer or release it.</p>;
  const { root } = project;
  return (
    <>
      <p className="view-hint">
        Nothing is reserved. Agents reserve each file that they edit. With hooks, so do those that you start
        by hand, and git refuses to commit another agent's.
      </p>
      {root && !isRemote(root) && (
        <button type="button" className="view-chip" onClick={() => void installHooks(root)}>
          Install hooks
        </button>
      )}
    </>
  );
}

async function installHooks(folder: string): Promise<void> {
  const done = await attempt('hooks.install', { folder });
  if (done?.changes.length === 0) showNotice('The hooks are installed already.');
  else if (done)
    showNotice(`Changed ${counted(done.changes.length, 'file')}. Restart your agents to use the hooks.`);
}

function ReservationDetails({
  reservation,
  project,
  now,
}: Omit<Props, 'row'> & { reservation: Reservation }): ReactNode {
  const [isTransferring, setTransferring] = useState(false);
  const hasPane = useTaskOf(reservation.owner) !== undefined;
  const { id, pattern, owner, exclusive, reason, expiresAt } = reservation;
  async function release(button: HTMLElement): Promise<void> {
    // The button is about to unmount, so move focus to the tree.
    button.closest('.reservations')?.querySelector<HTMLElement>('[role=tree]')?.focus();
    if ((await attempt('coordination.release', { id }))?.released)
      showNotice(`Released ${pattern} from ${agentTitle(sharedState(), owner)}.`);
  }
  return (
    <>
      <p>
        <code>{pattern}</code> is {exclusive ? 'held' : 'shared'} by <OwnerLink agent={owner} />,{' '}
        {timeLeft(expiresAt, now)}
        {reason && <q>{reason}</q>}
      </p>
      <div className="selection-actions">
        <button type="button" className="view-chip" disabled={!hasPane} onClick={() => goToPane(owner)}>
          <SquareTerminal size={13} />
          Go to pane
        </button>
        <button
          type="button"
          className="view-chip"
          disabled={expiresAt === null}
          onClick={() => void attempt('coordination.renew', { id, ttl: EXTENSION_MINUTES * 60, add: true })}
        >
          <TimerReset size={13} />
          Extend {EXTENSION_MINUTES} min
        </button>
        <button type="button" className="view-chip" onClick={() => setTransferring(true)}>
          <ArrowRightLeft size={13} />
          Transfer…
        </button>
        <button
          type="button"
          className="view-chip"
          onClick={({ currentTarget }) => void release(currentTarget)}
        >
          <LockOpen size={13} />
          Release
        </button>
      </div>
      {isTransferring && (
        <TransferDialog reservation={reservation} project={project} onClose={() => setTransferring(false)} />
      )}
    </>
  );
}
