import { X } from 'lucide-react';
import { memo, type MouseEvent, type ReactNode } from 'react';
import { STRIP_INSET } from '../../src-main/model/chrome';
import { clamp } from '../../src-main/model/geometry';
import {
  currentBoundsOf,
  shortTitleOf,
  tabOf,
  taskOf,
  titleOf,
  windowOf,
} from '../../src-main/model/queries';
import { markOf } from '../../src-main/model/task-status';
import type { TabId } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { preloadTab } from '../panes/preload';
import { TabBadges } from '../reservations/TabBadges';
import { viewIcon } from '../shell/views';
import { setWindowState } from '../shell/window-state';
import { REASON_LABELS, STATE_LABELS } from '../ui/pane-state';
import { taskColour } from '../ui/task-colour';
import { closeTab } from './closing';
import { numberOf } from './label';
import { TabProgress } from './TabProgress';

const NARROW_TAB = 120;

interface Props {
  id: TabId;
  left: number;
  width: number;
  /** The largest `left` while it is dragged. */
  maxLeft: number;
}

export const Tab = memo(function Tab({ id, left, width, maxLeft }: Props): ReactNode {
  const { id: window } = useFrame();
  const tab = useSharedState((state) => tabOf(state, id));
  const title = useSharedState((state) => titleOf(state, tabOf(state, id)));
  const label = useSharedState((state) => shortTitleOf(state, tabOf(state, id)));
  const number = useSharedState((state) => numberOf(state, window, id));
  const task = useSharedState((state) => (tab.kind === 'terminal' ? taskOf(state, tab.task) : undefined));
  const isActive = useSharedState((state) => windowOf(state, window).activeTab === id);
  const mark = useSharedState((state) => markOf(state, tabOf(state, id)));
  const draggedLeft = useSharedState((state) => {
    const { drag } = state;
    if (drag?.tab !== id || drag.carrier) return null;
    const { x } = currentBoundsOf(state, windowOf(state, window));
    return clamp(drag.pointer.x - drag.grab.x - x, STRIP_INSET, maxLeft);
  });

  const colour = task ? taskColour(task) : 'var(--accent)';
  const taskName = task && !task.implicit && task.name !== title ? task.name : null;
  const status = mark && (mark === 'working' ? STATE_LABELS.working : REASON_LABELS[mark]);
  const needsYou = mark !== null && mark !== 'working' && mark !== 'reservation';
  const Icon = status?.icon ?? (tab.kind === 'view' && viewIcon(tab.view));
  const description = [
    ...new Set([taskName, label, title]),
    status?.label.toLowerCase(),
    needsYou && 'needs you',
  ]
    .filter(Boolean)
    .join(', ');
  // A narrow tab gets its button only once it is active, so a double-click would find it under the pointer.
  const onClose = ({ detail: clicks }: MouseEvent): void => {
    if (clicks <= 1 || width >= NARROW_TAB) void closeTab(window, id);
  };
  return (
    <div
      className="tab"
      role="tab"
      data-tab={id}
      data-attention={needsYou}
      data-reason={needsYou ? mark : undefined}
      data-narrow={width < NARROW_TAB}
      data-dragged={draggedLeft !== null}
      aria-selected={isActive}
      aria-label={description}
      aria-describedby={`badges-${id}`}
      title={description}
      tabIndex={isActive ? 0 : -1}
      style={{ left: draggedLeft ?? left, width, ['--tab-colour' as string]: colour }}
      onPointerEnter={() => preloadTab(id)}
    >
      {Icon ? (
        <Icon size={13} className={mark && !needsYou ? 'tab-progress' : undefined} />
      ) : (
        <span className="task-dot" style={{ background: colour }} />
      )}
      <span className="tab-title" data-number={number}>
        {taskName && <b>{taskName} </b>}
        {label}
      </span>
      <TabBadges tab={tab} />
      {tab.kind === 'terminal' && <TabProgress tab={tab} />}
      {/* ARIA allows no control inside a tab, so keyboard users press Delete instead. */}
      <span className="tab-close" aria-hidden title="Close" onClick={onClose}>
        <X size={13} />
      </span>
    </div>
  );
});

/** Covers a tab while it is renamed. An empty title restores the one that the program sets. */
export function TabNameField({ id, left, width }: Omit<Props, 'maxLeft'>): ReactNode {
  const { id: window } = useFrame();
  const title = useSharedState((state) => titleOf(state, tabOf(state, id)));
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
        // Otherwise the key would reach the terminal, which has focus again by then.
        event.preventDefault();
        stop();
      }}
    />
  );
}
