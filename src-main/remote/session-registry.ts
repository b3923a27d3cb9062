import { randomBytes } from 'node:crypto';
import { readFileSync, readdirSync, renameSync, rmSync, writeFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePrivateFolder, type Paths } from '../shared/paths';

const CLOSED = '.closed';

/**
 * A file for each remote session, named by its key and holding its address. It stays until the session has been ended
 * on the host, which may be unreachable when the pane closes. The keys of a pane's sessions start with its `paneKey`.
 */
export class SessionRegistry {
  private readonly folder: string;

  constructor(paths: Paths) {
    this.folder = join(paths.data, 'remote');
  }

  /** `replaces` are the pane's closed sessions. The key is never one of theirs, or their clean-up would end it. */
  open(paneKey: string, address: string): { key: string; replaces: string[] } {
    const replaces = this.closed()
      .map(({ key }) => key)
      .filter((key) => key.startsWith(paneKey));
    const suffix = replaces.length > 0 ? `-${randomBytes(3).toString('hex')}` : '';
    const key = this.openKey(paneKey) ?? paneKey + suffix;
    writeFileSync(join(ensurePrivateFolder(this.folder), key), address);
    return { key, replaces };
  }

  openKey(paneKey: string): string | undefined {
    return this.names().find((name) => name.startsWith(paneKey) && !name.endsWith(CLOSED));
  }

  /** Returns false if the pane has no open session. */
  close(paneKey: string): boolean {
    const key = this.openKey(paneKey);
    if (key) renameSync(join(this.folder, key), join(this.folder, key + CLOSED));
    return key !== undefined;
  }

  closed(): { key: string; address: string }[] {
    return this.names()
      .filter((name) => name.endsWith(CLOSED))
      .map((name) => ({
        key: name.slice(0, -CLOSED.length),
        address: readFileSync(join(this.folder, name), 'utf8'),
      }));
  }

  forget(key: string): void {
    rmSync(join(this.folder, key + CLOSED), { force: true });
  }

  private names(): string[] {
    return existsSync(this.folder) ? readdirSync(this.folder) : [];
  }
}
