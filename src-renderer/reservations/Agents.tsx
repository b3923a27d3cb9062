import { ChevronRight, MessageSquare, Pencil, SquareTerminal } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { counted } from '../../src-main/shared/counted';
import { IconButton } from '../ui/IconButton';
import { ago } from '../ui/time';
import { MessageDialog, RenameDialog } from './dialogs';
import type { OverviewAgent, MessagePreview, ProjectOverview } from './overview';
import { goToPane, ownerColour, useTaskOf } from './Owner';
import './agents.css';

interface Props {
  project: ProjectOverview;
  now: number;
}

export function Agents({ project, now }: Props): ReactNode {
  // By name, so that a card does not move from under the pointer whenever its agent does something.
  const agents = project.agents.toSorted((a, b) => a.name.localeCompare(b.name));
  return (
    <section className="agents" aria-label="Agents" tabIndex={0}>
      <h2 className="view-heading">
        Agents <span>{agents.filter((agent) => agent.active).length} active</span>
      </h2>
      {agents.length === 0 && (
        <p className="view-hint">Each pane that you open in this project appears here.</p>
      )}
      <ul className="agent-list">
        {agents.map((agent) => (
          <AgentCard key={agent.id} agent={agent} project={project} now={now} />
        ))}
      </ul>
      {project.operatorMail.length > 0 && (
        <>
          <h2 className="view-heading">Mail to you</h2>
          <Messages
            messages={project.operatorMail.map((message) => ({ ...message, read: true }))}
            now={now}
          />
        </>
      )}
    </section>
  );
}

function AgentCard({ agent, project, now }: Props & { agent: OverviewAgent }): ReactNode {
  const [dialog, setDialog] = useState<'message' | 'rename' | null>(null);
  const task = useTaskOf(agent);
  const { name, mail, unread } = agent;
  const reservations = project.reservations.filter(({ owner }) => owner.id === agent.id).length;
  const details = [
    task ? !task.implicit && task.name : 'outside Mullion',
    reservations > 0 && counted(reservations, 'reservation'),
    `seen ${ago(agent.lastActiveAt, now)}`,
  ];
  const buttons = [
    { label: `Go to ${name}`, Icon: SquareTerminal, act: () => goToPane(agent), applies: task !== undefined },
    { label: `Message ${name}`, Icon: MessageSquare, act: () => setDialog('message'), applies: true },
    {
      label: `Rename ${name}`,
      Icon: Pencil,
      act: () => setDialog('rename'),
      applies: agent.windowKey !== null,
    },
  ].filter(({ applies }) => applies);
  const close = (): void => setDialog(null);

  return (
    <li className="agent" aria-label={name} data-active={agent.active} style={ownerColour(task)}>
      <div className="agent-head">
        <h3 title={agent.id}>{name}</h3>
        {buttons.map(({ label, Icon, act }) => (
          <IconButton icon={Icon} key={label} label={label} onClick={act} />
        ))}
      </div>
      <p className="agent-details">{details.filter(Boolean).join(' · ')}</p>
      {mail.length > 0 && (
        <details>
          <summary>
            <ChevronRight size={12} />
            {unread > 0 && <span className="agent-unread">{unread} unread</span>}
            <span className="agent-latest">
              {mail[0]?.from.name}: {mail[0]?.text}
            </span>
          </summary>
          <Messages messages={mail} now={now} />
        </details>
      )}
      {dialog === 'message' && <MessageDialog to={agent} project={project} onClose={close} />}
      {dialog === 'rename' && <RenameDialog agent={agent} project={project} onClose={close} />}
    </li>
  );
}

function Messages({ messages, now }: { messages: MessagePreview[]; now: number }): ReactNode {
  return (
    <ul className="messages">
      {messages.map(({ id, from, at, text, read }) => (
        <li key={id} data-read={read}>
          <b>{from.name}</b>
          <time>{ago(at, now)}</time>
          <p>{text}</p>
        </li>
      ))}
    </ul>
  );
}
