import { useAppearance } from '../host/shared-state';

/** A path as people write it, with `~` for their home folder. */
export function shortPath(path: string): string {
  const { home } = useAppearance.getState();
  const rest = path.slice(home.length);
  return path.startsWith(home) && /^([\\/]|$)/.test(rest) ? `~${rest}` : path;
}
