import { existsSync } from 'node:fs';
import { machine } from 'node:os';
import which from 'which';
import { MullionError, messageOf } from '../shared/errors';
import { isRoot, outputOf, outputOrNothing } from './programs';
import { announce } from './progress';

type IsPresent = () => boolean;

const program =
  (name: string): IsPresent =>
  () =>
    which.sync(name, { nothrow: true, path: `${process.env.PATH}:/usr/sbin:/sbin` }) !== null;
const file =
  (...places: string[]): IsPresent =>
  () =>
    places.some((place) => existsSync(place));
const library =
  (name: string): IsPresent =>
  () =>
    !existsSync('/sbin/ldconfig') || outputOrNothing('/sbin/ldconfig', ['-p']).includes(name);
const font =
  (pattern: string): IsPresent =>
  () =>
    outputOrNothing('fc-list', [pattern]) !== '';

export function findFaketime(): string | undefined {
  return [`lib/${machine()}-linux-gnu`, 'lib64', 'lib']
    .map((folder) => `/usr/${folder}/faketime/libfaketimeMT.so.1`)
    .find(existsSync);
}

const virtualDisplay = {
  xvfb: program('Xvfb'),
  openbox: program('openbox'),
  'x11-xserver-utils': program('xhost'),
};

/**
 * What each purpose needs on Linux, by Debian name. Each is detected by what it provides, so other
 * distributions pass with their own packages.
 */
const PACKAGES = {
  app: {
    'libgtk-3-0t64 | libgtk-3-0': library('libgtk-3.so.0'),
    'libasound2t64 | libasound2': library('libasound.so.2'),
    libnss3: library('libnss3.so'),
    libgbm1: library('libgbm.so.1'),
    libxcb1: library('libxcb.so.1'),
    fontconfig: program('fc-list'),
    'fonts-dejavu-core': font(':lang=en'),
  },
  virtualDisplay,
  test: {
    ...virtualDisplay,
    'xserver-xorg-core': program('Xorg'),
    'xserver-xorg-video-dummy': file(
      '/usr/lib/xorg/modules/drivers/dummy_drv.so',
      '/usr/lib64/xorg/modules/drivers/dummy_drv.so',
    ),
    'x11-utils': program('xprop'),
    xdotool: program('xdotool'),
    wmctrl: program('wmctrl'),
    'i3-wm': program('i3'),
    xterm: program('xterm'),
    xclip: program('xclip'),
    vim: program('vim'),
    git: program('git'),
    make: program('make'),
    procps: program('top'),
    tmux: program('tmux'),
    libnotify4: library('libnotify.so.4'),
    'dbus-daemon': program('dbus-daemon'),
    dunst: program('dunst'),
    zsh: program('zsh'),
    fish: program('fish'),
    curl: program('curl'),
    'openssh-client': program('ssh'),
    'openssh-server': program('sshd'),
    'fonts-noto-color-emoji': font(':charset=1f600:color=true'),
    // It carries the C.UTF-8 locale.
    'libc-bin': () => /utf-?8/i.test(outputOrNothing('locale', ['-a'])),
  },
  agents: { iproute2: program('ip'), 'util-linux': program('unshare') },
  bench: { chromium: program('chromium') },
  soak: { libfaketime: () => findFaketime() !== undefined },
  desktops: {
    xfwm4: program('xfwm4'),
    mutter: program('mutter'),
    xsettingsd: program('xsettingsd'),
    dbus: program('dbus-run-session'),
    xwayland: program('Xwayland'),
  },
  packaging: { dpkg: program('dpkg-deb'), tar: program('tar') },
  wine: { wine: program('wine'), wine64: () => program('wine64')() || existsSync('/usr/lib/wine/wine64') },
} satisfies Record<string, Record<string, IsPresent>>;

export type Purpose = keyof typeof PACKAGES;

/** The Debian names for a purpose. A name may be several joined by `|`, as in a Depends line. */
export function systemPackagesFor(purpose: Purpose): string[] {
  return Object.keys(PACKAGES[purpose]);
}

/** Installs what is missing when running as root; anyone else is told the one command to run. */
export function ensureSystemPackages(...purposes: Purpose[]): void {
  if (process.platform !== 'linux') return;
  const needed = new Map<string, IsPresent>(purposes.flatMap((purpose) => Object.entries(PACKAGES[purpose])));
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
  announce(`Installing system packages: ${list}`);
  // One unreachable source fails the update, and the install may work all the same.
  outputOrNothing('apt-get', ['update']);
  try {
    outputOf('apt-get', ['satisfy', '-y', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=300', list], {
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  } catch (cause) {
    throw new MullionError('missing-packages', `Cannot install ${list}: ${messageOf(cause)}`, { cause });
  }
}
