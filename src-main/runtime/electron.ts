import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MullionError, messageOf } from '../shared/errors';
import { cacheRoot } from '../shared/paths';
import { logProgress } from './progress';
import { letSandboxRead } from './sandbox';
import { CONDA_COPY, fetchCondaCopy, fetchOfficial } from './sources';
import { APP_PACKAGES, ensureSystemPackages } from './system-packages';
import { TESTED_ELECTRON, wantedElectron } from './version';

export interface Electron {
  folder: string;
  executable: string;
  version: string;
  source: 'official' | 'conda-forge' | 'override';
  /** Which runtime this is and why, for display. */
  description: string;
}

const EXECUTABLE = process.platform === 'win32' ? 'electron.exe' : 'electron';
/** Beside the conda-forge copy: why the official download failed. */
const REASON_FILE = 'reason.txt';

/** The Electron that is already on this machine, if any. */
export function findElectron(): Electron | undefined {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) {
    const electron = inspect(resolve(override), 'override');
    if (electron) return electron;
    throw new MullionError(
      'no-runtime',
      `ELECTRON_OVERRIDE_DIST_PATH is ${override}, which holds no Electron.`,
    );
  }
  return inspect(cacheFolder('official'), 'official') ?? inspect(cacheFolder('conda-forge'), 'conda-forge');
}

/** Finds Electron, or downloads it: the official build first, then the checked copy on conda-forge. */
export function obtainElectron(): Electron {
  const present = findElectron();
  if (present) return present;

  ensureSystemPackages(APP_PACKAGES);
  const version = wantedElectron();
  try {
    logProgress(`Downloading Electron ${version}`);
    return cached(cacheFolder('official'), 'official', (scratch) => fetchOfficial(version, scratch));
  } catch (cause) {
    return fallBack(`the official download of Electron ${version} failed (${messageOf(cause)})`);
  }
}

function fallBack(reason: string): Electron {
  const advice = 'Set ELECTRON_MIRROR to a mirror, or ELECTRON_OVERRIDE_DIST_PATH to an unpacked Electron.';
  // The copy is of the tested major version, so it cannot stand in for the newest.
  if (process.platform !== 'linux' || process.arch !== 'x64' || wantedElectron() !== TESTED_ELECTRON) {
    throw new MullionError('no-runtime', `Cannot get Electron: ${reason}. ${advice}`);
  }
  logProgress(`Downloading Electron ${CONDA_COPY.electron} from conda-forge, because ${reason}`);
  try {
    return cached(cacheFolder('conda-forge'), 'conda-forge', (scratch) => {
      const runtime = fetchCondaCopy(scratch);
      writeFileSync(join(runtime, REASON_FILE), reason);
      return runtime;
    });
  } catch (cause) {
    const both = `${reason}, and so did conda-forge (${messageOf(cause)})`;
    throw new MullionError('no-runtime', `Cannot get Electron: ${both}. ${advice}`, { cause });
  }
}

/**
 * The runtime in a folder of the cache, fetched if it is not there. It enters by one rename, so an interrupted or
 * simultaneous download cannot leave half of one.
 */
export function cached(
  folder: string,
  source: Electron['source'],
  fetch: (scratch: string) => string,
): Electron {
  const present = inspect(folder, source);
  if (present) return present;
  mkdirSync(cacheRoot(), { recursive: true });
  const scratch = mkdtempSync(join(cacheRoot(), 'download-'));
  try {
    const fetched = fetch(scratch);
    if (existsSync(folder) && !inspect(folder, source)) renameSync(folder, join(scratch, 'damaged'));
    renameSync(fetched, folder);
    letSandboxRead(folder);
  } catch (error) {
    // Another process may have finished first, which is fine.
    if (!inspect(folder, source)) throw error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  const electron = inspect(folder, source);
  if (!electron) throw new MullionError('no-runtime', `the download held no ${EXECUTABLE}`);
  return electron;
}

function inspect(folder: string, source: Electron['source']): Electron | undefined {
  const executable = join(folder, EXECUTABLE);
  const read = (name: string): string | undefined =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8').trim() : undefined;
  const version = read('version')?.replace(/^v/, '');
  if (!version || !existsSync(executable)) return undefined;
  const origin = {
    official: 'the official build',
    override: 'from ELECTRON_OVERRIDE_DIST_PATH',
    'conda-forge': `from conda-forge, because ${read(REASON_FILE)}. To try again, delete ${folder}`,
  }[source];
  return { folder, executable, version, source, description: `Electron ${version}, ${origin}` };
}

/** Both names hold the wanted version, so each new one tries the official download afresh. */
function cacheFolder(source: 'official' | 'conda-forge'): string {
  return join(cacheRoot(), `electron-${wantedElectron()}-${process.arch}-${source}`);
}
