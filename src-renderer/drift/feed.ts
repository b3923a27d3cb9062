// The drift records, mirrored from main. This run's are always streamed, for the health light;
// those of earlier runs are fetched when the dashboard first opens.
import { create } from 'zustand';
import { follow } from '../host/commands';
import { newestFirst, rowOf, withChanges, type DriftRow } from './rows';

interface Feed {
  /** The `conn_id` of this run. */
  run: string;
  file: string;
  foundTornLine: boolean;
  own: DriftRow[];
  /** Null until they have been read. */
  earlier: DriftRow[] | null;
  /** The `revision` of the latest change that the dashboard has shown. */
  seenUpTo: number;
}

export const useDriftFeed = create<Feed>(() => ({
  run: '',
  file: '',
  foundTornLine: false,
  own: [],
  earlier: null,
  seenUpTo: 0,
}));

export function once(start: () => void): () => void {
  let isStarted = false;
  return () => {
    if (!isStarted) start();
    isStarted = true;
  };
}

export const followThisRun = once(() =>
  follow('drift.watch', {}, ({ records, ...rest }) => {
    useDriftFeed.setState(({ own }) => ({ ...rest, own: withChanges(own, records) }));
  }),
);

export const fetchEarlierRuns = once(() => {
  const rows: DriftRow[] = [];
  follow('drift.history', {}, ({ records, total }) => {
    rows.push(...records.map(rowOf));
    if (rows.length === total) useDriftFeed.setState({ earlier: newestFirst(rows) });
  });
});

export function markDriftSeen(rows: DriftRow[]): void {
  const latest = rows.reduce((most, { revision }) => Math.max(most, revision), 0);
  if (latest > useDriftFeed.getState().seenUpTo) useDriftFeed.setState({ seenUpTo: latest });
}
