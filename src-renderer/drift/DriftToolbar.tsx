import { Download, FilterX, Pause, Play, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { SEVERITIES } from '../../src-main/model/drift';
import { SeverityIcon } from '../ui/SeverityIcon';
import { exportRecording, filterBy, togglePause, useDashboard } from './dashboard';
import { DriftTabs } from './DriftTabs';
import { NO_FILTERS, isFiltering, toggled, type FilteredRows } from './rows';

interface Props {
  counts: FilteredRows['severities'];
  /** Records that have arrived during the pause. */
  waiting: number;
}

export function DriftToolbar({ counts, waiting }: Props): ReactNode {
  const filters = useDashboard((dashboard) => dashboard.filters);
  const isPaused = useDashboard((dashboard) => dashboard.frozen !== null);
  return (
    <div className="view-bar">
      <DriftTabs />
      <label className="drift-search">
        <Search size={13} />
        <input
          type="search"
          className="input"
          aria-label="Search drift"
          placeholder="Search"
          spellCheck={false}
          value={filters.search}
          onChange={(event) => filterBy({ search: event.target.value })}
        />
      </label>
      <div className="drift-severities" role="group" aria-label="Filter by severity">
        {SEVERITIES.map((severity) => (
          <button
            key={severity}
            type="button"
            className="view-chip"
            title={`Show ${severity} records`}
            aria-pressed={filters.severities.includes(severity)}
            onClick={() => filterBy({ severities: toggled(filters.severities, severity) })}
          >
            <SeverityIcon severity={severity} />
            {counts[severity].toLocaleString()}
          </button>
        ))}
      </div>
      {isFiltering(filters) && (
        <button type="button" className="view-chip" onClick={() => filterBy(NO_FILTERS)}>
          <FilterX size={13} />
          Clear
        </button>
      )}
      <span className="view-spacer" />
      <button type="button" className="view-chip" data-paused={isPaused} onClick={togglePause}>
        {isPaused ? <Play size={13} /> : <Pause size={13} />}
        {isPaused ? 'Resume' : 'Pause'}
        {waiting > 0 && ` (${waiting.toLocaleString()} new)`}
      </button>
      <button
        type="button"
        className="view-chip"
        title="Save a recording for a bug report, without terminal text"
        onClick={() => void exportRecording()}
      >
        <Download size={13} />
        Export
      </button>
    </div>
  );
}
