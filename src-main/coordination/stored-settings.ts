import type { CoordinationStore } from './store';

/** Kept in the store, so that every process follows them, with the app open or closed. */
export interface CoordinationSettings {
  identityTtlSeconds: number;
  liveDelivery: boolean;
  /** 0 keeps mail for ever. */
  mailRetentionSeconds: number;
}

const DEFAULTS: CoordinationSettings = {
  identityTtlSeconds: 30 * 24 * 3600,
  liveDelivery: false,
  mailRetentionSeconds: 0,
};

export function readSettings(store: CoordinationStore): CoordinationSettings {
  const rows = store.all<{ name: string; value: string }>('SELECT name, value FROM settings');
  return { ...DEFAULTS, ...Object.fromEntries(rows.map(({ name, value }) => [name, JSON.parse(value)])) };
}

export function changeSettings(
  store: CoordinationStore,
  changes: Partial<CoordinationSettings>,
): CoordinationSettings {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  if (given.length > 0) {
    store.write(() => {
      for (const [name, value] of given)
        store.run('REPLACE INTO settings VALUES (?, ?)', name, JSON.stringify(value));
    });
  }
  return readSettings(store);
}
