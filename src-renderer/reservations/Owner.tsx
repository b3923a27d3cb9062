import type { CSSProperties, ReactNode } from 'react';
import { find, type SharedState } from '../../src-main/model/queries';
import type { Task } from '../../src-main/model/state';
import { paneLabel, paneTitle, taskOfPane } from '../../src-main/model/task-status';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { taskColour } from '../ui/task-colour';
import type { AgentRef } from './overview';

/** The task of an agent's pane. Agents outside Mullion have none. */
export function useTaskOf(agent: AgentRef | undefined): Task | undefined {
  return useSharedState((state) => {
    const pane = find(state.panes, agent?.windowKey);
    return pane && taskOfPane(state, pane);
  });
}

/** Its task's title. An agent outside Mullion, or in a plain shell, has only its name. */
export function agentTitle(state: SharedState, { name, windowKey }: AgentRef): string {
  const pane = find(state.panes, windowKey);
  return pane ? paneTitle(state, { ...pane, name }) : name;
}

/** That title and its name, for where two agents of one task must be told apart. */
export function agentLabel(state: SharedState, { name, windowKey }: AgentRef): string {
  const pane = find(state.panes, windowKey);
  return pane ? paneLabel(state, { ...pane, name }) : name;
}

export function AgentTitle({ agent }: { agent: AgentRef }): ReactNode {
  return useSharedState((state) => agentTitle(state, agent));
}

/** For where only the name is known. No two panes have the same. */
export function NamedAgentTitle({ name }: { name: string | undefined }): ReactNode {
  return useSharedState((state) => {
    const pane = Object.values(state.panes).find((each) => each.name === name);
    return pane ? paneTitle(state, pane) : name;
  });
}

export function ownerColour(task: Task | undefined): CSSProperties {
  return { ['--owner' as string]: task ? taskColour(task) : 'var(--text-dim)' };
}

export function goToPane({ windowKey }: AgentRef): void {
  if (windowKey) void attempt('pane.select', { id: windowKey, focus: true });
}

/** An agent's title in its task's colour, linked to its pane if it has one. */
export function OwnerLink({ agent }: { agent: AgentRef }): ReactNode {
  const task = useTaskOf(agent);
  if (!task) return <b className="owner">{agent.name}</b>;
  return (
    <button
      type="button"
      className="owner"
      style={ownerColour(task)}
      title={`Go to its pane, ${agent.name}`}
      onClick={() => goToPane(agent)}
    >
      <AgentTitle agent={agent} />
    </button>
  );
}

export function ReservationMark({ agent, exclusive }: { agent: AgentRef; exclusive: boolean }): ReactNode {
  return (
    <span className="reservation-mark" data-exclusive={exclusive} style={ownerColour(useTaskOf(agent))} />
  );
}
