// Other programs' windows, on the map and in the list below it.
import { Link2, Link2Off } from 'lucide-react';
import type { CSSProperties, MouseEvent, ReactNode } from 'react';
import { describeRect } from '../../src-main/model/drift-text';
import { attachmentOf, foreignWindows } from '../../src-main/model/foreign/queries';
import type { ForeignWindow } from '../../src-main/model/foreign/state';
import type { Rect } from '../../src-main/model/geometry';
import { find, type SharedState } from '../../src-main/model/queries';
import { taskTitle } from '../../src-main/model/task-status';
import { counted } from '../../src-main/shared/counted';
import { attempt } from '../host/commands';
import { useFrame } from '../host/frame';
import { useSharedState } from '../host/shared-state';
import { IconButton } from '../ui/IconButton';
import { pointBelow } from '../ui/menu';
import { taskColour } from '../ui/task-colour';
import { nameOf, showForeignMenu } from './foreign-menu';
import './foreign.css';
import { clampNearMonitors, percentBox } from './projection';
import { useMapDrag } from './use-map-drag';

function ownerOf(state: SharedState, nativeId: number): { name: string | null; tint: CSSProperties } {
  const task = find(state.tasks, attachmentOf(state, nativeId)?.task);
  const tint = { '--tint': task ? taskColour(task) : 'var(--text-dim)' } as CSSProperties;
  return { name: task ? taskTitle(state, task) : null, tint };
}

interface MapProps {
  state: SharedState;
  window: ForeignWindow;
  extent: Rect;
  isHighlighted: boolean;
}

/** It is drawn behind our own windows, which a maximised browser would otherwise hide. */
export function MapForeignWindow({ state, window, extent, isHighlighted }: MapProps): ReactNode {
  const { id: frame } = useFrame();
  const { nativeId, bounds, app } = window;
  const { name: task, tint } = ownerOf(state, nativeId);
  const { dragged, handlers } = useMapDrag(bounds, extent, {
    move: (to) => attempt('window.place', { nativeId, ...to }),
    click: () => showForeignMenu(frame, nativeId),
  });
  const monitors = state.monitors.map((monitor) => monitor.bounds);
  const isRaised = dragged !== null || isHighlighted;
  return (
    <button
      type="button"
      className="map-window map-foreign"
      style={{
        ...percentBox(extent, dragged ?? clampNearMonitors(bounds, monitors)),
        ...tint,
        zIndex: isRaised ? 1000 : 0,
      }}
      title={nameOf(window)}
      aria-haspopup="menu"
      data-foreign={nativeId}
      data-attached={task !== null}
      data-focused={state.foreign.focused === nativeId}
      data-raised={isRaised}
      data-dragged={dragged !== null}
      {...(task === null ? { onClick: () => showForeignMenu(frame, nativeId) } : handlers)}
    >
      <span className="map-content">
        <span className="map-name">
          <b>{nameOf(window)}</b>
          <small>{dragged ? describeRect(dragged) : [app, task].filter(Boolean).join(' · ')}</small>
        </span>
      </span>
      {task !== null && <span className="map-corner" data-corner />}
    </button>
  );
}

/** In an order that stays, so that no row moves when focus does. */
export function ForeignWindowList({ onHover }: { onHover: (window: string | null) => void }): ReactNode {
  const { id: frame } = useFrame();
  const state = useSharedState((state) => state);
  const windows = foreignWindows(state).sort((a, b) => a.app.localeCompare(b.app) || a.nativeId - b.nativeId);
  if (windows.length === 0) return null;
  return (
    <section className="window-list" aria-label="Other programs' windows">
      <h2 className="view-heading">{counted(windows.length, 'window')} of other programs</h2>
      <ul onPointerLeave={() => onHover(null)}>
        {windows.map((window) => {
          const { nativeId, app, shown } = window;
          const { name: task, tint } = ownerOf(state, nativeId);
          const attach = (event: MouseEvent): void =>
            showForeignMenu(frame, nativeId, pointBelow(event.currentTarget));
          const detach = (): void => void attempt('window.detach', { nativeId });
          return (
            <li key={nativeId} style={tint} onPointerEnter={() => onHover(String(nativeId))}>
              <button
                type="button"
                className="window-go"
                title={`Go to window ${nativeId}`}
                onClick={() => void attempt('window.switch', { nativeId })}
              >
                <b>{nameOf(window)}</b>
                {task !== null && <span className="window-owner">{task}</span>}
                <span className="window-tabs">{app}</span>
                {!shown && <em>out of view</em>}
              </button>
              <IconButton
                icon={task === null ? Link2 : Link2Off}
                size={13}
                label={`${task === null ? 'Attach' : 'Detach'} ${nameOf(window)}`}
                onClick={task === null ? attach : detach}
              />
            </li>
          );
        })}
      </ul>
    </section>
  );
}
