// Main keeps almost nothing of what it allocates, so two of V8's defaults cost more than they save.
import { setFlagsFromString } from 'node:v8';

/** Cached bytecode, Node's own included, is accepted only under the flags that it was made with. */
const AFTER_START_MS = 5000;

const FLAGS = [
  // The young generation would double as long as main stays busy, up to 64 MB. Its limit is fixed once V8 runs.
  { name: 'semi-space-growth-factor', ours: 1, usual: 2 },
  // A heap that has gone idle would be compacted twice. Once is enough, and halves the cost.
  { name: 'memory-reducer-gc-count', ours: 1, usual: 2 },
];

function setFlags(which: 'ours' | 'usual'): void {
  for (const flag of FLAGS) setFlagsFromString(`--${flag.name}=${flag[which]}`);
}

export function keepHeapSmall(): void {
  setTimeout(() => setFlags('ours'), AFTER_START_MS);
  process.prependOnceListener('exit', () => setFlags('usual'));
}
