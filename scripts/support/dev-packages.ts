// The system packages that tests, benchmarks and packaging need on Linux.
import { existsSync } from 'node:fs';
import { machine } from 'node:os';
import { outputOrEmpty } from '../../src-main/runtime/programs';
import {
  VIRTUAL_DISPLAY_PACKAGES,
  font,
  library,
  program,
  type Packages,
} from '../../src-main/runtime/system-packages';

export function findFaketime(): string | undefined {
  return [`lib/${machine()}-linux-gnu`, 'lib64', 'lib']
    .map((folder) => `/usr/${folder}/faketime/libfaketimeMT.so.1`)
    .find(existsSync);
}

export const DEV_PACKAGES = {
  test: {
    ...VIRTUAL_DISPLAY_PACKAGES,
    'xserver-xorg-core': program('Xorg'),
    'xserver-xorg-video-dummy': () =>
      ['lib', 'lib64'].some((lib) => existsSync(`/usr/${lib}/xorg/modules/drivers/dummy_drv.so`)),
    'x11-utils': program('xprop'),
    xdotool: program('xdotool'),
    wmctrl: program('wmctrl'),
    'i3-wm': program('i3'),
    xterm: program('xterm'),
    chromium: program('chromium'),
    xclip: program('xclip'),
    vim: program('vim'),
    htop: program('htop'),
    ibus: program('ibus-daemon'),
    'ibus-gtk3': () =>
      [`lib/${machine()}-linux-gnu`, 'lib64', 'lib'].some((folder) =>
        existsSync(`/usr/${folder}/gtk-3.0/3.0.0/immodules/im-ibus.so`),
      ),
    'ibus-hangul': () => existsSync('/usr/share/ibus/component/hangul.xml'),
    'x11-xkb-utils': program('setxkbmap'),
    'unicode-data': () => existsSync('/usr/share/unicode/EastAsianWidth.txt'),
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
    'libc-bin': () => /utf-?8/i.test(outputOrEmpty('locale', ['-a'])),
  },
  agents: { iproute2: program('ip'), 'util-linux': program('unshare') },
  soak: { libfaketime: () => findFaketime() !== undefined },
  desktops: {
    xfwm4: program('xfwm4'),
    mutter: program('mutter'),
    xsettingsd: program('xsettingsd'),
    dbus: program('dbus-run-session'),
    xwayland: program('Xwayland'),
    systemd: program('busctl'),
    sshfs: program('sshfs'),
  },
  packaging: { dpkg: program('dpkg-deb'), tar: program('tar') },
  wine: { wine: program('wine'), wine64: () => program('wine64')() || existsSync('/usr/lib/wine/wine64') },
} satisfies Record<string, Packages>;

export type Purpose = keyof typeof DEV_PACKAGES;
