import { ChevronRight, MessageSquare, Pencil, SquareTerminal } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { find, type SharedState } from '../../src-main/model/queries';
import { counted } from '../../src-main/shared/counted';
import { useSharedState } from '../host/shared-state';
import { IconButton } from '../ui/IconButton';
import { ago } from '../ui/time';
import { MessageDialog, RenameDialog } from './dialogs';
import type { OverviewAgent, MessagePreview, ProjectOverview } from './overview';
import { AgentTitle, agentLabel, agentTitle, goToPane, ownerColour, useTaskOf } from './Owner';
import './agents.css';

interface Props {
  project: ProjectOverview;
  now: number;
}

/** Every pane has an identity. It is an agent once it runs one, or does what agents do. */
function isAgent(state: SharedState, project: ProjectOverview, agent: OverviewAgent): boolean {
  const pane = find(state.panes, agent.windowKey);
  if (!pane || (pane.next ?? pane).agent || pane.programStatus || agent.mail.length > 0) return true;
  return [...project.reservations, ...project.waiters].some(({ owner }) => owner.id === agent.id);
}

export function Agents({ project, now }: Props): ReactNode {
  // By title, so that a card does not move from under the pointer whenever its agent does something.
  const all = useSharedState(
    useShallow((state) =>
      project.agents.toSorted((a, b) => agentLabel(state, a).localeCompare(agentLabel(state, b))),
    ),
  );
  const agents = useSharedState(useShallow((state) => all.filter((agent) => isAgent(state, project, agent))));
  const others = all.filter((agent) => !agents.includes(agent));
  const cards = (members: OverviewAgent[]): ReactNode => (
    <ul className="agent-list">
      {members.map((agent) => (
        <AgentCard key={agent.id} agent={agent} project={project} now={now} />
      ))}
    </ul>
  );
  return (
    <section className="agents" aria-label="Agents" tabIndex={0}>
      <h2 className="view-heading">
        Agents <span>{agents.filter((agent) => agent.active).length} active</span>
      </h2>
      {agents.length === 0 && (
        <p className="view-hint">Each agent that you start in this project appears here.</p>
      )}
      {cards(agents)}
      {others.length > 0 && (
        <details className="other-panes">
          <summary>{counted(others.length, 'other pane')}</summary>
          {cards(others)}
        </details>
      )}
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
  const title = useSharedState((state) => agentTitle(state, agent));
  const name = useSharedState((state) => agentLabel(state, agent));
  const { mail, unread } = agent;
  const [latest] = mail;
  const reservations = project.reservations.filter(({ owner }) => owner.id === agent.id).length;
  const details = [
    task ? title !== agent.name && agent.name : 'outside Mullion',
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
        <h3 title={agent.id}>{title}</h3>
        {buttons.map(({ label, Icon, act }) => (
          <IconButton icon={Icon} key={label} label={label} onClick={act} />
        ))}
      </div>
      <p className="agent-details">{details.filter(Boolean).join(' · ')}</p>
      {latest && (
        <details>
          <summary>
            <ChevronRight size={12} />
            {unread > 0 && <span className="agent-unread">{unread} unread</span>}
            <span className="agent-latest">
              <AgentTitle agent={latest.from} />: {latest.text}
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
          <b>
            <AgentTitle agent={from} />
          </b>
          <time>{ago(at, now)}</time>
          <p>{text}</p>
        </li>
      ))}
    </ul>
  );
}
