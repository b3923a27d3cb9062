import type { Caller } from '../../coordination/identity/caller';
import { retryWhileBusy, sharedStore, type CoordinationStore } from '../../coordination/store';
import { resolvePaths } from '../../shared/paths';

/** One run of a hook. */
export interface HookRun {
  caller: Caller;
  /** Refuse, instead of letting through, what the store cannot answer for. */
  strict: boolean;
}

export interface HookResult {
  code: number;
  stdout?: string;
  stderr?: string;
}

/** The agent is blocked while its hook waits. */
const TIMEOUT_MS = 3000;

export async function withStore<T>(work: (store: CoordinationStore) => T): Promise<T> {
  const store = await sharedStore(resolvePaths());
  return retryWhileBusy(() => work(store), TIMEOUT_MS);
}
