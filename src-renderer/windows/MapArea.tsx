import type { CSSProperties, ReactNode } from 'react';
import type { Rect } from '../../src-main/model/geometry';
import './map.css';

/** The largest box of the extent's aspect ratio that fits its parent. Position children with `percentBox`. */
export function MapArea({ extent, children }: { extent: Rect; children: ReactNode }): ReactNode {
  return (
    <div className="map" style={{ '--aspect': extent.width / extent.height } as CSSProperties}>
      <div className="map-area">{children}</div>
    </div>
  );
}
