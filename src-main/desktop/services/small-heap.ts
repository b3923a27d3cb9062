// V8 doubles its young generation as long as a program stays busy, up to 64 MB. Main keeps almost nothing of what it
// allocates, and a small generation only makes its pauses shorter.
import { setFlagsFromString } from 'node:v8';

/** Cached bytecode, Node's own included, is accepted only under the flags that it was made with. */
const AFTER_START_MS = 5000;

export function keepHeapSmall(): void {
  // The size limit itself cannot be changed once V8 runs, and a desktop icon passes no flags.
  setTimeout(setFlagsFromString, AFTER_START_MS, '--semi-space-growth-factor=1');
  process.prependOnceListener('exit', () => setFlagsFromString('--semi-space-growth-factor=2'));
}
