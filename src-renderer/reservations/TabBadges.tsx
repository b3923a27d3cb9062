import { Lock, Mail } from 'lucide-react';
import type { ReactNode } from 'react';
import { leavesOf } from '../../src-main/model/splits';
import type { Tab } from '../../src-main/model/state';
import { counted } from '../../src-main/shared/counted';
import { useOverview } from './overview';
import './badges.css';

/** How many holds and unread messages the tab's panes have. */
export function TabBadges({ tab }: { tab: Tab }): ReactNode {
  const panes = tab.kind === 'terminal' ? leavesOf(tab.splits) : [];
  const holds = useTotal(panes, 'holds');
  const unread = useTotal(panes, 'unread');
  if (holds + unread === 0) return null;
  const label = [holds > 0 && counted(holds, 'hold'), unread > 0 && counted(unread, 'unread message')]
    .filter(Boolean)
    .join(', ');
  return (
    <span id={`badges-${tab.id}`} className="tab-badges" role="img" aria-label={label} title={label}>
      {holds > 0 && (
        <span data-count={short(holds)}>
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

function useTotal(panes: string[], what: 'holds' | 'unread'): number {
  return useOverview(({ counts }) => panes.reduce((sum, pane) => sum + (counts.get(pane)?.[what] ?? 0), 0));
}

function short(count: number): string {
  return count > 99 ? '99+' : String(count);
}
