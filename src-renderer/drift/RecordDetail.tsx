import { X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { DriftRecord } from '../../src-main/journal/entries';
import type { LogLine } from '../../src-main/journal/log-reader';
import type { Evidence } from '../../src-main/model/drift';
import { LABELS, describeRect, sentenceOf } from '../../src-main/model/drift-text';
import { EventLine } from '../dock/EventLine';
import { run } from '../host/commands';
import { IconButton } from '../ui/IconButton';
import { SeverityIcon } from '../ui/SeverityIcon';
import { duration, shortTime } from '../ui/time';
import { selectRow } from './dashboard';
import { EvidenceMap } from './EvidenceMap';
import { useDriftFeed } from './feed';
import { OutcomeLabel } from './OutcomeLabel';

const AROUND_MS = 10_000;
const EVENTS_EACH_SIDE = 6;
/** A repeating arrow key passes many records, and loading an old one's events reads the log. */
const DEBOUNCE_MS = 80;

export function RecordDetail({ record, name }: { record: DriftRecord; name: string | undefined }): ReactNode {
  const isThisRun = useDriftFeed((feed) => feed.run === record.conn_id);
  const { kind, severity, outcome, window, nativeId, count, expected, observed } = record;
  const lastedMs = Date.parse(record.lastAt) - Date.parse(record.at);
  return (
    <>
      <header className="drift-side-head">
        <SeverityIcon severity={severity} />
        <h2>{LABELS[kind]}</h2>
        <OutcomeLabel outcome={outcome} />
        <IconButton
          icon={X}
          label="Close the record"
          title="Close (Escape)"
          onClick={() => selectRow(undefined)}
        />
      </header>
      <p className="drift-sentence">{sentenceOf(record, name && `The window “${name}”`)}</p>
      <EvidenceMap record={record} />
      <dl className="drift-details">
        <dt data-side="expected">Expected</dt>
        <dd>{describe(expected)}</dd>
        <dt data-side="observed">Observed</dt>
        <dd>{describe(observed)}</dd>
        <dt>Kind</dt>
        <dd>
          {kind}, {outcome}
        </dd>
        <dt>When</dt>
        <dd>
          {shortTime(Date.parse(record.at))}
          {count > 1 && `, ${count.toLocaleString()} times in ${duration(lastedMs)}`}
          {count === 1 && outcome === 'repaired' && `, repaired in ${duration(lastedMs)}`}
          {!isThisRun && ', in an earlier run'}
        </dd>
        <dt>Window</dt>
        <dd>
          {window ?? 'none'}
          {nativeId !== null && `, handle 0x${nativeId.toString(16)}`}
        </dd>
      </dl>
      <EventsAround key={`${record.conn_id} ${record.id}`} record={record} />
    </>
  );
}

function describe({ state, bounds }: Evidence): ReactNode {
  return (
    <>
      {state}
      {bounds && <small>{describeRect(bounds)}</small>}
    </>
  );
}

function EventsAround({ record }: { record: DriftRecord }): ReactNode {
  const [events, setEvents] = useState<LogLine[] | null>(null);
  const { id, at, lastAt } = record;

  useEffect(() => {
    let isCurrent = true;
    const edge = (offset: number): string => new Date(Date.parse(at) + offset).toISOString();
    const timer = setTimeout(() => {
      void run('drift.around', { from: edge(-AROUND_MS), to: edge(AROUND_MS) })
        .catch(() => [])
        .then((found) => isCurrent && setEvents(found));
    }, DEBOUNCE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [at, lastAt]);

  if (!events) return null;
  const middle = Math.max(
    0,
    events.findIndex((event) => event.id === id),
  );
  const near = events.slice(Math.max(0, middle - EVENTS_EACH_SIDE), middle + EVENTS_EACH_SIDE + 1);
  return (
    <>
      <h3 className="view-heading">Events around it</h3>
      {near.length === 0 && <p className="view-hint">The log no longer has the events of that time.</p>}
      <ol className="drift-around" aria-label="Events around it">
        {near.map((event, index) => (
          <li key={index} aria-current={event.id === id}>
            <EventLine event={event} when={offsetOf(Date.parse(event.at) - Date.parse(at))} />
          </li>
        ))}
      </ol>
    </>
  );
}

function offsetOf(ms: number): string {
  return `${ms < 0 ? '−' : '+'}${(Math.abs(ms) / 1000).toFixed(2)} s`;
}
