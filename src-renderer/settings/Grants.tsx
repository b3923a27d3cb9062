import { useEffect, useState, type ReactNode, type SubmitEvent } from 'react';
import { useShallow } from 'zustand/shallow';
import type { GrantSummary } from '../../src-main/commands/app/grant';
import { find } from '../../src-main/model/queries';
import { paneLabel } from '../../src-main/model/task-status';
import { GRANTABLE, type Grantable } from '../../src-main/shared/grants';
import { attempt, follow } from '../host/commands';
import { sharedState, useSharedState } from '../host/shared-state';

const LIFETIMES = { '10m': 'for 10 minutes', '1h': 'for an hour', '8h': 'for 8 hours', '': 'until revoked' };

function labelOf(holder: string): string | undefined {
  const pane = find(sharedState().panes, holder);
  return pane && paneLabel(sharedState(), pane);
}

export function Grants(): ReactNode {
  const [grants, setGrants] = useState<GrantSummary[]>([]);
  const [problem, setProblem] = useState('');
  useEffect(() => follow('grant.watch', {}, setGrants, ({ message }) => setProblem(message)), []);

  return (
    <>
      <p>A pane may read state, coordinate, and act on its own task. Anything more needs a grant from you.</p>
      {problem && (
        <div className="settings-problem" role="alert">
          {problem}
        </div>
      )}
      {grants.map(({ id, holder, name, grant, expiresAt }) => (
        <div key={id} className="settings-row">
          <span>
            {labelOf(holder) ?? name} may {GRANTABLE[grant]}
            <small>{expiresAt ? `Until ${new Date(expiresAt).toLocaleString()}` : 'Until revoked'}</small>
          </span>
          <button className="button" onClick={() => void attempt('grant.revoke', { id })}>
            Revoke
          </button>
        </div>
      ))}
      <GrantForm />
    </>
  );
}

function GrantForm(): ReactNode {
  const tasks = useSharedState(
    useShallow((state) => Object.values(state.tasks).filter((task) => !task.implicit)),
  );
  const panes = useSharedState(
    useShallow((state) =>
      Object.fromEntries(Object.values(state.panes).map((pane) => [pane.id, paneLabel(state, pane)])),
    ),
  );
  const add = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const chosen = (field: string): string =>
      (event.currentTarget.elements.namedItem(field) as HTMLSelectElement).value;
    const holder = chosen('holder') in panes ? { pane: chosen('holder') } : { task: chosen('holder') };
    void attempt('grant.add', {
      ...holder,
      grant: chosen('grant') as Grantable,
      for: chosen('lifetime') || undefined,
    });
  };

  const options = (labels: Record<string, string>, prefix = ''): ReactNode =>
    Object.entries(labels).map(([value, label]) => (
      <option key={value} value={value}>
        {prefix + label}
      </option>
    ));
  return (
    <form className="settings-form" onSubmit={add}>
      <select className="input" name="holder" aria-label="Who" required>
        {options(Object.fromEntries(tasks.map(({ id, name }) => [id, name])), 'Task ')}
        {options(panes, 'Pane ')}
      </select>
      <select className="input" name="grant" aria-label="What">
        {options(GRANTABLE, 'may ')}
      </select>
      <select className="input" name="lifetime" aria-label="How long">
        {options(LIFETIMES)}
      </select>
      <button className="button">Grant</button>
    </form>
  );
}
