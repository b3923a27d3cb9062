import { watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Reports changes to some of git's own files. Git replaces them by renaming, so their folders are watched. */
export class RefWatcher {
  private watchers: FSWatcher[] = [];
  private files = '';

  constructor(private readonly onChange: () => void) {}

  /** Watches a checkout's HEAD and index, and `refs`. Returns whether those differ from the ones before. */
  update(gitFolder: string, commonFolder: string, refs: string[]): boolean {
    const files = [
      ...['HEAD', 'index', 'logs/HEAD'].map((name) => join(gitFolder, name)),
      ...['HEAD', 'packed-refs', 'reftable/tables.list', ...refs].map((name) => join(commonFolder, name)),
    ];
    if (files.join('\0') === this.files) return false;
    this.close();
    this.files = files.join('\0');
    for (const folder of new Set(files.map(dirname))) {
      const names = files.flatMap((file) => (dirname(file) === folder ? basename(file) : []));
      try {
        const watcher = watch(folder, (_, name) => names.includes(name ?? '') && this.onChange());
        this.watchers.push(watcher.on('error', () => watcher.close()));
      } catch {
        // A repository has either reftables or files for its refs, and may keep no logs.
      }
    }
    return true;
  }

  close(): void {
    for (const watcher of this.watchers.splice(0)) watcher.close();
    this.files = '';
  }
}
