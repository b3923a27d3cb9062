import { existsSync, realpathSync, watch, watchFile } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../shared/errors';
import { ensurePrivateFolder, type Paths } from '../shared/paths';
import { replaceFile } from '../shared/replace-file';
import { readTextFile } from '../shared/text-file';
import { parseJsonText } from '../shared/json-file';
import { settingsSchema, type Settings } from './schema';

export const MAX_SETTINGS_BYTES = 1024 * 1024;
/** Editors save in several steps. */
const DEBOUNCE_MS = 60;
const POLL_MS = 1000;

export function settingsFileIn({ config }: Paths): string {
  return join(config, 'settings.json');
}

export function parseSettings(text: string, file: string): Settings {
  return parseJsonText(text, settingsSchema, file);
}

export function readSettingsFile(file: string): Settings {
  return parseSettings(existsSync(file) ? readTextFile(file, MAX_SETTINGS_BYTES) : '', file);
}

/** The settings in force. A broken file leaves the last good ones, also after a restart, and says why in `problem`. */
export class SettingsFile {
  readonly file: string;
  current: Settings = settingsSchema.parse({});
  problem: string | null = null;
  private readonly lastGoodFile: string;
  private readonly listeners = new Set<() => void>();
  private readonly watched = new Set<string>();
  private debounce: NodeJS.Timeout | undefined;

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

  watch(): void {
    const saveLastGood = (): void => {
      if (!this.problem) bestEffort(() => replaceFile(this.lastGoodFile, JSON.stringify(this.current)));
    };
    saveLastGood();
    this.onChange(saveLastGood);
    ensurePrivateFolder(this.paths.config);
    this.watchTargets();
  }

  /** The file may be a link into a dotfiles repository, or become one at any time. */
  private watchTargets(): void {
    const files = [this.file];
    bestEffort(() => files.push(realpathSync(this.file)));
    for (const file of files) {
      if (this.watched.has(file)) continue;
      this.watched.add(file);
      onSave(file, () => {
        clearTimeout(this.debounce);
        this.debounce = setTimeout(() => {
          this.watchTargets();
          this.reload();
        }, DEBOUNCE_MS);
      });
    }
  }
}

/** Watches the folder, since an editor may replace the file. Polls when the system has no watch to spare. */
function onSave(file: string, listener: () => void): void {
  const poll = (): void => void watchFile(file, { persistent: false, interval: POLL_MS }, listener);
  try {
    watch(dirname(file), { persistent: false }, (_, name) => name === basename(file) && listener()).on(
      'error',
      poll,
    );
  } catch {
    poll();
  }
}

/** For optional steps: without the last good copy the defaults apply, and a missing file has no link to resolve. */
function bestEffort(work: () => unknown): void {
  try {
    work();
  } catch {
    return;
  }
}
