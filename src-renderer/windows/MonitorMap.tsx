import { useEffect, useState, type ReactNode } from 'react';
import { inReadingOrder } from '../../src-main/model/arrange';
import type { FrameId, WindowId } from '../../src-main/model/state';
import { follow } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { MapArea } from './MapArea';
import { MapWindow } from './MapWindow';
import { placeIn, unionOf } from './projection';

/** The monitors to scale, and on them each window as it is stacked. */
export function MonitorMap({ highlighted }: { highlighted: WindowId | null }): ReactNode {
  const desk = useSharedState((whole) => whole);
  const [stacking, setStacking] = useState<FrameId[]>([]);
  useEffect(() => follow('drift.stacking', {}, ({ frames }) => setStacking(frames)), []);

  const monitors = inReadingOrder(desk.monitors);
  const extent = unionOf(monitors.map(({ bounds }) => bounds));
  const windows = Object.values(desk.windows);
  // Without the native probe there is no stacking order, and the order of focus is the best guess at it.
  const frontFirst = [...stacking.map((frame) => desk.frames[frame]?.window), ...desk.focus.recent];
  return (
    <section className="desk-map" aria-label="Map of the monitors">
      <MapArea extent={extent}>
        {monitors.map(({ id, label, bounds, scale }, index) => (
          <div key={id} className="map-monitor" style={placeIn(extent, bounds)}>
            <p>
              <b>{index + 1}</b> {label} {bounds.width}×{bounds.height}
              {scale !== 1 && ` at ${Math.round(scale * 100)}%`}
            </p>
          </div>
        ))}
        {windows.map((window) => (
          <MapWindow
            key={window.id}
            desk={desk}
            window={window}
            extent={extent}
            layer={frontFirst.length - frontFirst.indexOf(window.id)}
            isHighlighted={window.id === highlighted}
          />
        ))}
      </MapArea>
      <p id="map-help" className="view-hint">
        Drag a window to move it, or its corner to resize it; click to raise it. Arrows move it too, and with
        Shift resize it.
      </p>
    </section>
  );
}
