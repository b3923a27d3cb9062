import { Lock, Mail } from 'lucide-react';
import type { ReactNode } from 'react';
import { leavesOf } from '../../src-main/model/splits';
import type { Tab } from '../../src-main/model/state';
import { counted } from '../../src-main/shared/counted';
import { useOverview } from './overview';
import './badges.css';

/** How many reservations and unread messages the tab's panes have. */
export function TabBadges({ tab }: { tab: Tab }): ReactNode {
  const panes = tab.kind === 'terminal' ? leavesOf(tab.splits) : [];
  const reservations = useTotal(panes, 'reservations');
  const unread = useTotal(panes, 'unread');
  if (reservations + unread === 0) return null;
  const label = [
    reservations > 0 && counted(reservations, 'reservation'),
    unread > 0 && counted(unread, 'unread message'),
  ]
    .filter(Boolean)
    .join(', ');
  return (
    <span id={`badges-${tab.id}`} className="tab-badges" role="img" aria-label={label} title={label}>
      {reservations > 0 && (
        <span data-count={short(reservations)}>
          <Lock size={10} strokeWidth={2.5} />
        </span>
      )}
      {unread > 0 && (
        <span className="tab-unread" data-count={short(unread)}>
          <Mail size={11} strokeWidth={2.5} />
        </span>
      )}
    </span>
  );
}

function useTotal(panes: string[], what: 'reservations' | 'unread'): number {
  return useOverview(({ counts }) => panes.reduce((sum, pane) => sum + (counts.get(pane)?.[what] ?? 0), 0));
}

function short(count: number): string {
  return count > 99 ? '99+' : String(count);
}
