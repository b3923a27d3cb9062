import { existsSync } from 'node:fs';
import which from 'which';
import { MullionError, messageOf } from '../shared/errors';
import { isRoot, outputOf, outputOrEmpty } from './programs';
import { logProgress } from './progress';

type IsPresent = () => boolean;

/**
 * Checks by Debian package name, or by alternatives joined with `|` as in a Depends line. Each looks for what
 * the package provides, so other distributions pass with their own packages.
 */
export type Packages = Record<string, IsPresent>;

export const program =
  (name: string): IsPresent =>
  () =>
    which.sync(name, { nothrow: true, path: `${process.env.PATH}:/usr/sbin:/sbin` }) !== null;
export const library =
  (name: string): IsPresent =>
  () =>
    !existsSync('/sbin/ldconfig') || outputOrEmpty('/sbin/ldconfig', ['-p']).includes(name);
export const font =
  (pattern: string): IsPresent =>
  () =>
    outputOrEmpty('fc-list', [pattern]) !== '';

export const APP_PACKAGES: Packages = {
  'libgtk-3-0t64 | libgtk-3-0': library('libgtk-3.so.0'),
  'libasound2t64 | libasound2': library('libasound.so.2'),
  libnss3: library('libnss3.so'),
  libgbm1: library('libgbm.so.1'),
  libxcb1: library('libxcb.so.1'),
  fontconfig: program('fc-list'),
  'fonts-dejavu-core': font(':lang=en'),
};

export const VIRTUAL_DISPLAY_PACKAGES: Packages = {
  xvfb: program('Xvfb'),
  openbox: program('openbox'),
  'x11-xserver-utils': program('xhost'),
};

/** Installs what is missing when running as root; anyone else is told the one command to run. */
export function ensureSystemPackages(...lists: Packages[]): void {
  if (process.platform !== 'linux') return;
  const needed = new Map<string, IsPresent>(lists.flatMap((packages) => Object.entries(packages)));
  const missing = [...needed].filter(([, isPresent]) => !isPresent()).map(([name]) => name);
  if (missing.length === 0) return;

  const list = missing.join(', ');
  if (!program('apt-get')()) {
    throw new MullionError(
      'missing-packages',
      `Install your system's equivalents of these Debian packages: ${list}`,
    );
  }
  if (!isRoot()) {
    throw new MullionError(
      'missing-packages',
      `Some system packages are missing. Run:\n  sudo apt-get update && sudo apt-get satisfy '${list}'`,
    );
  }
  logProgress(`Installing system packages: ${list}`);
  // One unreachable source fails the update, and the install may work all the same.
  outputOrEmpty('apt-get', ['update']);
  try {
    outputOf('apt-get', ['satisfy', '-y', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=300', list], {
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  } catch (cause) {
    throw new MullionError('missing-packages', `Cannot install ${list}: ${messageOf(cause)}`, { cause });
  }
}
