// The dashboard's UI state. It is kept outside React, so that it survives a tear-off.
import { create } from 'zustand';
import { attempt } from '../host/commands';
import { useDriftFeed } from './feed';
import { NO_FILTERS, type DriftFilters, type DriftRow } from './rows';

interface Dashboard {
  filters: DriftFilters;
  selected: string | null;
  /** While paused, a snapshot of this run's rows. */
  frozen: DriftRow[] | null;
  /** The file that was just written. */
  exported: string | null;
}

export const useDashboard = create<Dashboard>(() => ({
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

/** Selects the newest fault that the operator has not seen, if there is one, clearing whatever would hide it. */
export function selectUnseenFault(): void {
  const { own, seenUpTo } = useDriftFeed.getState();
  const fault = own.find(({ record, revision }) => record.severity !== 'info' && revision > seenUpTo);
  if (fault) useDashboard.setState({ selected: fault.key, filters: NO_FILTERS, frozen: null });
}

export function togglePause(): void {
  useDashboard.setState(({ frozen }) => ({ frozen: frozen ? null : useDriftFeed.getState().own }));
}

export async function exportRecording(): Promise<void> {
  const saved = await attempt('drift.save', {});
  useDashboard.setState({ exported: saved?.file ?? null });
}
