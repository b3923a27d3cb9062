// Most of a closed window's memory is not V8's, so V8 sees no reason to collect it, and dozens would pile up.
import { sharedState } from './shared-state';

const WINDOWS_WORTH_COLLECTING = 4;
const PAUSE_MS = 1000;

/** Main starts the renderer with `--expose-gc`. */
declare const gc: ((options: { type: 'major'; execution: 'async' }) => Promise<void>) | undefined;

let closedWindows = 0;

export function noteClosedWindow(): void {
  if (++closedWindows === WINDOWS_WORTH_COLLECTING) setTimeout(collect, PAUSE_MS);
}

function collect(): void {
  if (sharedState().drag) return void setTimeout(collect, PAUSE_MS);
  closedWindows = 0;
  if (typeof gc === 'function') void gc({ type: 'major', execution: 'async' });
}
