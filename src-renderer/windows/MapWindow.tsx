import { Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeRect } from '../../src-main/model/drift-text';
import type { Rect } from '../../src-main/model/geometry';
import { needOf } from '../../src-main/model/pane-state';
import { needsAttention, paneOf, tabOf, titleOf, type SharedState } from '../../src-main/model/queries';
import { tile } from '../../src-main/model/splits';
import type { Window, WindowId } from '../../src-main/model/state';
import { counted } from '../../src-main/shared/counted';
import { useDriftFeed } from '../drift/feed';
import { attempt } from '../host/commands';
import { useFrame } from '../host/frame';
import { windowSummaryOf, tintOf } from './window-summary';
import { clampNearMonitors, percentBox } from './projection';
import { useMapDrag } from './use-map-drag';

const UNIT = { x: 0, y: 0, width: 1, height: 1 };
const TABS_SHOWN = 8;
/** As long as the `map-drift` animation. */
const BADGE_MS = 5000;

interface Props {
  state: SharedState;
  window: Window;
  extent: Rect;
  layer: number;
  isHighlighted: boolean;
}

/** A window in miniature: its tabs, and the splits of the active one. */
export function MapWindow({ state, window, extent, layer, isHighlighted }: Props): ReactNode {
  const { name, owner, bounds, isFocused, needsYou, hiddenReason } = windowSummaryOf(state, window);
  const { dragged, handlers } = useMapDrag(bounds, extent, {
    move: (to) => attempt('window.move', { id: window.id, ...to }),
    click: () => attempt('window.raise', { id: window.id }),
    isOwnWindow: useFrame().id === window.id,
  });
  const tab = tabOf(state, window.activeTab);
  const panes =
    tab.kind === 'terminal' ? tile(tab.zoomed ? { leaf: tab.activePane } : tab.splits, UNIT).leaves : [];
  const states = [isFocused && 'focused', window.pinned && 'pinned', needsYou && 'needs you', hiddenReason];
  const shown =
    dragged ??
    clampNearMonitors(
      bounds,
      state.monitors.map((monitor) => monitor.bounds),
    );
  return (
    <button
      type="button"
      className="map-window"
      style={{
        ...percentBox(extent, shown),
        ...tintOf(state, tab),
        zIndex: dragged || isHighlighted ? 1000 : hiddenReason ? 0 : layer,
      }}
      aria-describedby="map-help"
      data-window={window.id}
      data-focused={isFocused}
      data-hidden={hiddenReason !== null}
      data-raised={dragged !== null || isHighlighted}
      data-dragged={dragged !== null}
      {...handlers}
    >
      <span className="visually-hidden">
        {[name, owner, counted(window.tabs.length, 'tab'), describeRect(bounds), ...states]
          .filter(Boolean)
          .join(', ')}
      </span>
      <span className="map-strip" aria-hidden>
        {window.tabs.slice(window.firstShown, window.firstShown + TABS_SHOWN).map((id) => (
          <span
            key={id}
            style={tintOf(state, tabOf(state, id))}
            data-active={id === tab.id}
            data-attention={needsAttention(state, tabOf(state, id))}
          >
            {titleOf(state, tabOf(state, id))}
          </span>
        ))}
      </span>
      <span className="map-content" aria-hidden>
        {panes.map(({ leaf, rect }) => (
          <i
            key={leaf}
            style={percentBox(UNIT, rect)}
            data-attention={needOf(paneOf(state, leaf)) !== null}
          />
        ))}
        <span className="map-name">
          <b>
            {window.pinned && <Pin size={11} />}
            {name}
          </b>
          <small>
            {dragged
              ? describeRect(dragged)
              : (hiddenReason ?? (needsYou ? 'needs you' : isFocused ? 'focused' : ''))}
          </small>
        </span>
      </span>
      <DriftBadge window={window.id} />
      <span className="map-corner" data-corner />
    </button>
  );
}

/** Briefly shows that the window has just needed repair. */
function DriftBadge({ window }: { window: WindowId }): ReactNode {
  const record = useDriftFeed(
    ({ own }) => own.find((row) => row.record.window === window && row.record.severity !== 'info')?.record,
  );
  if (!record || Date.now() - Date.parse(record.lastAt) > BADGE_MS) return null;
  return (
    <span key={record.lastAt} className="map-drift" data-severity={record.severity}>
      {record.kind}: {record.outcome.replace('-', ' ')}
    </span>
  );
}
