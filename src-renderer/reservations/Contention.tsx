import { Ban, Hourglass } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { ago, roundedDuration } from '../ui/time';
import type { ProjectOverview } from './overview';
import { OwnerLink } from './Owner';

/** The waiting agents and the recent conflicts. */
export function Contention({
  project: { waiters, conflicts },
  now,
}: {
  project: ProjectOverview;
  now: number;
}): ReactNode {
  if (waiters.length + conflicts.length === 0) return null;
  return (
    <div className="contention" role="group" aria-label="Waits and conflicts" tabIndex={0}>
      {waiters.length > 0 && (
        <section aria-label="Waiting">
          <h2 className="view-heading">Waiting</h2>
          <ul>
            {waiters.map(({ id, owner, pattern, reason, since, waitsFor }) => (
              <li key={id} title={reason}>
                <Hourglass size={12} className="contention-wait" />
                <p>
                  <OwnerLink agent={owner} /> waits for{' '}
                  {waitsFor.map((other, index) => (
                    <Fragment key={other.id}>
                      {index > 0 && ' and '}
                      <OwnerLink agent={other} />
                    </Fragment>
                  ))}
                  {waitsFor.length > 0 && ' to release '}
                  <code>{pattern}</code>
                </p>
                <time>{roundedDuration(now - since)}</time>
              </li>
            ))}
          </ul>
        </section>
      )}
      {conflicts.length > 0 && (
        <section aria-label="Recent conflicts">
          <h2 className="view-heading">Recent conflicts</h2>
          <ul>
            {conflicts.map(({ cursor, at, owner, pattern, blocker, blockerPattern, example, deadlock }) => (
              <li key={cursor} title={`Both match ${example}`}>
                <Ban size={12} className="contention-refusal" />
                <p>
                  <OwnerLink agent={owner} /> wanted <code>{pattern}</code>, but <OwnerLink agent={blocker} />{' '}
                  had {blockerPattern === pattern ? 'it' : <code>{blockerPattern}</code>}
                  {deadlock && ', and waiting would have deadlocked'}
                </p>
                <time>{ago(at, now)}</time>
              </li>
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}
