import type { CSSProperties, KeyboardEvent, PointerEvent, ReactNode } from 'react';
import type { Rect } from '../../src-main/model/geometry';
import { tile, type Tiling } from '../../src-main/model/splits';
import type { PaneId, TabId, TerminalTab } from '../../src-main/model/state';
import { reportGesture } from '../host/commands';
import { PaneBox } from './PaneBox';
import './panes.css';

const WHOLE: Rect = { x: 0, y: 0, width: 100, height: 100 };
const KEY_STEP = 0.05;

function inPercent({ x, y, width, height }: Rect): CSSProperties {
  return { left: `${x}%`, top: `${y}%`, width: `${width}%`, height: `${height}%` };
}

/** Panes are siblings in the DOM, not nested, so splitting or closing one never remounts another. */
export function Splits({ tab, canFocus }: { tab: TerminalTab; canFocus: boolean }): ReactNode {
  const { leaves, dividers } = tile(tab.zoomed ? { leaf: tab.activePane } : tab.splits, WHOLE);
  return (
    <div className="splits" data-split={leaves.length > 1}>
      {leaves.map(({ leaf, rect }) => (
        <PaneBox
          key={leaf}
          id={leaf}
          style={inPercent(rect)}
          isActive={leaf === tab.activePane}
          canFocus={canFocus}
        />
      ))}
      {dividers.map((divider) => (
        <Divider key={divider.path.join()} tab={tab.id} {...divider} />
      ))}
    </div>
  );
}

function Divider({
  tab,
  path,
  direction,
  ratio,
  area,
}: Tiling<PaneId>['dividers'][number] & { tab: TabId }): ReactNode {
  const isVertical = direction === 'right';
  const line = isVertical
    ? { ...area, x: area.x + area.width * ratio, width: 0 }
    : { ...area, y: area.y + area.height * ratio, height: 0 };
  const moveTo = (to: number): void => reportGesture({ kind: 'dividerMoved', tab, path, ratio: to });

  const onPointerMove = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent<HTMLElement>): void => {
    const box = currentTarget.parentElement?.getBoundingClientRect();
    if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
    if (isVertical) moveTo((((clientX - box.x) / box.width) * 100 - area.x) / area.width);
    else moveTo((((clientY - box.y) / box.height) * 100 - area.y) / area.height);
  };
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
    if (step) moveTo(ratio + step * KEY_STEP);
  };

  return (
    <div
      className="divider"
      role="separator"
      aria-label="Divider"
      aria-orientation={isVertical ? 'vertical' : 'horizontal'}
      aria-valuenow={Math.round(ratio * 100)}
      tabIndex={0}
      style={inPercent(line)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onMouseDown={(event) => event.preventDefault()}
      onDoubleClick={() => moveTo(0.5)}
      {...{ onPointerMove, onKeyDown }}
    />
  );
}
