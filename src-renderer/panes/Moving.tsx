import { GripHorizontal } from 'lucide-react';
import type { PointerEvent, ReactNode } from 'react';
import type { PaneId } from '../../src-main/model/state';
import { useSharedState } from '../host/shared-state';
import { pressPane } from '../tabs/drag';
import './moving.css';

/** The keyboard has shortcuts for the same moves, so this takes no focus. */
export function PaneHandle({ pane }: { pane: PaneId }): ReactNode {
  const onPointerDown = ({ button, currentTarget, nativeEvent }: PointerEvent<HTMLElement>): void => {
    const shell = currentTarget.closest<HTMLElement>('.shell');
    if (shell && button === 0) pressPane(shell, pane, nativeEvent);
  };
  return (
    <div
      className="pane-handle"
      aria-hidden
      title="Drag to move this pane"
      onPointerDown={onPointerDown}
      onMouseDown={(event) => event.preventDefault()}
    >
      <GripHorizontal size={14} />
    </div>
  );
}

/** Marks the pane that is being dragged, and the part of a pane that a drop would take. */
export function DragMarker({ pane }: { pane: PaneId }): ReactNode {
  const side = useSharedState(({ drag }) => (drag?.landing?.pane === pane ? drag.landing.side : null));
  const isDragged = useSharedState(({ drag }) => drag?.pane?.id === pane && !drag.carrier);
  if (isDragged) return <div className="pane-dragged" />;
  return (
    side && (
      <div className="pane-landing" data-side={side}>
        {side === 'middle' && <span>Swap</span>}
      </div>
    )
  );
}
