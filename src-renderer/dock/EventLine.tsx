import { memo, type ReactNode } from 'react';
import type { LogLine } from '../../src-main/journal/log-reader';
import './dock.css';

/** Fields that every line has, or that duplicate another. */
const HIDDEN_FIELDS = new Set(['at', 'type', 'cursor', 'conn_id', 'label']);

function detailsOf(event: LogLine): string {
  const keys = event.type === 'drift' ? ['outcome', 'window', 'action'] : Object.keys(event);
  const text = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return keys
    .filter((key) => !HIDDEN_FIELDS.has(key))
    .map((key) => `${key}=${text(event[key])}`)
    .join('  ');
}

/** One event as a line of text, in the dock and beside a drift record. */
export const EventLine = memo(function EventLine({
  event,
  when,
}: {
  event: LogLine;
  when: string;
}): ReactNode {
  const details = detailsOf(event);
  return (
    <div className="event-line" data-severity={event.severity} title={details}>
      <time dateTime={event.at}>{when}</time>{' '}
      <b>{event.type === 'drift' ? String(event.kind) : event.type}</b> <span>{details}</span>
    </div>
  );
});
