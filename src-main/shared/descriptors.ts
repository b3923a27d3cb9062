import { closeSync, readFileSync, readdirSync, statSync } from 'node:fs';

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

/**
 * For a long-lived child of the app, before it opens a socket of its own. Chromium's threads can open one between the
 * listing above and the fork. While a copy stays open, Chromium misses the death of the process at that end, and if
 * that is the GPU process, nothing is drawn again.
 */
export function closeInheritedSockets(): void {
  for (const descriptor of openDescriptors()) {
    const path = `/proc/self/fd/${descriptor}`;
    if (statSync(path, { throwIfNoEntry: false })?.isSocket()) closeSync(descriptor);
  }
}

export function openDescriptors(): number[] {
  if (process.platform !== 'linux') return [];
  return readdirSync('/proc/self/fd')
    .map(Number)
    .filter((descriptor) => descriptor > 2);
}
