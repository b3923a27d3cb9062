// The coordination store as the interface sees it: one stream, shared by every window.
import { create } from 'zustand';
import type { Overview, ProjectOverview } from '../../src-main/coordination/overview';
import { follow } from '../host/commands';

export type {
  MessagePreview as Letter,
  ProjectOverview,
  AgentRef as Who,
} from '../../src-main/coordination/overview';
export type Reservation = ProjectOverview['holds'][number];
export type Agent = ProjectOverview['agents'][number];

interface Picture {
  /** Null until the store has first answered. */
  projects: ProjectOverview[] | null;
  /** By window key, which for a pane is its id. */
  counts: Map<string, { holds: number; unread: number }>;
  error: string | null;
}

/** The stream needs a worker, whose start must not hold up the first window. */
const START_AFTER_MS = 500;
const RETRY_MS = 5000;

export const useOverview = create<Picture>(() => ({ projects: null, counts: new Map(), error: null }));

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

setTimeout(followStore, START_AFTER_MS);

function countByWindow({ projects }: Overview): Picture['counts'] {
  const counts: Picture['counts'] = new Map();
  const add = (key: string | null, holds: number, unread: number): void => {
    if (key === null) return;
    const before = counts.get(key) ?? { holds: 0, unread: 0 };
    counts.set(key, { holds: before.holds + holds, unread: before.unread + unread });
  };
  for (const { holds, agents } of projects) {
    for (const { owner } of holds) add(owner.windowKey, 1, 0);
    for (const { windowKey, unread } of agents) add(windowKey, 0, unread);
  }
  return counts;
}
