import type { ReactNode } from 'react';
import { useDashboard } from './dashboard';

const TABS = [
  ['moves', 'Moves', 'Why each window moved'],
  ['checks', 'Checks', 'Each difference that Mullion found, and what it did'],
] as const;

export function DriftTabs(): ReactNode {
  const shown = useDashboard((dashboard) => dashboard.tab);
  return (
    <div className="drift-tabs" role="group" aria-label="What to show">
      {TABS.map(([tab, label, title]) => (
        <button
          key={tab}
          type="button"
          className="view-chip"
          title={title}
          aria-pressed={tab === shown}
          onClick={() => useDashboard.setState({ tab })}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
