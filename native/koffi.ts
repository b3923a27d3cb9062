import type * as koffi from 'koffi';

export type Koffi = typeof koffi;

/** A C pointer, as koffi represents it. */
export type Pointer = bigint;

export function loadLibrary(ffi: Koffi, name: string): koffi.LibraryHandle {
  try {
    return ffi.load(name);
  } catch (cause) {
    throw new Error(`${name} did not load: ${(cause as Error).message}`, { cause });
  }
}
