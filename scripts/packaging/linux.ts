import { chmodSync, cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { description, version } from '../../package.json';
import { outputOf } from '../../src-main/runtime/programs';
import { logProgress } from '../../src-main/runtime/progress';
import { APP_PACKAGES, VIRTUAL_DISPLAY_PACKAGES } from '../../src-main/runtime/system-packages';
import { run } from '../support/tools';
import { glibcNeededBy } from './glibc';

// electron-builder's own tar.gz and deb targets download helpers; tar and dpkg-deb work offline.

const COMPLETIONS = {
  bash: 'usr/share/bash-completion/completions/mullion',
  zsh: 'usr/share/zsh/vendor-completions/_mullion',
  fish: 'usr/share/fish/vendor_completions.d/mullion.fish',
};

export async function makeTarball(folder: string): Promise<string> {
  const name = `mullion-${version}`;
  const tarball = `release/${name}-linux-${process.arch}.tar.gz`;
  logProgress(`Making ${tarball}`);
  const root = 'release/stage/tarball';
  cpSync(folder, join(root, name), { recursive: true });
  addSharedFiles(join(root, name, 'share'));
  await run({
    title: 'tar',
    file: 'tar',
    args: ['--owner=0', '--group=0', '--mode=u=rwX,go=rX', '-czf', tarball, '-C', root, name],
  });
  return tarball;
}

export async function makeDeb(folder: string): Promise<string> {
  const architecture = process.arch === 'x64' ? 'amd64' : process.arch;
  const deb = `release/mullion_${version}_${architecture}.deb`;
  logProgress(`Making ${deb}`);
  const root = 'release/stage/deb';
  const place = (path: string): string => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };

  cpSync(folder, place('opt/Mullion'), { recursive: true });
  addSharedFiles(place('usr/share'));
  symlinkSync('/opt/Mullion/bin/mullion', place('usr/bin/mullion'));
  cpSync(join(folder, 'THIRD-PARTY-NOTICES.txt'), place('usr/share/doc/mullion/copyright'));
  for (const [shell, path] of Object.entries(COMPLETIONS)) {
    writeFileSync(place(path), outputOf(join(folder, 'bin/mullion'), ['completions', shell]));
  }
  const kibibytes = parseInt(outputOf('du', ['-sk', root]));
  writeFileSync(place('DEBIAN/control'), control(architecture, kibibytes, glibcNeededBy(folder)));

  outputOf('chmod', ['-R', 'u=rwX,go=rX', root]);
  // Chromium falls back on this helper where user namespaces are restricted, as on Ubuntu 24.04.
  chmodSync(join(root, 'opt/Mullion/chrome-sandbox'), 0o4755);
  await run({
    title: 'dpkg-deb',
    file: 'dpkg-deb',
    args: ['--root-owner-group', '-Zgzip', '--build', root, deb],
  });
  return deb;
}

/** The desktop entry and its icons, laid out as under /usr/share or ~/.local/share. */
function addSharedFiles(share: string): void {
  cpSync('packaging/linux/mullion.desktop', join(share, 'applications/mullion.desktop'));
  cpSync('packaging/icon.svg', join(share, 'icons/hicolor/scalable/apps/mullion.svg'));
  for (const icon of readdirSync('packaging/icons')) {
    cpSync(
      join('packaging/icons', icon),
      join(share, 'icons/hicolor', basename(icon, '.png'), 'apps/mullion.png'),
    );
  }
}

function control(architecture: string, kibibytes: number, glibc: string): string {
  const fields = {
    Package: 'mullion',
    // To dpkg a tilde marks a pre-release.
    Version: version.replace('-', '~'),
    Architecture: architecture,
    Maintainer: 'The Mullion project',
    'Installed-Size': kibibytes,
    Depends: [`libc6 (>= ${glibc})`, ...Object.keys(APP_PACKAGES)].join(', '),
    Recommends: 'fonts-noto-color-emoji, libnotify4, libnotify-bin, xdg-utils',
    Suggests: Object.keys(VIRTUAL_DISPLAY_PACKAGES).join(', '),
    Section: 'x11',
    Priority: 'optional',
    Description: `terminals and agents in tabs that tear off into real windows\n ${description}`,
  };
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${value}\n`)
    .join('');
}
