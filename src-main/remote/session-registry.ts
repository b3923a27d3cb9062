import { readFileSync, readdirSync, renameSync, rmSync, writeFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePrivateFolder, type Paths } from '../shared/paths';

const CLOSED = '.closed';

/** Which host each session is on, kept until it has been ended there: the host may be away when its pane closes. */
export class SessionRegistry {
  private readonly folder: string;

  constructor(paths: Paths) {
    this.folder = join(paths.data, 'remote');
  }

  open(key: string, address: string): void {
    writeFileSync(join(ensurePrivateFolder(this.folder), key), address);
  }

  /** False when there is no such session. */
  close(key: string): boolean {
    const file = join(this.folder, key);
    if (!existsSync(file)) return false;
    renameSync(file, file + CLOSED);
    return true;
  }

  closed(): { key: string; address: string }[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names
      .filter((name) => name.endsWith(CLOSED))
      .map((name) => ({
        key: name.slice(0, -CLOSED.length),
        address: readFileSync(join(this.folder, name), 'utf8'),
      }));
  }

  forget(key: string): void {
    rmSync(join(this.folder, key + CLOSED), { force: true });
  }
}
