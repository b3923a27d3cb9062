import { createHash } from 'node:crypto';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { inspect, parseArgs } from 'node:util';
import { Arch, Platform, build } from 'electron-builder';
import which from 'which';
import type { Electron } from '../../src-main/runtime/electron';
import { logProgress } from '../../src-main/runtime/progress';
import { prepare } from '../support/prepare';
import { packageFolder } from './folder';
import { makeDeb, makeTarball } from './linux';

const NO_NETWORK = /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|ETIMEDOUT|fetch failed/;

/** Fills `release` with the packages that can be made here. */
export async function dist(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { offline: { type: 'boolean' } } });
  const electron = await prepare('packaging');
  rmSync('release', { recursive: true, force: true });

  const onLinux = process.platform === 'linux';
  const folder = await packageFolder(onLinux ? 'linux' : 'win32', electron);
  const made = [folder, ...(onLinux ? await Promise.all([makeTarball(folder), makeDeb(folder)]) : [])];

  // The rest download their tools from where Electron comes from, so there is no use trying if that failed.
  let skipped = values.offline || electron.source === 'conda-forge';
  try {
    if (!skipped && onLinux) made.push(...(await appImage(folder, electron)));
    if (!skipped) made.push(...(await windows(onLinux ? await packageFolder('win32', electron) : folder)));
  } catch (error) {
    if (!NO_NETWORK.test(inspect(error))) throw error;
    skipped = true;
  }
  rmSync('release/stage', { recursive: true });
  logProgress(`Made:\n${made.map((path) => `  ${relative('.', path)}`).join('\n')}`);
  if (skipped) logProgress('The AppImage and the Windows installer and zip need the internet.');
}

async function appImage(folder: string, electron: Electron): Promise<string[]> {
  const image = 'release/stage/appimage';
  cpSync(folder, image, { recursive: true });
  cpSync('packaging/linux/appimage-entry', join(image, 'mullion'));
  const hash = createHash('sha256').update(electron.version);
  hash.update(readFileSync(join(folder, 'resources/app.asar')));
  writeFileSync(join(image, 'build-id'), `${hash.digest('hex').slice(0, 16)}\n`);
  return build({
    prepackaged: resolve(image),
    targets: Platform.LINUX.createTarget('AppImage'),
    config: { extends: 'electron-builder.yml', linux: { executableName: 'mullion' } },
  });
}

async function windows(folder: string): Promise<string[]> {
  // NSIS makes its uninstaller by running the installer, which is a 32-bit program.
  const canRunInstaller = process.platform === 'win32' || which.sync('wine', { nothrow: true }) !== null;
  if (!canRunInstaller)
    logProgress('The Windows installer needs Wine with 32-bit support, and was left out.');
  const targets = Platform.WINDOWS.createTarget(canRunInstaller ? ['zip', 'nsis'] : 'zip', Arch.x64);
  return build({ prepackaged: resolve(folder), targets });
}
