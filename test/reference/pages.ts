import { readFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import type { CoordinationStore } from '../../src-main/coordination/store';
import { createApi } from '../../src-main/compat/intermute/api';
import { NO_KEYS } from '../../src-main/compat/intermute/keys';

/** Each route as a method and a path. */
export function routesOf(store: CoordinationStore): string[] {
  const { routes } = createApi({ store, keys: NO_KEYS, overTcp: true, ownNames: [], type: undefined });
  return routes.filter(({ method }) => method !== 'ALL').map(({ method, path }) => `${method} ${path}`);
}

/** A page with the text between its two `generated` comments replaced. */
export async function regenerated(page: string, text: string): Promise<string> {
  const replaced = readFileSync(page, 'utf8').replace(
    /(<!-- generated.*-->)[^]*(<!-- end of generated -->)/,
    (_, start, end) => `${start}\n\n${text}\n\n${end}`,
  );
  return format(replaced, { ...(await resolveConfig(page)), filepath: page });
}
