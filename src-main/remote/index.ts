/** Panes whose `cwd` is `ssh://[user@]host[:port]/folder`. */
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { unescape } from 'node:querystring';
import type { Pane, PaneId } from '../model/state';
import { nodeInvocation } from '../shared/install';
import type { Paths } from '../shared/paths';
import type { Environment } from '../shared/environment';
import { checkScriptOutput } from './failures';
import { SessionRegistry, type Session } from './session-registry';
import { withoutTmux, type LinkSpec } from './link';
import { addressOf, parseRemoteFolder, type RemoteFolder } from './address';
import { endScript, ownersScript, preflightScript, currentFolderScript } from './scripts';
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

/** The token controls the desktop, so a host must not get it. The socket has another path there. */
const LOCAL_ONLY_VARIABLES = ['MULLION_TOKEN', 'INTERMUTE_SOCKET'];
const FOLDER_TIMEOUT_MS = 1500;

const socketFolder = (paths: Paths): string => dirname(paths.socket('app'));

function connect(target: RemoteFolder, { paths, environment, signal }: RemoteContext): Promise<Ssh> {
  return Ssh.to(target, { socketFolder: socketFolder(paths), environment, signal });
}

/** Checks the host and the folder in one ssh call, without prompts. `notes` list the tools that the host lacks. */
export async function preflight(
  address: string,
  context: RemoteContext,
): Promise<{ root: string; notes: string[] }> {
  const target = parseRemoteFolder(address);
  const ssh = await connect(target, context);
  // An address copied from elsewhere may be percent-encoded.
  const output = await ssh.run(
    preflightScript([target.folder, unescape(target.folder).replaceAll('\0', '')]),
  );
  checkScriptOutput(target, output);
  const root = addressOf(target, output.folder ?? '');
  parseRemoteFolder(root);
  const notes = [
    !output.tmux && withoutTmux(target),
    !output.curl &&
      `${target.authority} has no curl, so its agents need another HTTP client to reserve files.`,
  ];
  return { root, notes: notes.filter((note) => note !== false) };
}

/** What the keeper runs on this machine for a remote pane. `env` is added to the pane's environment. */
export function remoteInvocation({ paths, pane, identity, environment, how }: RemoteStart): {
  command: string[];
  cwd: string;
  env: Environment;
} {
  const target = parseRemoteFolder(pane.cwd);
  const spec: LinkSpec = {
    target,
    session: {
      ...new SessionRegistry(paths).open(pane.id, pane.cwd),
      folder: target.folder,
      command: (how === 'resume' && pane.resume) || pane.command,
      variables: Object.fromEntries(
        Object.entries(identity).filter(([name]) => !LOCAL_ONLY_VARIABLES.includes(name)),
      ),
    },
    socketFolder: socketFolder(paths),
    coordinationSocket: paths.socket('http'),
    waitsForHost: how !== 'fresh',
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

/** A remote pane's current folder. The fallback is its initial one, if the host does not answer quickly. */
export async function remoteFolder(pane: Pick<Pane, 'id' | 'cwd'>, context: RemoteContext): Promise<string> {
  try {
    const target = parseRemoteFolder(pane.cwd);
    const ssh = await connect(target, { ...context, signal: AbortSignal.timeout(FOLDER_TIMEOUT_MS) });
    const { folder } = await ssh.run(currentFolderScript(new SessionRegistry(context.paths).keysOf(pane.id)));
    return folder?.startsWith('/') ? addressOf(target, folder) : pane.cwd;
  } catch {
    return pane.cwd;
  }
}

/** Marks a pane's session as closed, for `endClosedSessions`. Returns false if it has none. */
export function closeRemotePane(paths: Paths, pane: PaneId): boolean {
  return new SessionRegistry(paths).close(pane);
}

/** Ends the sessions of closed panes. Resolves to the unreachable hosts, which a later call retries. */
export async function endClosedSessions(context: RemoteContext): Promise<string[]> {
  const registry = new SessionRegistry(context.paths);
  await identifySessions(registry, context);
  const unreachable: string[] = [];
  await Promise.all(
    keysByHost(registry.closed()).map(async ([host, keys]) => {
      try {
        const ssh = await connect(parseRemoteFolder(host), context);
        await ssh.run(keys.map(endScript).join('\n'));
        for (const key of keys) registry.forget(key);
      } catch {
        unreachable.push(host);
      }
    }),
  );
  return unreachable;
}

/** Release 0.1.0 knew a session's pane only by a hash of this machine's name, which may have changed since. */
async function identifySessions(registry: SessionRegistry, context: RemoteContext): Promise<void> {
  // A host that is unreachable is asked again at the next call.
  await Promise.allSettled(
    keysByHost(registry.unidentified()).map(async ([host, keys]) => {
      const ssh = await connect(parseRemoteFolder(host), context);
      const owners = await ssh.run(ownersScript(keys));
      if (owners.done) keys.forEach((key, index) => registry.identify(key, owners[index] || null));
    }),
  );
}

function keysByHost(sessions: Session[]): [host: string, keys: string[]][] {
  const hosts = new Map<string, string[]>();
  for (const { key, address } of sessions) {
    const host = address.split('/', 3).join('/');
    hosts.set(host, [...(hosts.get(host) ?? []), key]);
  }
  return [...hosts];
}
