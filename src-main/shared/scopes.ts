/** Transient scopes of the systemd user manager. A scope is what a logout, or an out-of-memory kill, ends as a whole. */
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processInfo, readProc, unlessGone } from './linux-processes';

export type ScopeKind = 'keeper' | 'server' | 'pane';
/** A name, a D-Bus signature, and the value as `busctl` takes it. */
type Property = [string, string, ...string[]];

const TIMEOUT_MS = 10_000;
const POLL_MS = 3;
const MANAGER = ['org.freedesktop.systemd1', '/org/freedesktop/systemd1', 'org.freedesktop.systemd1.Manager'];
/** Or the manager would stop a whole scope when the kernel kills one process in it. Older scopes lack the setting. */
const OOM_POLICY: Property = ['OOMPolicy', 's', 'continue'];

let knowsOomPolicy = true;

export function hasUserManager(): boolean {
  const folder = process.env.XDG_RUNTIME_DIR;
  return Boolean(folder && ['bus', 'systemd/private'].every((name) => existsSync(join(folder, name))));
}

/** The systemd unit that holds a process. */
export function unitOf(pid: number): string | undefined {
  // Under cgroup v1 there is a line for each hierarchy.
  const paths = readProc(pid, 'cgroup')?.match(/(?<=^(0:|\d+:name=systemd):).*/gm) ?? [];
  return paths.flatMap((path) => path.split('/')).findLast((name) => /\.(scope|service)$/.test(name));
}

/** The scope that was made for this very process, and not one that it inherited. */
export function ownScope(kind: ScopeKind, pid: number): string | undefined {
  const unit = unitOf(pid);
  return unit?.startsWith(`mullion-${kind}-${pid}-`) ? unit : undefined;
}

export function isInLoginSession(pid: number): boolean {
  return /^session-.+\.scope$/.test(unitOf(pid) ?? '');
}

/** Whether the user manager goes on after this user's last logout. */
export function isLingering(): boolean {
  return unlessGone(() => existsSync(join('/var/lib/systemd/linger', userInfo().username))) ?? false;
}

/** Moves this process out of the app's scope, which a desktop stops at logout. */
export async function leaveAppScope(kind: 'keeper' | 'server'): Promise<void> {
  // Without lingering the manager stops when the last session is empty, so there staying is what outlives a logout.
  if (!hasUserManager() || (isInLoginSession(process.pid) && !isLingering())) return;
  await startScope(kind, process.pid, []);
}

/** Moves `leader` and `others` to a new scope. Resolves once they are in it, or the manager has refused or timed out. */
export async function startScope(kind: ScopeKind, leader: number, others: number[]): Promise<void> {
  const deadline = performance.now() + TIMEOUT_MS;
  const name = `mullion-${kind}-${leader}-${randomBytes(4).toString('hex')}.scope`;
  const pids = [leader, ...others].map(String);
  const properties: Property[] = [
    ['Description', 's', `Mullion ${kind}`],
    ['PIDs', 'au', String(pids.length), ...pids],
    ['CollectMode', 's', 'inactive-or-failed'],
    ...(kind === 'pane' ? paneProperties() : []),
  ];
  const triesPolicy = knowsOomPolicy;
  let failure = await startUnit(name, triesPolicy ? [...properties, OOM_POLICY] : properties);
  if (triesPolicy && failure?.includes('OOMPolicy')) {
    knowsOomPolicy = false;
    failure = await startUnit(name, properties);
  }
  // The manager refuses the whole list if one of them has ended.
  const remaining = others.filter((pid) => processInfo(pid));
  if (failure !== undefined && remaining.length < others.length) return startScope(kind, leader, remaining);
  if (failure !== undefined) return console.error(new Date().toISOString(), `No ${name}: ${failure}`);
  // The reply says only that the job is queued.
  while (unitOf(leader) !== name && processInfo(leader) && performance.now() < deadline) await sleep(POLL_MS);
}

function paneProperties(): Property[] {
  const keeper = ownScope('keeper', process.pid);
  // An interactive shell ignores SIGTERM, and would hold up a shutdown.
  const hangUp: Property = ['SendSIGHUP', 'b', 'true'];
  // Units stop in the reverse order, so the keeper saves its panes as running before they are ended.
  return keeper ? [hangUp, ['Before', 'as', '1', keeper]] : [hangUp];
}

/** Resolves to the reason if it fails. */
function startUnit(name: string, properties: Property[]): Promise<string | undefined> {
  const call = ['StartTransientUnit', 'ssa(sv)a(sa(sv))', name, 'fail', String(properties.length)];
  const args = ['--user', '--auto-start=no', 'call', ...MANAGER, ...call, ...properties.flat(), '0'];
  // The session may have a bus of its own, which the manager is not on.
  const env = { ...process.env, DBUS_SESSION_BUS_ADDRESS: undefined };
  return new Promise<string | undefined>((resolve) => {
    execFile('busctl', args, { env, timeout: TIMEOUT_MS }, (error, _, stderr) => {
      if (!error) return resolve(undefined);
      resolve(error.killed ? 'The systemd user manager did not answer.' : stderr.trim() || error.message);
    });
  }).catch(String);
}
