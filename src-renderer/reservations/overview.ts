// A mirror of the coordination store: one stream, shared by every window.
import { create } from 'zustand';
import type { Overview, ProjectOverview } from '../../src-main/coordination/overview';
import { follow } from '../host/commands';
import { useSharedState } from '../host/shared-state';

export type { AgentRef, MessagePreview, ProjectOverview } from '../../src-main/coordination/overview';
export type Reservation = ProjectOverview['holds'][number];
export type OverviewAgent = ProjectOverview['agents'][number];

interface OverviewState {
  /** Null until the store has first answered. */
  projects: ProjectOverview[] | null;
  /** By window key, which for a pane is its id. */
  counts: Map<string, { reservations: number; unread: number }>;
  error: string | null;
}

/** The stream needs a worker, and starting that must not delay the first window. */
const START_AFTER_MS = 500;
const RETRY_MS = 5000;

export const useOverview = create<OverviewState>(() => ({ projects: null, counts: new Map(), error: null }));

function followStore(): void {
  follow(
    'coordination.watch',
    {},
    ({ projects }) => useOverview.setState({ projects, counts: countByWindow({ projects }), error: null }),
    ({ message }) => {
      useOverview.setState({ error: message });
      setTimeout(followStore, RETRY_MS);
    },
  );
}

/** Waits for main's first state, because a call made before the port is connected would be dropped. */
export function startOverview(): void {
  const unsubscribe = useSharedState.subscribe(() => {
    unsubscribe();
    setTimeout(followStore, START_AFTER_MS);
  });
}

function countByWindow({ projects }: Overview): OverviewState['counts'] {
  const counts: OverviewState['counts'] = new Map();
  const add = (key: string | null, reservations: number, unread: number): void => {
    if (key === null) return;
    const before = counts.get(key) ?? { reservations: 0, unread: 0 };
    counts.set(key, { reservations: before.reservations + reservations, unread: before.unread + unread });
  };
  for (const project of projects) {
    for (const { owner } of project.holds) add(owner.windowKey, 1, 0);
    for (const { windowKey, unread } of project.agents) add(windowKey, 0, unread);
  }
  return counts;
}
