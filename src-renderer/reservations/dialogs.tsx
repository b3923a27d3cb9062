import { useState, type ReactNode } from 'react';
import { messageOf } from '../../src-main/shared/errors';
import { run } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { Dialog } from '../ui/Dialog';
import type { Reservation, ProjectOverview, AgentRef } from './overview';
import { AgentTitle, agentLabel } from './Owner';

interface DialogProps {
  project: ProjectOverview;
  onClose: () => void;
}

export function MessageDialog({ to, project, onClose }: DialogProps & { to: AgentRef }): ReactNode {
  const send = (field: Fields): Promise<unknown> =>
    run('mail.send', { scope: project.scope, from: 'operator', to: [to.id], body: field('body') });
  return (
    <FormDialog
      title={`Message ${agentLabel(sharedState(), to)}`}
      verb="Send"
      submit={send}
      onClose={onClose}
    >
      <textarea
        className="input"
        name="body"
        aria-label="Message"
        rows={4}
        required
        data-autofocus
        onKeyDown={({ key, ctrlKey, currentTarget }) =>
          key === 'Enter' && ctrlKey && currentTarget.form?.requestSubmit()
        }
      />
      <p className="view-hint">
        It goes to the agent's inbox. <kbd>Ctrl+Enter</kbd> sends it.
      </p>
    </FormDialog>
  );
}

export function RenameDialog({ agent, project, onClose }: DialogProps & { agent: AgentRef }): ReactNode {
  const rename = (field: Fields): Promise<unknown> =>
    run('identity.rename', {
      scope: project.scope,
      window: agent.windowKey ?? agent.id,
      name: field('name'),
    });
  return (
    <FormDialog
      title={`Rename ${agentLabel(sharedState(), agent)}`}
      verb="Rename"
      submit={rename}
      onClose={onClose}
    >
      <input
        className="input"
        name="name"
        aria-label="Name"
        defaultValue={agent.name}
        required
        data-autofocus
        onFocus={({ target }) => target.select()}
      />
      <p className="view-hint">Its reservations, inbox and contacts stay. Spaces become dashes.</p>
    </FormDialog>
  );
}

export function TransferDialog({
  reservation,
  project,
  onClose,
}: DialogProps & { reservation: Reservation }): ReactNode {
  const others = new Map(
    [...project.waiters.map(({ owner }) => owner), ...project.agents].map((agent) => [
      agent.id,
      agentLabel(sharedState(), agent),
    ]),
  );
  others.delete(reservation.owner.id);
  async function transfer(field: Fields): Promise<void> {
    const parties = { from: reservation.owner.id, to: field('to') };
    const request = { ...parties, scope: project.scope, id: reservation.id, force: field('force') !== '' };
    const { transferred, conflict } = await run('coordination.transfer', request);
    if (transferred === 0) throw new Error(conflict?.message ?? 'That reservation has ended.');
  }
  return (
    <FormDialog title={`Transfer ${reservation.pattern}`} verb="Transfer" submit={transfer} onClose={onClose}>
      <select className="input" name="to" aria-label="New holder" required data-autofocus>
        {[...others].map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
        {others.size === 0 && <option value="">There is no other agent in this project</option>}
      </select>
      <label>
        <input type="checkbox" name="force" /> Also transfer the reservations of{' '}
        <AgentTitle agent={reservation.owner} /> that overlap it
      </label>
    </FormDialog>
  );
}

type Fields = (name: string) => string;

interface FormProps {
  title: string;
  verb: string;
  submit: (field: Fields) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** A failure is shown in the dialog, which keeps what was typed. */
function FormDialog({ title, verb, submit, onClose, children }: FormProps): ReactNode {
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  function onSubmit(form: HTMLFormElement): void {
    if (state.isBusy) return;
    const data = new FormData(form);
    setState({ isBusy: true });
    submit((name) => (data.get(name) as string | null) ?? '').then(onClose, (error: unknown) =>
      setState({ error: messageOf(error) }),
    );
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="reservations-form"
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit(event.currentTarget);
        }}
      >
        {children}
        {state.error && <p role="alert">{state.error}</p>}
        <div className="dialog-buttons">
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button className="button primary" aria-busy={state.isBusy}>
            {verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
