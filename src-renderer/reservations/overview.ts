// A mirror of the coordination store: one stream, shared by every window.
import { create } from 'zustand';
import type { Overview, ProjectOverview } from '../../src-main/coordination/overview';
import { follow } from '../host/commands';

export type { AgentRef, MessagePreview, ProjectOverview } from '../../src-main/coordination/overview';
export type Reservation = ProjectOverview['reservations'][number];
export type OverviewAgent = ProjectOverview['agents'][number];

interface OverviewState {
  /** Null until the store has first answered. */
  projects: ProjectOverview[] | null;
  /** By window key, which for a pane is its id. */
  counts: Map<string, { reservations: number; unread: number }>;
  error: string | null;
}

const RETRY_MS = 5000;

export const useOverview = create<OverviewState>(() => ({ projects: null, counts: new Map(), error: null }));

export function followOverview(): void {
  follow(
    'coordination.watch',
    {},
    ({ projects }) => useOverview.setState({ projects, counts: countByWindow({ projects }), error: null }),
    ({ message }) => {
      useOverview.setState({ error: message });
      setTimeout(followOverview, RETRY_MS);
    },
  );
}

function countByWindow({ projects }: Overview): OverviewState['counts'] {
  const counts: OverviewState['counts'] = new Map();
  const add = (key: string | null, reservations: number, unread: number): void => {
    if (key === null) return;
    const before = counts.get(key) ?? { reservations: 0, unread: 0 };
    counts.set(key, { reservations: before.reservations + reservations, unread: before.unread + unread });
  };
  for (const project of projects) {
    for (const { owner } of project.reservations) add(owner.windowKey, 1, 0);
    for (const { windowKey, unread } of project.agents) add(windowKey, 0, unread);
  }
  return counts;
}
