import type { ReactNode } from 'react';
import type { DriftRecord } from '../../src-main/journal/entries';
import { centreOf, sameRect, type Rect } from '../../src-main/model/geometry';
import { find } from '../../src-main/model/queries';
import { useSharedState } from '../host/shared-state';
import { MapArea } from '../windows/MapArea';
import { clampNearMonitors, percentBox, unionOf } from '../windows/projection';

/** Expected and observed bounds, on the monitors as they were at the time. */
export function EvidenceMap({ record }: { record: DriftRecord }): ReactNode {
  const { monitors } = record;
  const present = useSharedState((state) => find(state.windows, record.window)?.bounds);
  const near = (bounds: Rect | undefined): Rect | undefined => bounds && clampNearMonitors(bounds, monitors);
  const [expected, observed] = [near(record.expected.bounds), near(record.observed.bounds)];
  // Focus drift has no bounds, so show where its window is now.
  const subject = expected ?? (observed ? undefined : near(present));
  if (!subject && !observed) return null;

  // The arrow shows how the window moved: away from the expected bounds, or towards them after a monitor change.
  const isMonitorChange = record.kind === 'MonitorChanged';
  const extent = unionOf([...monitors, subject, observed].filter((rect) => rect !== undefined));
  return (
    <div
      className="evidence"
      style={{ aspectRatio: extent.width / extent.height }}
      role="img"
      aria-label="Expected against observed, on the monitors"
    >
      <MapArea extent={extent}>
        {monitors.map((bounds, index) => (
          <div key={index} className="map-monitor" style={percentBox(extent, bounds)} />
        ))}
        {subject && (
          <div className="evidence-box" data-side="expected" style={percentBox(extent, subject)}>
            {expected && !observed && <span>{record.observed.state}</span>}
          </div>
        )}
        {observed && (
          <div className="evidence-box" data-side="observed" style={percentBox(extent, observed)} />
        )}
        {expected && observed && !sameRect(expected, observed, 2) && (
          <Displacement
            extent={extent}
            from={isMonitorChange ? observed : expected}
            to={isMonitorChange ? expected : observed}
          />
        )}
      </MapArea>
    </div>
  );
}

function Displacement({ extent, from, to }: Record<'extent' | 'from' | 'to', Rect>): ReactNode {
  const [start, end] = [centreOf(from), centreOf(to)];
  const degrees = (Math.atan2(end.y - start.y, end.x - start.x) * 180) / Math.PI;
  const size = extent.width / 110;
  return (
    <svg viewBox={`${extent.x} ${extent.y} ${extent.width} ${extent.height}`}>
      <line x1={start.x} y1={start.y} x2={end.x} y2={end.y} />
      <circle cx={start.x} cy={start.y} r={size * 0.7} />
      <path
        d="M1 0 L-1.4 1.2 V-1.2 Z"
        transform={`translate(${end.x} ${end.y}) rotate(${degrees}) scale(${size})`}
      />
    </svg>
  );
}
