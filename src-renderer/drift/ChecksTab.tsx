import { Copy, ShieldCheck, X } from 'lucide-react';
import { useDeferredValue, useEffect, useMemo, type KeyboardEvent, type ReactNode } from 'react';
import { attempt } from '../host/commands';
import { IconButton } from '../ui/IconButton';
import { filterBy, selectRow, useDashboard } from './dashboard';
import { RecordDetail } from './RecordDetail';
import { markDriftSeen, useDriftFeed } from './feed';
import { timeSpanOf } from './marks';
import { useWindowNames } from './names';
import { DriftSummary } from './DriftSummary';
import { RecordList } from './RecordList';
import { NO_FILTERS, filterRows } from './rows';
import { Timeline } from './Timeline';
import { DriftToolbar } from './DriftToolbar';

const NO_NAMES = {};

/** Each difference that the reconciler found, and what it did. */
export function ChecksTab(): ReactNode {
  const live = useDriftFeed((feed) => feed.own);
  const earlier = useDriftFeed((feed) => feed.earlier);
  const { frozen, selected, exported, filters: typed } = useDashboard();
  const filters = useDeferredValue(typed);
  const own = frozen ?? live;
  const names = useWindowNames();
  // A busy agent changes its title many times a second, which must not refilter every record.
  const searched = filters.search ? names : NO_NAMES;

  useEffect(() => markDriftSeen(own), [own]);

  const all = useMemo(() => own.concat(earlier ?? []), [own, earlier]);
  const filtered = useMemo(() => filterRows(all, filters, searched), [all, filters, searched]);
  const span = useMemo(() => filters.span ?? timeSpanOf(all, Date.now()), [all, filters.span]);
  const index = useMemo(() => filtered.rows.findIndex((row) => row.key === selected), [filtered, selected]);
  const row = filtered.rows[index];

  function onKeyDown({ key, target }: KeyboardEvent): void {
    if (key === 'Escape' && (target as Element).tagName !== 'INPUT') selectRow(undefined);
  }

  return (
    <div className="drift" onKeyDown={onKeyDown}>
      <DriftToolbar counts={filtered.severities} waiting={live.length - own.length} />
      <div role="status">{exported && <Exported file={exported} />}</div>
      <div className="drift-body" data-selected={row !== undefined}>
        <Timeline filtered={filtered} span={span} filters={filters} selected={row} />
        {filtered.rows.length > 0 ? (
          <RecordList rows={filtered.rows} selected={index} names={names} />
        ) : (
          <NoRecords reason={!earlier ? 'reading' : all.length > 0 ? 'filtered' : 'none'} />
        )}
        <section className="drift-side" aria-label={row ? 'Selected record' : 'Overview'} tabIndex={0}>
          {row ? (
            <RecordDetail record={row.record} name={names[row.record.window ?? '']} />
          ) : (
            <DriftSummary rows={own} />
          )}
        </section>
      </div>
    </div>
  );
}

function NoRecords({ reason }: { reason: 'reading' | 'filtered' | 'none' }): ReactNode {
  return (
    <div className="drift-empty">
      {reason === 'reading' && <p>Reading the log…</p>}
      {reason === 'filtered' && (
        <>
          <h2>No record matches</h2>
          <button type="button" className="button" onClick={() => filterBy(NO_FILTERS)}>
            Show every record
          </button>
        </>
      )}
      {reason === 'none' && (
        <>
          <ShieldCheck size={26} strokeWidth={1.5} />
          <h2>Every window is where it should be</h2>
          <p>
            Mullion checks its windows against the system, and lists each difference here. To see one, pin a
            window and then move it.
          </p>
          <button
            type="button"
            className="button"
            onClick={() => void attempt('view.open', { view: 'windows', focus: true })}
          >
            Open Windows
          </button>
        </>
      )}
    </div>
  );
}

function Exported({ file }: { file: string }): ReactNode {
  return (
    <div className="drift-notice">
      <p>
        Exported, without terminal text, to <code>{file}</code>
      </p>
      <button
        type="button"
        className="view-chip"
        onClick={() => void attempt('ui.write-clipboard', { text: file })}
      >
        <Copy size={13} />
        Copy path
      </button>
      <IconButton icon={X} label="Dismiss" onClick={() => useDashboard.setState({ exported: null })} />
    </div>
  );
}
