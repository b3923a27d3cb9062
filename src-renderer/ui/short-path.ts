import { useAppearance } from '../host/shared-state';

/** Abbreviates the home folder to `~`. */
export function shortPath(path: string): string {
  const { home } = useAppearance.getState();
  const rest = path.slice(home.length);
  return path.startsWith(home) && /^([\\/]|$)/.test(rest) ? `~${rest}` : path;
}
