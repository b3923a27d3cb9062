import { Activity, FolderLock, Monitor, Rocket, Search, Settings, X, type LucideIcon } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { STRIP_INSET } from '../../src-main/model/chrome';
import { clamp } from '../../src-main/model/geometry';
import { coveredBy, tabOf, taskOf, titleOf, windowOf } from '../../src-main/model/queries';
import { markOf } from '../../src-main/model/task-status';
import type { TabId, ViewName } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { TabBadges } from '../reservations/TabBadges';
import { setWindowState } from '../shell/window-state';
import { REASON_LOOKS, STATE_LOOKS } from '../ui/pane-state';
import { taskColour } from '../ui/task-colour';
import { closeTab } from './closing';

const VIEW_ICONS: Record<ViewName, LucideIcon> = {
  launcher: Rocket,
  windows: Monitor,
  drift: Activity,
  reservations: FolderLock,
  settings: Settings,
  'quick-launcher': Search,
};

interface Props {
  id: TabId;
  left: number;
  width: number;
  /** The furthest that it can slide. */
  lastLeft: number;
}

export const Tab = memo(function Tab({ id, left, width, lastLeft }: Props): ReactNode {
  const { id: window } = useFrame();
  const tab = useSharedState((desk) => tabOf(desk, id));
  const title = useSharedState((desk) => titleOf(desk, tabOf(desk, id)));
  const task = useSharedState((desk) => (tab.kind === 'terminal' ? taskOf(desk, tab.task) : undefined));
  const isActive = useSharedState((desk) => windowOf(desk, window).activeTab === id);
  const mark = useSharedState((desk) => markOf(desk, tabOf(desk, id)));
  const heldAt = useSharedState((desk) => {
    const { drag } = desk;
    if (drag?.tab !== id || drag.carrier) return null;
    const { x } = coveredBy(desk, windowOf(desk, window));
    return clamp(drag.pointer.x - drag.grab.x - x, STRIP_INSET, lastLeft);
  });

  const colour = task ? taskColour(task) : 'var(--accent)';
  const taskName = task && !task.implicit && task.name !== title ? task.name : null;
  const look = mark && (mark === 'working' ? STATE_LOOKS.working : REASON_LOOKS[mark]);
  const isCalling = mark !== null && mark !== 'working' && mark !== 'reservation';
  const Icon = look?.icon ?? (tab.kind === 'view' && VIEW_ICONS[tab.view]);
  const description = [taskName, title, look?.label.toLowerCase(), isCalling && 'needs you']
    .filter(Boolean)
    .join(', ');
  return (
    <div
      className="tab"
      role="tab"
      data-tab={id}
      data-calling={isCalling}
      data-reason={isCalling ? mark : undefined}
      data-held={heldAt !== null}
      aria-selected={isActive}
      aria-label={description}
      aria-describedby={`badges-${id}`}
      title={description}
      tabIndex={isActive ? 0 : -1}
      style={{ left: heldAt ?? left, width, ['--tab-colour' as string]: colour }}
    >
      {Icon ? (
        <Icon size={13} className={mark && !isCalling ? 'tab-progress' : undefined} />
      ) : (
        <span className="task-dot" style={{ background: colour }} />
      )}
      <span className="tab-title">
        {taskName && <b>{taskName} </b>}
        {title}
      </span>
      <TabBadges tab={tab} />
      {/* A tab may hold no control of its own, so for the keyboard this is Delete. */}
      <span className="tab-close" aria-hidden title="Close" onClick={() => void closeTab(window, id)}>
        <X size={13} />
      </span>
    </div>
  );
});

/** Lies over a tab while its title is typed. An empty title gives the program its say again. */
export function TabNameField({ id, left, width }: Omit<Props, 'lastLeft'>): ReactNode {
  const { id: window } = useFrame();
  const title = useSharedState((desk) => titleOf(desk, tabOf(desk, id)));
  const stop = (): void => setWindowState(window, { renaming: null });
  return (
    <input
      className="input tab-name-field"
      aria-label="Tab title"
      defaultValue={title}
      maxLength={200}
      autoFocus
      style={{ left, width }}
      onFocus={({ target }) => target.select()}
      onBlur={stop}
      onKeyDown={(event) => {
        if (event.key === 'Enter')
          void attempt('tab.rename', { id, title: event.currentTarget.value.trim() || undefined });
        if (event.key !== 'Enter' && event.key !== 'Escape') return;
        // Or the key would go on to the terminal, which has the keyboard again by then.
        event.preventDefault();
        stop();
      }}
    />
  );
}
