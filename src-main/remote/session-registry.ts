import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, readdirSync, renameSync, rmSync, writeFileSync, existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { PaneId } from '../model/state';
import { ensurePrivateFolder, type Paths } from '../shared/paths';
import type { SessionKeys } from './scripts';

const CLOSED = '.closed';

const SessionRecord = z.object({
  address: z.string(),
  /** Release 0.1.0 did not record it, so it is missing until the host has been asked. Null if the host did not know. */
  pane: z.string().nullish(),
  /** The panes that were closed while `pane` was missing. */
  closedPanes: z.array(z.string()).optional(),
});

export type Session = z.infer<typeof SessionRecord> & { key: string; isClosed: boolean };

/**
 * A file for each remote session, named by its key. It stays until the session has been ended on the host, which may be
 * unreachable when the pane closes.
 */
export class SessionRegistry {
  private readonly folder: string;

  constructor(private readonly paths: Paths) {
    this.folder = join(paths.data, 'remote');
  }

  /** `replaces` are the pane's closed sessions. The key is never one of theirs, or their clean-up would end it. */
  open(pane: PaneId, address: string): SessionKeys & { replaces: string[] } {
    const own = this.sessionsOf(pane);
    const replaces = own.filter(({ isClosed }) => isClosed).map(({ key }) => key);
    const suffix = replaces.length > 0 ? `-${randomBytes(3).toString('hex')}` : '';
    const key = own.find(({ isClosed }) => !isClosed)?.key ?? this.newKey(pane) + suffix;
    this.write(key, { address, pane });
    return { pane, key, candidates: this.candidatesFor(pane), replaces };
  }

  keysOf(pane: PaneId): SessionKeys {
    return { pane, key: this.newKey(pane), candidates: this.candidatesFor(pane) };
  }

  /** Returns false if the pane has no open session that is known. */
  close(pane: PaneId): boolean {
    const own = this.sessionsOf(pane).filter(({ isClosed }) => !isClosed);
    for (const { key } of own) this.markClosed(key);
    for (const { key, address, closedPanes = [] } of this.unidentified())
      this.write(key, { address, closedPanes: [...closedPanes, pane] });
    return own.length > 0;
  }

  closed(): Session[] {
    return this.sessions().filter(({ isClosed }) => isClosed);
  }

  unidentified(): Session[] {
    return this.sessions().filter(({ isClosed, pane }) => !isClosed && pane === undefined);
  }

  /** Records whose session the host says it is. */
  identify(key: string, pane: PaneId | null): void {
    const session = this.unidentified().find((each) => each.key === key);
    if (!session) return;
    this.write(key, { address: session.address, pane });
    if (pane && session.closedPanes?.includes(pane)) this.markClosed(key);
  }

  forget(key: string): void {
    rmSync(join(this.folder, key + CLOSED), { force: true });
  }

  /** Several machines, and several instances on each, may use one account on a host. */
  private newKey(pane: PaneId): string {
    const parts = [hostname(), this.paths.data, pane];
    return createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 16);
  }

  private sessionsOf(pane: PaneId): Session[] {
    const key = this.newKey(pane);
    return this.sessions().filter((each) => (each.pane ? each.pane === pane : each.key.startsWith(key)));
  }

  private candidatesFor(pane: PaneId): string[] {
    const own = this.sessionsOf(pane).filter(({ isClosed }) => !isClosed);
    const unknown = this.unidentified().filter(({ closedPanes }) => !closedPanes?.includes(pane));
    return [...own, ...unknown].map(({ key }) => key);
  }

  private sessions(): Session[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : []).map((name) => {
      const isClosed = name.endsWith(CLOSED);
      const key = isClosed ? name.slice(0, -CLOSED.length) : name;
      return { key, isClosed, ...parseRecord(readFileSync(join(this.folder, name), 'utf8')) };
    });
  }

  private write(key: string, record: z.infer<typeof SessionRecord>): void {
    writeFileSync(join(ensurePrivateFolder(this.folder), key), JSON.stringify(record));
  }

  private markClosed(key: string): void {
    renameSync(join(this.folder, key), join(this.folder, key + CLOSED));
  }
}

function parseRecord(text: string): z.infer<typeof SessionRecord> {
  try {
    return SessionRecord.parse(JSON.parse(text));
  } catch {
    // Release 0.1.0 wrote the bare address.
    return { address: text };
  }
}
