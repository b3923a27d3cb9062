import { Columns3, Grid2x2, LayoutPanelLeft, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { SHAPES } from '../../src-main/model/arrange';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';

const SHAPE_LABELS = {
  grid: { Icon: Grid2x2, title: 'Grid' },
  columns: { Icon: Columns3, title: 'Columns' },
  'main-stack': { Icon: LayoutPanelLeft, title: 'Main and stack' },
};

export function ArrangeBar(): ReactNode {
  const count = useSharedState((state) => state.monitors.length);
  const canUndo = useSharedState((state) => state.arrangements.length > 0);
  const [chosen, choose] = useState('all');
  const monitor = Number(chosen) <= count ? chosen : 'all';
  return (
    <div className="view-bar" role="group" aria-label="Arrange">
      {SHAPES.map((shape) => {
        const { Icon, title } = SHAPE_LABELS[shape];
        return (
          <button
            key={shape}
            type="button"
            className="view-chip"
            onClick={() => void attempt(`arrange.${shape}`, { monitor })}
          >
            <Icon size={13} />
            {title}
          </button>
        );
      })}
      {count > 1 && (
        <select
          className="input"
          aria-label="Where to arrange"
          value={monitor}
          onChange={(event) => choose(event.target.value)}
        >
          <option value="all">on all monitors</option>
          {Array.from({ length: count }, (_, index) => (
            <option key={index} value={index + 1}>
              on monitor {index + 1}
            </option>
          ))}
        </select>
      )}
      <span className="view-spacer" />
      <button
        type="button"
        className="view-chip"
        disabled={!canUndo}
        onClick={() => void attempt('arrange.undo', {})}
      >
        <Undo2 size={13} />
        Undo
      </button>
    </div>
  );
}
