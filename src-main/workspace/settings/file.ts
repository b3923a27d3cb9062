import { existsSync, realpathSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../../shared/errors';
import { ensurePrivateFolder, type Paths } from '../../shared/paths';
import { replaceFile } from '../../shared/replace-file';
import { readJsonFile } from '../json-file';
import { settingsSchema, type Settings } from './schema';

export const MAX_SETTINGS_BYTES = 1024 * 1024;
/** Editors save in several steps. */
const SETTLE_MS = 60;

export function settingsFileIn({ config }: Paths): string {
  return join(config, 'settings.json');
}

export function readSettingsFile(file: string): Settings {
  return existsSync(file) ? readJsonFile(file, settingsSchema, MAX_SETTINGS_BYTES) : settingsSchema.parse({});
}

/** The settings in force. A broken file leaves the last good ones, also after a restart, and says why in `problem`. */
export class SettingsFile {
  readonly file: string;
  current: Settings = settingsSchema.parse({});
  problem: string | null = null;
  private readonly lastGoodFile: string;
  private readonly listeners = new Set<() => void>();

  constructor(private readonly paths: Paths) {
    this.file = settingsFileIn(paths);
    this.lastGoodFile = join(paths.data, 'settings.last-good.json');
    this.reload();
    if (this.problem) bestEffort(() => (this.current = readSettingsFile(this.lastGoodFile)));
  }

  reload(): void {
    try {
      this.current = readSettingsFile(this.file);
      this.problem = null;
    } catch (error) {
      this.problem = `${messageOf(error)}. The last good settings are in force.`;
    }
    for (const listener of this.listeners) listener();
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Watches folders, since an editor may replace the file, and it may be a link into a dotfiles repository. */
  watch(): void {
    const keepCopy = (): void => {
      if (!this.problem) bestEffort(() => replaceFile(this.lastGoodFile, JSON.stringify(this.current)));
    };
    keepCopy();
    this.onChange(keepCopy);
    let timer: NodeJS.Timeout | undefined;
    ensurePrivateFolder(this.paths.config);
    for (const file of new Set([this.file, existsSync(this.file) ? realpathSync(this.file) : this.file])) {
      watch(dirname(file), { persistent: false }, (_, name) => {
        if (name !== basename(file)) return;
        clearTimeout(timer);
        timer = setTimeout(() => this.reload(), SETTLE_MS);
      });
    }
  }
}

/** The copy is a convenience: without it, a broken file means the defaults. */
function bestEffort(work: () => unknown): void {
  try {
    work();
  } catch {
    return;
  }
}
