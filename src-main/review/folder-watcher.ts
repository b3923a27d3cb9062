import { watch, type FSWatcher } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { systemCode } from '../shared/errors';

/** Linux has one allowance of watches for all of a user's programs, and tasks' dev servers need theirs. */
const MAX_FOLDERS = 1000;
/** Windows watches a whole tree with one handle, and cannot rename a folder that has a watched one inside it. */
const IS_RECURSIVE = process.platform === 'win32';

/** Reports changes to a working tree's files, but not to those that git ignores. Paths are relative, with slashes. */
export class FolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  /** Folders that may have subfolders that are not watched yet. */
  private readonly unlisted = new Set<string>();
  private ignored = new Set<string>();
  private isClosed = false;
  /** False once a folder could not be watched. Changes may then go unreported. */
  isComplete = true;

  constructor(
    private readonly top: string,
    private readonly onChange: () => void,
  ) {}

  /**
   * Watches the folders that have appeared, the shallowest first, and `wanted` even past the limit. Returns whether
   * there were any, as a change in one may have been missed.
   */
  async update(ignored: Set<string>, wanted: Iterable<string>): Promise<boolean> {
    for (const path of this.ignored) if (!ignored.has(path)) this.unlisted.add(parentOf(path));
    for (const path of ignored) if (this.watchers.has(path)) this.drop(path);
    this.ignored = ignored;
    let hasAdded = this.add('.');
    if (IS_RECURSIVE) return hasAdded;
    for (const folder of this.unlisted) {
      this.unlisted.delete(folder);
      if (!this.watchers.has(folder)) continue;
      if (this.watchers.size >= MAX_FOLDERS) this.isComplete = false;
      else hasAdded = (await this.addSubfolders(folder)) || hasAdded;
    }
    if (this.isComplete) return hasAdded;
    for (const folder of wanted)
      if (this.watchers.size < 2 * MAX_FOLDERS) hasAdded = this.add(folder) || hasAdded;
    return hasAdded;
  }

  close(): void {
    this.isClosed = true;
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }

  private async addSubfolders(folder: string): Promise<boolean> {
    const entries = await readdir(join(this.top, folder), { withFileTypes: true }).catch(() => []);
    let hasAdded = false;
    for (const path of entries.flatMap((each) => (each.isDirectory() ? posix.join(folder, each.name) : []))) {
      if (this.isIgnored(path)) continue;
      if (this.watchers.size >= MAX_FOLDERS) this.isComplete = false;
      else hasAdded = this.add(path) || hasAdded;
    }
    return hasAdded;
  }

  private add(folder: string): boolean {
    if (this.isClosed || this.watchers.has(folder)) return false;
    try {
      const watcher = watch(join(this.top, folder), { recursive: IS_RECURSIVE }, (event, name) => {
        const path = posix.join(folder, (IS_RECURSIVE ? name?.replaceAll('\\', '/') : name) ?? '');
        if (this.isIgnored(path)) return;
        if (event === 'rename') {
          // A watch stays with its folder, so one that is moved or made again needs a new one.
          if (this.watchers.has(path)) this.drop(path);
          this.unlisted.add(folder);
        }
        this.onChange();
      });
      this.watchers.set(
        folder,
        watcher.on('error', () => this.drop(folder)),
      );
      this.unlisted.add(folder);
      return true;
    } catch (error) {
      if (systemCode(error) !== 'ENOENT') this.isComplete = false;
      return false;
    }
  }

  private drop(top: string): void {
    for (const [folder, watcher] of this.watchers) {
      if (folder !== top && !folder.startsWith(`${top}/`)) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
  }

  private isIgnored(path: string): boolean {
    for (let part = path; part !== '.'; part = parentOf(part)) {
      if (this.ignored.has(part) || posix.basename(part) === '.git') return true;
    }
    return false;
  }
}

export const parentOf = (path: string): string => posix.dirname(path);
