import { obtainElectron, type Electron } from '../../src-main/runtime/electron';
import { logProgress } from '../../src-main/runtime/progress';
import { APP_PACKAGES, ensureSystemPackages } from '../../src-main/runtime/system-packages';
import { build } from '../build';
import { DEV_PACKAGES, type Purpose } from './dev-packages';
import { withWebgl } from './webgl-runtime';

/** Everything that comes before running the app: system packages, Electron and the build. */
export async function prepare(...purposes: Purpose[]): Promise<Electron> {
  ensureSystemPackages(APP_PACKAGES, ...purposes.map((purpose) => DEV_PACKAGES[purpose]));
  const electron =
    process.env.MULLION_TEST_RENDERER === 'webgl' ? withWebgl(obtainElectron()) : obtainElectron();
  logProgress(`Using ${electron.description}`);
  // Tests give their programs homes of their own, where the cache would not be found.
  process.env.ELECTRON_OVERRIDE_DIST_PATH = electron.folder;
  await build();
  return electron;
}
