// The dashboard's UI state. It is kept outside React, so that it survives a tear-off.
import { create } from 'zustand';
import { attempt } from '../host/commands';
import { markDriftSeen, useDriftFeed } from './feed';
import { useMoves } from './moves';
import { NO_FILTERS, type DriftFilters, type DriftRow } from './rows';

interface Dashboard {
  tab: 'moves' | 'checks';
  filters: DriftFilters;
  selected: string | null;
  /** While paused, a snapshot of this run's rows. */
  frozen: DriftRow[] | null;
  /** The file that was just written. */
  exported: string | null;
}

export const useDashboard = create<Dashboard>(() => ({
  tab: 'moves',
  filters: NO_FILTERS,
  selected: null,
  frozen: null,
  exported: null,
}));

export function filterBy(change: Partial<DriftFilters>): void {
  useDashboard.setState(({ filters }) => ({ filters: { ...filters, ...change } }));
}

export function selectRow(row: DriftRow | undefined): void {
  useDashboard.setState({ selected: row?.key ?? null });
}

/** Selects a record, clearing whatever would hide it. */
export function showRecord({ key }: DriftRow): void {
  useDashboard.setState({ tab: 'checks', selected: key, filters: NO_FILTERS, frozen: null });
}

/** Shows the newest fault that the operator has not seen, if there is one. */
export function selectUnseenFault(): void {
  const { own, seenUpTo } = useDriftFeed.getState();
  const unseen = own.filter(({ record, revision }) => record.severity !== 'info' && revision > seenUpTo);
  const fault = unseen.find(({ record }) => record.kind !== 'MonitorChanged' || record.severity === 'error');
  if (fault) return showRecord(fault);
  if (unseen.length === 0) return;
  // One move tells of a change of monitors better than a record for each window.
  markDriftSeen(own);
  useMoves.setState({ selected: null, window: null });
  useDashboard.setState({ tab: 'moves' });
}

export function togglePause(): void {
  useDashboard.setState(({ frozen }) => ({ frozen: frozen ? null : useDriftFeed.getState().own }));
}

export async function exportRecording(): Promise<void> {
  const saved = await attempt('drift.save', {});
  useDashboard.setState({ exported: saved?.file ?? null });
}
