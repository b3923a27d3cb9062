import { retryWhileBusy, type CoordinationStore } from './store';

export type EventType =
  | `coordination.${'acquired' | 'renewed' | 'released' | 'conflict' | 'expired' | 'transferred' | 'waiting'}`
  | `message.${'created' | 'read' | 'ack'}`
  | `identity.${'registered' | 'renamed' | 'expired'}`;

export interface CoordinationEvent {
  cursor: number;
  /** RFC 3339. */
  at: string;
  type: EventType;
  /** The project's name. */
  scope: string;
  [detail: string]: unknown;
}

const BATCH = 500;

/** Call it in the transaction that makes the change. Returns the event's cursor. */
export function recordEvent(
  store: CoordinationStore,
  type: EventType,
  project: number,
  details: object,
): number {
  return store.insert(
    'INSERT INTO events (at, type, project, details) VALUES (?, ?, ?, ?)',
    store.now(),
    type,
    project,
    JSON.stringify(details),
  );
}

export function latestCursor(store: CoordinationStore): number {
  return store.value<number | null>('SELECT max(cursor) FROM events') ?? 0;
}

export function eventsAfter(store: CoordinationStore, cursor: number, limit = BATCH): CoordinationEvent[] {
  const rows = store.all<{ cursor: number; at: number; type: EventType; scope: string; details: string }>(
    `SELECT cursor, at, type, name AS scope, details FROM events JOIN projects ON projects.id = project
     WHERE cursor > ? ORDER BY cursor LIMIT ?`,
    cursor,
    limit,
  );
  return rows.map(({ details, ...event }) => ({
    ...event,
    at: new Date(event.at).toISOString(),
    ...(JSON.parse(details) as object),
  }));
}

/** Every event after `since`, and with `follow` each later one until the signal fires. */
export async function* streamEvents(
  store: CoordinationStore,
  { since, follow }: { since: number; follow: boolean },
  signal: AbortSignal,
): AsyncGenerator<CoordinationEvent> {
  let cursor = since;
  while (!signal.aborted) {
    const [version, events] = await retryWhileBusy(
      () => [store.version(), eventsAfter(store, cursor)] as const,
    );
    yield* events;
    cursor = events.at(-1)?.cursor ?? cursor;
    if (events.length === BATCH) continue;
    if (!follow) return;
    await store.changed(version, signal);
  }
}
