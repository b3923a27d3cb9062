import { useEffect, type ReactNode } from 'react';
import { ChecksTab } from './ChecksTab';
import { useDashboard } from './dashboard';
import { fetchEarlierRuns, followThisRun } from './feed';
import { MovesTab } from './MovesTab';
import './drift.css';
import './side.css';

export function DriftView(): ReactNode {
  const tab = useDashboard((dashboard) => dashboard.tab);
  useEffect(followThisRun, []);
  useEffect(fetchEarlierRuns, []);
  return tab === 'moves' ? <MovesTab /> : <ChecksTab />;
}
