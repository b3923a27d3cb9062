import { dirname } from 'node:path';
import { sandboxFlags } from './sandbox';

interface AppInvocation {
  file: string;
  args: string[];
  /** This process's environment, without the variables that would turn the app into plain Node. */
  env: Record<string, string | undefined>;
}

/**
 * How to start the app's main process, from a checkout, an npm install or a packaged build.
 * `root` holds package.json; code that is not bundled into `dist` must give it.
 */
export async function appInvocation(root: string = dirname(__dirname)): Promise<AppInvocation> {
  const { ELECTRON_RUN_AS_NODE, ELECTRON_OVERRIDE_DIST_PATH, ...env } = process.env;
  // Or the app would join the console that started it, and end when that is closed.
  if (process.platform === 'win32') env.ELECTRON_NO_ATTACH_CONSOLE = '1';
  const file = process.versions.electron
    ? process.execPath
    : (await import('./electron')).obtainElectron().executable;
  // A packaged binary knows its own app; a bare Electron is told the folder.
  const app = root.endsWith('.asar') ? [] : [root];
  return { file, args: [...app, ...sandboxFlags(file)], env };
}
