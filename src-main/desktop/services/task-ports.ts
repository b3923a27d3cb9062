import { runAsOperator, type Host } from '../../commands/respond';

/** Earlier releases gave tasks no ports. If a task's host cannot be reached now, the next start tries again. */
export function assignMissingPorts(host: Host): void {
  for (const { id, worktree, port } of Object.values(host.app.store.state.tasks))
    if (worktree && port === undefined)
      runAsOperator(host, 'task.assign-ports', { id }).catch(() => undefined);
}
