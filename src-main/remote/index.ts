/** Panes whose `cwd` is `ssh://[user@]host[:port]/folder`. */
import { createHash } from 'node:crypto';
import { homedir, hostname } from 'node:os';
import { dirname } from 'node:path';
import { unescape } from 'node:querystring';
import type { Pane, PaneId } from '../model/state';
import { nodeInvocation } from '../shared/install';
import type { Paths } from '../shared/paths';
import type { Environment } from '../shared/environment';
import { checkScriptOutput } from './failures';
import { SessionRegistry } from './session-registry';
import { withoutTmux, type LinkSpec } from './link';
import { addressOf, parseRemoteFolder, type RemoteFolder } from './address';
import { endScript, preflightScript, whereScript } from './scripts';
import { Ssh } from './ssh';

export interface RemoteContext {
  paths: Paths;
  environment: Environment;
  signal?: AbortSignal;
}

export interface RemoteStart extends RemoteContext {
  pane: Pick<Pane, 'id' | 'cwd' | 'command' | 'resume'>;
  /** The pane's identity variables. */
  identity: Environment;
  how: 'fresh' | 'resume' | 'afterLoss';
}

/** The token opens the desktop, which a host has no business with. The socket has another path there. */
const STAYS_HERE = ['MULLION_TOKEN', 'INTERMUTE_SOCKET'];
const WHERE_MS = 1500;

const socketFolder = (paths: Paths): string => dirname(paths.socket('app'));

/** Several machines, and several instances on each, may use one account on a host. */
function paneKey(paths: Paths, pane: PaneId): string {
  return createHash('sha256').update([hostname(), paths.data, pane].join('\0')).digest('hex').slice(0, 16);
}

function connect(place: RemoteFolder, { paths, environment, signal }: RemoteContext): Promise<Ssh> {
  return Ssh.to(place, { socketFolder: socketFolder(paths), environment, signal });
}

/** Checks the host and the folder in one visit, asking nothing. `notes` say what the host lacks. */
export async function preflight(
  address: string,
  reach: RemoteContext,
): Promise<{ root: string; notes: string[] }> {
  const place = parseRemoteFolder(address);
  const ssh = await connect(place, reach);
  // An address copied from elsewhere may be percent-encoded.
  const facts = await ssh.run(preflightScript([place.folder, unescape(place.folder).replaceAll('\0', '')]));
  checkScriptOutput(place, facts);
  const root = addressOf(place, facts.folder ?? '');
  parseRemoteFolder(root);
  const notes = [
    !facts.tmux && withoutTmux(place),
    !facts.curl && `${place.authority} has no curl, so its agents need another HTTP client to reserve files.`,
  ];
  return { root, notes: notes.filter((note) => note !== false) };
}

/** What the keeper runs on this machine for a remote pane. `env` is added to the pane's environment. */
export function remoteInvocation({ paths, pane, identity, environment, how }: RemoteStart): {
  command: string[];
  cwd: string;
  env: Environment;
} {
  const place = parseRemoteFolder(pane.cwd);
  const spec: LinkSpec = {
    place,
    session: {
      ...new SessionRegistry(paths).open(paneKey(paths, pane.id), pane.cwd),
      folder: place.folder,
      command: (how === 'resume' && pane.resume) || pane.command,
      variables: Object.fromEntries(Object.entries(identity).filter(([name]) => !STAYS_HERE.includes(name))),
    },
    socketFolder: socketFolder(paths),
    coordinationSocket: paths.socket('http'),
    isPatient: how !== 'fresh',
  };
  const { file, args, env } = nodeInvocation('remote');
  // Electron is no console program, so on Windows it gets a console only from a parent that is one.
  const parent = process.platform === 'win32' ? [environment.ComSpec ?? 'cmd.exe', '/d', '/c', 'call'] : [];
  return {
    command: [...parent, file, ...args],
    cwd: homedir(),
    env: { ...env, MULLION_LINK: JSON.stringify(spec) },
  };
}

/** Where a remote pane's shell is now, or where it started if the host does not say so at once. */
export async function remoteFolder(pane: Pick<Pane, 'id' | 'cwd'>, reach: RemoteContext): Promise<string> {
  try {
    const place = parseRemoteFolder(pane.cwd);
    const ssh = await connect(place, { ...reach, signal: AbortSignal.timeout(WHERE_MS) });
    const key = new SessionRegistry(reach.paths).openKey(paneKey(reach.paths, pane.id));
    const { folder } = key ? await ssh.run(whereScript(key)) : {};
    return folder?.startsWith('/') ? addressOf(place, folder) : pane.cwd;
  } catch {
    return pane.cwd;
  }
}

/** Notes that a pane is closed, for `endClosedSessions`. False when it was not a remote one. */
export function closeRemotePane(paths: Paths, pane: PaneId): boolean {
  return new SessionRegistry(paths).close(paneKey(paths, pane));
}

/** Ends the sessions of closed panes. Resolves to the hosts that were out of reach, which a later call tries again. */
export async function endClosedSessions(reach: RemoteContext): Promise<string[]> {
  const ledger = new SessionRegistry(reach.paths);
  const hosts = new Map<string, string[]>();
  for (const { key, address } of ledger.closed()) {
    const host = address.split('/', 3).join('/');
    hosts.set(host, [...(hosts.get(host) ?? []), key]);
  }
  const away: string[] = [];
  await Promise.all(
    [...hosts].map(async ([host, keys]) => {
      try {
        const ssh = await connect(parseRemoteFolder(host), reach);
        await ssh.run(keys.map(endScript).join('\n'));
        for (const key of keys) ledger.forget(key);
      } catch {
        away.push(host);
      }
    }),
  );
  return away;
}
