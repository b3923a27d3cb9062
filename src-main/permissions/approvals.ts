import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Grantable } from '../shared/grants';

/** How long a request stays on offer, an unused "Allow once" lasts, and a denial silences the same request. */
const LIFETIME_MS = 5 * 60_000;
const MAX_PER_PANE = 3;

/** A refused command, offered to the operator. */
export interface ApprovalRequest {
  id: string;
  pane: string;
  task: string;
  grant: Grantable | 'operator';
  commandLine: string;
  /** The other tasks that it would act on, where those are known. */
  affects: string[];
  /** Its caller is still waiting. Otherwise an approval is for the next try. */
  isWaiting: boolean;
}

export type NewRequest = Omit<ApprovalRequest, 'id' | 'isWaiting'> & {
  /** The same for two calls only if they would do the same. */
  key: string;
};

interface Entry {
  id: string;
  request: Omit<NewRequest, 'key'>;
  status: 'pending' | 'allowed' | 'denied';
  waiters: Set<(isAllowed: boolean) => void>;
  expiry?: NodeJS.Timeout;
}

/** Requests for the operator's approval. They are kept in memory only. */
export class Approvals {
  readonly events = new EventEmitter<{ change: [] }>();
  private readonly entries = new Map<string, Entry>();

  /** Oldest first. */
  pending(): ApprovalRequest[] {
    return [...this.entries.values()]
      .filter(({ status }) => status === 'pending')
      .map(({ id, request, waiters }) => ({ id, ...request, isWaiting: waiters.size > 0 }));
  }

  /** Uses up an "Allow once" for this request, if there is one. */
  consume(key: string): boolean {
    return this.entries.get(key)?.status === 'allowed' && this.remove(key);
  }

  /** Offers a request without waiting. False if it was denied lately, or its pane has too many on offer. */
  offer({ key, ...request }: NewRequest): boolean {
    const status = this.entries.get(key)?.status;
    if (status) return status === 'pending';
    if (this.pending().filter(({ pane }) => pane === request.pane).length >= MAX_PER_PANE) return false;
    this.put(key, { id: randomUUID(), request, status: 'pending', waiters: new Set() });
    return true;
  }

  /** Offers a request, and resolves to the answer. If `stop` fires first it resolves to null, and the offer stays. */
  ask({ key, ...request }: NewRequest, stop: AbortSignal): Promise<boolean | null> {
    if (stop.aborted) return Promise.resolve(null);
    const known = this.entries.get(key);
    const entry: Entry =
      known?.status === 'pending'
        ? known
        : { id: randomUUID(), request, status: 'pending', waiters: new Set() };
    return new Promise((resolve) => {
      entry.waiters.add(resolve);
      this.put(key, entry);
      stop.addEventListener('abort', () => {
        if (entry.waiters.delete(resolve)) this.events.emit('change');
        resolve(null);
      });
    });
  }

  /** An approval lets one call through: the first that waits, or else the next try. */
  answer(id: string, isAllowed: boolean): void {
    for (const [key, entry] of this.entries) {
      if (entry.id !== id || entry.status !== 'pending') continue;
      const waiters = [...entry.waiters];
      if (isAllowed && waiters.length > 0) this.remove(key);
      else this.put(key, { ...entry, status: isAllowed ? 'allowed' : 'denied', waiters: new Set() });
      waiters.forEach((resolve, index) => resolve(isAllowed && index === 0));
    }
  }

  /** A task has been given a grant, so its requests for that grant go through and leave nothing behind. */
  settle(holder: string, grant: Grantable): void {
    for (const [key, { request, waiters }] of this.entries) {
      if (request.grant !== grant || ![request.task, request.pane].includes(holder)) continue;
      this.remove(key);
      for (const resolve of waiters) resolve(true);
    }
  }

  private put(key: string, entry: Entry): void {
    clearTimeout(this.entries.get(key)?.expiry);
    entry.expiry = setTimeout(() => this.remove(key), LIFETIME_MS).unref();
    this.entries.set(key, entry);
    this.events.emit('change');
  }

  private remove(key: string): true {
    clearTimeout(this.entries.get(key)?.expiry);
    this.entries.delete(key);
    this.events.emit('change');
    return true;
  }
}
