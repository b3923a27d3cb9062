// Each login has a new ssh agent, and a running program's variables cannot be changed. So panes get a link to it.
import { existsSync, readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { unlessGone } from '../shared/linux-processes';
import type { Paths } from '../shared/paths';

const MAX_SOCKET_PATH_BYTES = 107;

/** Points this instance's link at the agent that the app was started with. Returns the SSH_AUTH_SOCK for panes. */
export function linkSshAgent(paths: Paths, agent: string): string {
  // It is not among the sockets, which a cleaner of temporary files may remove.
  const link = join(paths.data, 'ssh-agent');
  const canLink = process.platform !== 'win32' && Buffer.byteLength(link) <= MAX_SOCKET_PATH_BYTES;
  if (!canLink || !isAbsolute(agent)) return agent;
  // A start from a pane brings the link itself, and one from an old terminal brings an agent that is gone.
  if (leadsTo(agent, link) || (!existsSync(agent) && existsSync(link))) return link;
  try {
    const draft = `${link}.new`;
    rmSync(draft, { force: true });
    symlinkSync(agent, draft);
    renameSync(draft, link);
    return link;
  } catch {
    // The disk is full, or has no links.
    return agent;
  }
}

/** The way may be through other links, such as another instance's. */
function leadsTo(start: string, link: string): boolean {
  const chain = new Set([resolve(start)]);
  for (const path of chain) {
    const target = unlessGone(() => readlinkSync(path));
    if (target !== undefined) chain.add(resolve(dirname(path), target));
  }
  return chain.has(link);
}
