import type { CSSProperties, ReactNode } from 'react';
import { find, taskOf, terminalTabOf } from '../../src-main/model/queries';
import type { Task } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { taskColour } from '../ui/task-colour';
import type { Who } from './overview';

/** The task of the pane that an agent lives in. Agents outside Mullion have none. */
export function useTaskOf(who: Who | undefined): Task | undefined {
  return useSharedState((desk) => {
    const pane = find(desk.panes, who?.windowKey);
    return pane && taskOf(desk, terminalTabOf(desk, pane.tab).task);
  });
}

export function ownerColour(task: Task | undefined): CSSProperties {
  return { ['--owner' as string]: task ? taskColour(task) : 'var(--text-dim)' };
}

export function goTo({ windowKey }: Who): void {
  if (windowKey) void attempt('pane.select', { id: windowKey, focus: true });
}

/** An agent's name in its task's colour, which leads to its pane if it has one. */
export function Owner({ who }: { who: Who }): ReactNode {
  const task = useTaskOf(who);
  if (!task) return <b className="owner">{who.name}</b>;
  return (
    <button
      type="button"
      className="owner"
      style={ownerColour(task)}
      title="Go to its pane"
      onClick={() => goTo(who)}
    >
      {who.name}
    </button>
  );
}

export function Mark({ who, exclusive }: { who: Who; exclusive: boolean }): ReactNode {
  return <span className="hold-mark" data-exclusive={exclusive} style={ownerColour(useTaskOf(who))} />;
}
