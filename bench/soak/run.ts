// Soak-tests the real app and prints what it counted: `npm run soak -- [--scale 0.1] [--seed 7] [NAME…]`.
import { parseArgs } from 'node:util';
import { Clock } from '../../test/model/support/clock';
import { refuse, runAll } from '../support/runner';
import { clockJump } from './clock-jump';
import { cycles } from './cycles';
import { fullDisk, readOnlyHome } from './disks';
import { kills } from './kills';
import { largeSession } from './large-session';
import { losses } from './losses';
import { hungKeeper, staleSockets, twoLaunches } from './process-faults';
import type { Scenario } from './scenario';

const SCENARIOS: Record<string, Scenario> = {
  cycles,
  kills,
  losses,
  'large-session': largeSession,
  'full-disk': fullDisk,
  'read-only-home': readOnlyHome,
  'clock-jump': clockJump,
  'stale-sockets': staleSockets,
  'two-launches': twoLaunches,
  'hung-keeper': hungKeeper,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' }, scale: { type: 'string', default: '1' } },
});
const [seed, scale] = [Number(values.seed), Number(values.scale)];
if (!Number.isSafeInteger(seed)) refuse(`--seed must be a whole number, not ${values.seed}.`);
if (!(scale > 0 && scale <= 1)) refuse(`--scale must be above 0 and at most 1, not ${values.scale}.`);

console.error(`> Seed ${seed}, scale ${scale}`);
await runAll(Object.keys(SCENARIOS), positionals, (name, bench) =>
  // Each has its own random generator, so that it behaves the same when run alone.
  SCENARIOS[name]({ ...bench, random: new Clock(seed), scaled: (count) => Math.ceil(count * scale) }),
);
