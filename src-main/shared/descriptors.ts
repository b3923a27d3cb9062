import { readFileSync, readdirSync } from 'node:fs';

const O_CLOEXEC = 0o2000000;

/** This process's descriptors above stderr that a child would inherit. Windows passes on none by default. */
export function inheritableDescriptors(): number[] {
  return openDescriptors().filter((descriptor) => {
    try {
      const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'latin1'))?.[1];
      return (parseInt(flags ?? '0', 8) & O_CLOEXEC) === 0;
    } catch {
      // Closed since the listing, as the listing's own descriptor is.
      return false;
    }
  });
}

export function openDescriptors(): number[] {
  if (process.platform !== 'linux') return [];
  return readdirSync('/proc/self/fd')
    .map(Number)
    .filter((descriptor) => descriptor > 2);
}
