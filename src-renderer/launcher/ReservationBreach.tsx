import { OctagonAlert } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Checkout } from '../../src-main/commands/projects/launcher-data';
import type { UnreservedChange } from '../../src-main/coordination/files';
import type { Task } from '../../src-main/model/state';
import { taskTitle } from '../../src-main/model/task-status';
import { counted } from '../../src-main/shared/counted';
import { run } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useOverview } from '../reservations/overview';
import { useTaskOf } from '../reservations/Owner';

/** Warns of a task's changes to files that another agent has reserved. */
export function ReservationBreach({ task, checkout }: { task: Task; checkout: Checkout }): ReactNode {
  const [changes, setChanges] = useState<UnreservedChange[]>([]);
  const reservations = useOverview(({ projects }) =>
    projects
      ?.find(({ root }) => root === task.project)
      ?.reservations.map(({ id, owner }) => `${id} ${owner.id}`)
      .join(),
  );
  const changed = JSON.stringify(checkout);
  const folder = task.worktree?.path ?? task.cwd;
  const mayBreach = Boolean(reservations) && checkout.changeCount > 0;

  useEffect(() => {
    if (!mayBreach) return;
    const stop = new AbortController();
    run('coordination.unheld', { scope: folder, here: true }, { signal: stop.signal }).then(
      (found) => setChanges(found.filter(({ reserved_by }) => reserved_by)),
      // The health light reports a store that cannot be read.
      () => undefined,
    );
    return () => stop.abort();
  }, [mayBreach, folder, reservations, changed]);

  const [first] = changes;
  const holder = useOverview(({ projects }) =>
    projects?.flatMap((project) => project.reservations).find(({ id }) => id === first?.reserved_by?.id),
  )?.owner;
  const holdersTask = useTaskOf(holder);
  const name = useSharedState((state) => (holdersTask ? `“${taskTitle(state, holdersTask)}”` : holder?.name));
  if (!mayBreach || !first || !name) return null;
  return (
    <p className="launcher-breach" role="alert" title={changes.map(({ path }) => path).join('\n')}>
      <OctagonAlert size={13} aria-hidden />
      <span className="launcher-clip">
        Changed {first.path}, which {name} has reserved
        {changes.length > 1 && `, and ${counted(changes.length - 1, 'more reserved file')}`}
      </span>
    </p>
  );
}
