import { ArrowRightToLine, PanelLeft, PanelRight, Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeRect } from '../../src-main/model/drift-text';
import { tabOf, titleOf, type SharedState } from '../../src-main/model/queries';
import type { Window, WindowId } from '../../src-main/model/state';
import { counted } from '../../src-main/shared/counted';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { IconButton } from '../ui/IconButton';
import { windowSummaryOf, tintOf } from './window-summary';

const DESTINATIONS = [
  { to: 'left', Icon: PanelLeft, title: 'the left half' },
  { to: 'right', Icon: PanelRight, title: 'the right half' },
  { to: 'next-monitor', Icon: ArrowRightToLine, title: 'the next monitor' },
] as const;

interface Props {
  /** Reports the hovered row's window, which the map draws on top. */
  onHover: (window: WindowId | null) => void;
}

export function WindowList({ onHover }: Props): ReactNode {
  const state = useSharedState((state) => state);
  const windows = Object.values(state.windows).filter((window) => !window.overlay);
  return (
    <section className="window-list" aria-label="Windows">
      <h2 className="view-heading">
        {counted(windows.length, 'window')}
        {state.focus.window === null && <span>another program has focus</span>}
      </h2>
      <ul onPointerLeave={() => onHover(null)}>
        {windows.map((window) => (
          <li
            key={window.id}
            style={tintOf(state, tabOf(state, window.activeTab))}
            onPointerEnter={() => onHover(window.id)}
          >
            <WindowRow state={state} window={window} />
          </li>
        ))}
      </ul>
    </section>
  );
}

function WindowRow({ state, window }: { state: SharedState; window: Window }): ReactNode {
  const { id, pinned } = window;
  const { name, owner, bounds, isFocused, needsYou, hiddenReason } = windowSummaryOf(state, window);
  const tabs = window.tabs.map((tab) => titleOf(state, tabOf(state, tab))).join(' · ');
  const destinations = DESTINATIONS.filter(
    ({ to }) => state.knowsPositions && (to !== 'next-monitor' || state.monitors.length > 1),
  );
  return (
    <>
      <button
        type="button"
        className="window-go"
        title={`Go to window ${id}`}
        onClick={() => void attempt('window.focus', { id })}
      >
        <b>{name}</b>
        <span className="window-owner">{owner}</span>
        <span className="window-tabs">{tabs === name ? '' : tabs}</span>
        {needsYou && <em data-tone="warning">needs you</em>}
        {isFocused && <em data-tone="accent">focused</em>}
        {hiddenReason && <em>{hiddenReason}</em>}
        {state.knowsPositions && <span className="window-bounds">{describeRect(bounds)}</span>}
      </button>
      {destinations.map(({ to, Icon, title }) => (
        <IconButton
          icon={Icon}
          size={13}
          key={to}
          label={`Send ${name} to ${title}`}
          title={`Send to ${title}`}
          onClick={() => void attempt('window.send', { id, to })}
        />
      ))}
      <IconButton
        icon={Pin}
        size={13}
        label={`Pin ${name}`}
        aria-pressed={pinned}
        title="A pinned window is put back when something else moves it"
        onClick={() => void attempt(pinned ? 'window.unpin' : 'window.pin', { id })}
      />
    </>
  );
}
