import type { ReactNode } from 'react';
import { DriftTabs } from './DriftTabs';
import { showHistoryOf, useMoves } from './moves';
import { useWindowNames } from './names';

export function MovesToolbar(): ReactNode {
  const window = useMoves((moves) => moves.window);
  const names = useWindowNames();
  return (
    <div className="view-bar">
      <DriftTabs />
      <select
        className="input moves-window"
        aria-label="Show the history of"
        value={window ?? ''}
        onChange={({ target }) => showHistoryOf(target.value || null)}
      >
        <option value="">Every window</option>
        {Object.entries(names).map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
        {window !== null && !(window in names) && <option value={window}>A closed window</option>}
      </select>
    </div>
  );
}
