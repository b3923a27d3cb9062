import type { Caller } from '../../coordination/identity/caller';
import { patiently, sharedStore, type Store } from '../../coordination/store';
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

/** An agent stands still while its hook waits. */
const PATIENCE_MS = 3000;

export async function ask<T>(work: (store: Store) => T): Promise<T> {
  const store = await sharedStore(resolvePaths());
  return patiently(() => work(store), PATIENCE_MS);
}
