import { useState, type ReactNode } from 'react';
import type { WindowId } from '../../src-main/model/state';
import { useSharedState } from '../host/shared-state';
import { LayoutList } from '../layouts/LayoutList';
import { ArrangeBar } from './ArrangeBar';
import { ForeignWindowList } from './ForeignWindows';
import { MonitorMap } from './MonitorMap';
import { PoolStatus } from './PoolStatus';
import { WindowList } from './WindowList';
import './windows.css';

export function WindowsView(): ReactNode {
  const knowsPositions = useSharedState((state) => state.knowsPositions);
  const [hovered, setHovered] = useState<WindowId | null>(null);
  return (
    <div className="windows">
      {knowsPositions ? (
        <>
          <ArrangeBar />
          <MonitorMap highlighted={hovered} />
        </>
      ) : (
        <p className="windows-notice">
          Native Wayland does not say where windows are, or list other programs’, so there is no map. To have
          one, set <code>wayland</code> to <code>xwayland</code> in the settings and start Mullion again.
        </p>
      )}
      <div className="windows-details">
        <div>
          <WindowList onHover={setHovered} />
          <ForeignWindowList onHover={setHovered} />
        </div>
        <div className="windows-side">
          <LayoutList />
          <PoolStatus />
        </div>
      </div>
    </div>
  );
}
