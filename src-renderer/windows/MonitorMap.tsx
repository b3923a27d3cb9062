import { useEffect, useState, type ReactNode } from 'react';
import { inReadingOrder } from '../../src-main/model/arrange';
import { foreignWindows } from '../../src-main/model/foreign/queries';
import type { FrameId, WindowId } from '../../src-main/model/state';
import { follow } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { MapForeignWindow } from './ForeignWindows';
import { MapArea } from './MapArea';
import { MapWindow } from './MapWindow';
import { percentBox, unionOf } from './projection';

/** The monitors to scale, with the windows in stacking order. */
export function MonitorMap({ highlighted }: { highlighted: WindowId | null }): ReactNode {
  const state = useSharedState((state) => state);
  const [stacking, setStacking] = useState<FrameId[]>([]);
  useEffect(() => follow('drift.stacking', {}, ({ frames }) => setStacking(frames)), []);

  const monitors = inReadingOrder(state.monitors);
  const extent = unionOf(monitors.map(({ bounds }) => bounds));
  const windows = Object.values(state.windows);
  const others = foreignWindows(state)
    .filter(({ shown }) => shown)
    .reverse();
  // Without the native probe there is no stacking order, so fall back to the focus order.
  const frontFirst = [...stacking.map((frame) => state.frames[frame]?.window), ...state.focus.recent];
  return (
    <section className="monitor-map" aria-label="Map of the monitors">
      <MapArea extent={extent}>
        {monitors.map(({ id, label, bounds, scale }, index) => (
          <div key={id} className="map-monitor" style={percentBox(extent, bounds)}>
            <p>
              <b>{index + 1}</b> {label} {bounds.width}×{bounds.height}
              {scale !== 1 && ` at ${Math.round(scale * 100)}%`}
            </p>
          </div>
        ))}
        {others.map((window) => (
          <MapForeignWindow
            key={window.nativeId}
            state={state}
            window={window}
            extent={extent}
            isHighlighted={String(window.nativeId) === highlighted}
          />
        ))}
        {windows.map((window) => (
          <MapWindow
            key={window.id}
            state={state}
            window={window}
            extent={extent}
            layer={frontFirst.length - frontFirst.indexOf(window.id)}
            isHighlighted={window.id === highlighted}
          />
        ))}
      </MapArea>
      <p id="map-help" className="view-hint">
        Drag a window to move it, or its corner to resize it; click to raise it. Arrows move it too, and with
        Shift resize it.{others.length > 0 && ' Click another program’s window to attach it to a task.'}
      </p>
    </section>
  );
}
