import type { CSSProperties, ReactNode } from 'react';
import { find, taskOf, terminalTabOf } from '../../src-main/model/queries';
import type { Task } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { taskColour } from '../ui/task-colour';
import type { AgentRef } from './overview';

/** The task of an agent's pane. Agents outside Mullion have none. */
export function useTaskOf(agent: AgentRef | undefined): Task | undefined {
  return useSharedState((state) => {
    const pane = find(state.panes, agent?.windowKey);
    return pane && taskOf(state, terminalTabOf(state, pane.tab).task);
  });
}

export function ownerColour(task: Task | undefined): CSSProperties {
  return { ['--owner' as string]: task ? taskColour(task) : 'var(--text-dim)' };
}

export function goToPane({ windowKey }: AgentRef): void {
  if (windowKey) void attempt('pane.select', { id: windowKey, focus: true });
}

/** An agent's name in its task's colour, linked to its pane if it has one. */
export function OwnerLink({ agent }: { agent: AgentRef }): ReactNode {
  const task = useTaskOf(agent);
  if (!task) return <b className="owner">{agent.name}</b>;
  return (
    <button
      type="button"
      className="owner"
      style={ownerColour(task)}
      title="Go to its pane"
      onClick={() => goToPane(agent)}
    >
      {agent.name}
    </button>
  );
}

export function ReservationMark({ agent, exclusive }: { agent: AgentRef; exclusive: boolean }): ReactNode {
  return (
    <span className="reservation-mark" data-exclusive={exclusive} style={ownerColour(useTaskOf(agent))} />
  );
}
