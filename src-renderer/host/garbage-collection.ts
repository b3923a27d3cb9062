// Most of a closed window's memory is outside V8's heap, so V8 would not collect it unprompted.
import { sharedState } from './shared-state';

const COLLECT_AFTER_WINDOWS = 4;
const DELAY_MS = 1000;

/** Main starts the renderer with `--expose-gc`. */
declare const gc: ((options: { type: 'major'; execution: 'async' }) => Promise<void>) | undefined;

let closedWindows = 0;

export function countClosedWindow(): void {
  if (++closedWindows === COLLECT_AFTER_WINDOWS) setTimeout(collect, DELAY_MS);
}

function collect(): void {
  if (sharedState().drag) return void setTimeout(collect, DELAY_MS);
  closedWindows = 0;
  if (typeof gc === 'function') void gc({ type: 'major', execution: 'async' });
}
