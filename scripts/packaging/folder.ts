import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Arch, Platform, build } from 'electron-builder';
import manifest from '../../package.json';
import type { Electron } from '../../src-main/runtime/electron';
import { logProgress } from '../../src-main/runtime/progress';
import { stageApp } from '../support/stage';

type System = 'linux' | 'win32';

/** Makes the folder that runs by itself and that every package wraps, and returns it. */
export async function packageFolder(system: System, electron: Electron): Promise<string> {
  logProgress(`Packaging the app for ${system}`);
  const native = system === process.platform;
  const arch = native && process.arch === 'arm64' ? 'arm64' : 'x64';
  let folder = '';
  await build({
    targets: (system === 'linux' ? Platform.LINUX : Platform.WINDOWS).createTarget('dir', Arch[arch]),
    config: {
      extends: 'electron-builder.yml',
      directories: { app: stage(system, arch) },
      electronVersion: electron.version,
      // For another system, electron-builder downloads the runtime itself.
      electronDist: native ? electron.folder : undefined,
      afterPack: ({ appOutDir }) => {
        folder = relative('.', appOutDir);
        for (const extra of ['resources/default_app.asar', 'reason.txt']) {
          rmSync(join(folder, extra), { force: true });
        }
      },
    },
  });
  return folder;
}

/** The app as electron-builder should find it: no scripts, and no other system's binaries. */
function stage(system: System, arch: string): string {
  const app = `release/stage/${system}`;
  stageApp(app, system, arch);
  writeFileSync(join(app, 'package.json'), JSON.stringify({ ...manifest, devDependencies: {}, scripts: {} }));

  const prebuilds = join(app, 'node_modules/better-sqlite3/prebuilds');
  for (const file of readdirSync(prebuilds)) {
    if (file !== `${system}-${arch}.node`) rmSync(join(prebuilds, file));
  }
  return app;
}
