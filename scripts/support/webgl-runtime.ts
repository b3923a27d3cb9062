// An Electron that can run WebGL in software, for the tests of the GPU path.
import { constants, cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { cached, type Electron } from '../../src-main/runtime/electron';
import { outputOf, outputOrEmpty } from '../../src-main/runtime/programs';
import { logProgress } from '../../src-main/runtime/progress';
import { ensureSystemPackages, library } from '../../src-main/runtime/system-packages';
import { MullionError } from '../../src-main/shared/errors';

/** Debian's Chromium has ANGLE as libraries up to this version. After it they are empty stubs. */
const LAST_WITH_LIBRARIES = 150;
const LIBRARIES = [
  'libEGL.so',
  'libGLESv2.so',
  'libvulkan.so.1',
  'libvk_swiftshader.so',
  'vk_swiftshader_icd.json',
];

/** An official build has ANGLE and SwiftShader. The conda-forge copy gets them from Debian, in a copy of its own. */
export function withWebgl(electron: Electron): Electron {
  if (electron.source !== 'conda-forge') return electron;
  ensureSystemPackages({ libxnvctrl0: library('libXNVCtrl.so.0') });
  const folder = `${electron.folder}-webgl`;
  const copy = cached(folder, electron.source, (scratch) => {
    const libraries = unpackChromium(scratch);
    const runtime = join(scratch, 'runtime');
    cpSync(electron.folder, runtime, { recursive: true, mode: constants.COPYFILE_FICLONE });
    for (const name of LIBRARIES) cpSync(join(libraries, name), join(runtime, name));
    return runtime;
  });
  return {
    ...copy,
    description: `Electron ${copy.version} from conda-forge, with Debian's ANGLE: ${folder}`,
  };
}

/** Returns the folder inside `scratch` that holds Chromium's libraries. */
function unpackChromium(scratch: string): string {
  if (!offeredVersion()) outputOrEmpty('apt-get', ['update']);
  const version = offeredVersion();
  if (!version) {
    throw new MullionError(
      'no-runtime',
      `WebGL needs an official Electron, or the libraries of Debian's chromium-common ${LAST_WITH_LIBRARIES} ` +
        'or older, which apt does not offer here.',
    );
  }
  logProgress(`Downloading the graphics libraries of chromium-common ${version}`);
  outputOf('apt-get', ['download', `chromium-common=${version}`], { cwd: scratch });
  outputOf('dpkg-deb', ['--extract', ...readdirSync(scratch), 'chromium'], { cwd: scratch });
  return join(scratch, 'chromium/usr/lib/chromium');
}

function offeredVersion(): string | undefined {
  return outputOrEmpty('apt-cache', ['madison', 'chromium-common'])
    .split('\n')
    .map((line) => line.split('|')[1]?.trim() ?? '')
    .find((version) => parseInt(version) <= LAST_WITH_LIBRARIES);
}
