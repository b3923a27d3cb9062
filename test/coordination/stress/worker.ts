// Does random work on the store, and writes down each step so that a SIGKILL cannot take the record with it.
import { openSync, writeSync } from 'node:fs';
import {
  listReservations,
  reservationsOver,
  targetOf,
} from '../../../src-main/coordination/reservations/records';
import { sweep } from '../../../src-main/coordination/reservations/end';
import { releaseById } from '../../../src-main/coordination/reservations/release';
import { reserve } from '../../../src-main/coordination/reservations/reserve';
import { transfer } from '../../../src-main/coordination/reservations/transfer';
import { ensureProject } from '../../../src-main/coordination/scopes';
import { openStore, retryWhileBusy } from '../../../src-main/coordination/store';
import { FILES, GLOBS, type Held } from './history';

const [file = '', name, log = '', count, life] = process.argv.slice(2);
const owners = [`${name}-a`, `${name}-b`];
const pick = <T>(items: T[]) => items[Math.floor(Math.random() * items.length)]!;
const descriptor = openSync(log, 'a');
const note = (entry: object) =>
  writeSync(descriptor, `${JSON.stringify({ at: Number(process.hrtime.bigint() / 1000n), ...entry })}\n`);
/** With sixteen writers on two cores, one may lose the race for the lock for a long time. */
const call = <T>(work: () => T) => retryWhileBusy(work, 120_000);

async function work() {
  const store = await openStore(file);
  const project = await call(() => ensureProject(store, 'stress'));
  let held: Held[] = [];
  const giveUp = (reservations: Held[]) => {
    note({ kind: 'giving-up', ids: reservations.map((reservation) => reservation.id) });
    held = held.filter((reservation) => !reservations.includes(reservation));
  };
  const keep = (granted: Held[]) => {
    const reservations = granted.map(({ id, owner, pattern, exclusive }) => ({
      id,
      owner,
      pattern,
      exclusive,
    }));
    note({ kind: 'granted', reservations, done: true });
    held = [
      ...held.filter((old) => reservations.every((reservation) => reservation.id !== old.id)),
      ...reservations,
    ];
  };

  const steps = {
    async reserve() {
      const [owner, exclusive] = [pick(owners), Math.random() < 0.7];
      const pattern = pick(Math.random() < 0.15 ? GLOBS : FILES);
      const replaced = held.filter(
        (reservation) =>
          reservation.owner === owner &&
          reservation.pattern === pattern &&
          reservation.exclusive !== exclusive,
      );
      if (replaced.length > 0) giveUp(replaced);
      const outcome = await call(() => reserve(store, project, { owner, pattern, exclusive, ttlSeconds: 0 }));
      keep('reservation' in outcome ? [outcome.reservation] : replaced);
    },
    async release() {
      if (held.length === 0) return steps.reserve();
      const reservation = pick(held);
      giveUp([reservation]);
      const released = await call(() =>
        releaseById(store, { role: 'agent', id: reservation.owner }, String(reservation.id)),
      );
      note(
        released
          ? { kind: 'other', done: true }
          : { kind: 'fault', what: `${reservation.id} was already gone` },
      );
    },
    async transfer() {
      const before = held;
      const [from, to] = Math.random() < 0.5 ? owners : owners.toReversed();
      giveUp(before);
      const { moved } = await call(() =>
        transfer(store, project, { role: 'operator', id: 'operator' }, { from: from!, to: to! }),
      );
      keep([
        ...moved,
        ...before.filter((reservation) => moved.every((each) => each.pattern !== reservation.pattern)),
      ]);
    },
    async list() {
      const granted = await call(() =>
        owners.flatMap((owner) => listReservations(store, { owner, active: true })),
      );
      note({ kind: 'found', ids: granted.map((each) => each.id) });
      keep(granted);
    },
    async check() {
      await call(() => reservationsOver(store, project, targetOf(project, pick(GLOBS))));
      note({ kind: 'other', done: true });
    },
    async sweep() {
      await call(() => sweep(store));
      note({ kind: 'other', done: true });
    },
  };
  const weights = { reserve: 45, release: 35, check: 10, list: 5, transfer: 4, sweep: 1 };
  const mix = Object.entries(weights).flatMap(([step, weight]) => Array(weight).fill(steps[step]));

  await steps.list();
  for (let done = 1; done < Number(count); done += 1) {
    // It works on while the message travels, so the kill lands anywhere in a later call.
    if (done === Number(life)) process.send!('ready to be killed');
    await pick(mix)();
  }
}

work().catch((error) => note({ kind: 'fault', what: String(error) }));
