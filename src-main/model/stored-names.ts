// `layout.db` and drift exports keep the keys that they were released with.
const STORED_KEYS = {
  splits: 'layout',
  namedLayout: 'blueprint',
  lastAttentionAt: 'heardAt',
  focusRequest: 'wish',
  reconciler: 'watch',
  lastObserved: 'seen',
  unconfirmed: 'suspicions',
  exhaustedCount: 'defeats',
  recoveryInfo: 'memo',
  paneStatus: 'news',
};

function renaming(pairs: [string, string][]): (key: string, value: unknown) => unknown {
  const names = new Map(pairs);
  // The keys of `problems` are subjects, not fields, and one of them is `layout`.
  return (parent, value) =>
    parent === 'problems' || typeof value !== 'object' || value === null || Array.isArray(value)
      ? value
      : Object.fromEntries(Object.entries(value).map(([key, field]) => [names.get(key) ?? key, field]));
}

const toStored = renaming(Object.entries(STORED_KEYS));
const fromStored = renaming(Object.entries(STORED_KEYS).map(([name, stored]) => [stored, name]));

export const stringifyStored = (value: unknown): string => JSON.stringify(value, toStored);
export const parseStored = (text: string): unknown => JSON.parse(text, fromStored);
