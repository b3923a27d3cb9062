import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { context } from 'esbuild';
import { createServer } from 'vite';
import { appInvocation } from '../src-main/runtime/launch';
import { logProgress } from '../src-main/runtime/progress';
import { startVirtualDisplay } from '../src-main/runtime/virtual-display';
import { ENTRIES_STAMP, entryOptions } from './build';
import { prepare } from './support/prepare';

/** Runs the app with hot reload in the interface, and restarts main when it changes. Panes survive both. */
export async function dev(): Promise<void> {
  await prepare();
  // A home of its own, or this would only bring the installed Mullion to the front.
  process.env.MULLION_HOME ??= resolve('.cache/dev-home');
  logProgress(`MULLION_HOME=${process.env.MULLION_HOME}`);
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    const virtual = await startVirtualDisplay();
    virtual.endWith(process.pid);
    process.env.DISPLAY = virtual.display;
    logProgress(`There is no display, so using a virtual one: DISPLAY=${virtual.display}`);
  }
  // Taken before Vite sets NODE_ENV, which the panes would inherit.
  const { file, args, env } = await appInvocation(process.cwd());
  if (process.platform === 'linux' && env.DISPLAY) args.push('--ozone-platform=x11');

  const server = await (await createServer({ configFile: 'vite.config.ts' })).listen();
  env.MULLION_DEV_URL = server.resolvedUrls?.local[0];

  let app: ChildProcess | undefined;
  const restart = async (): Promise<void> => {
    logProgress(app ? 'Restarting the app' : 'Starting the app');
    if (app?.removeAllListeners('exit').kill()) await once(app, 'exit');
    app = spawn(file, args, { env, stdio: 'inherit' }).on('exit', (code) => {
      if (code === 0) process.exit(0);
      logProgress('The app stopped. It starts again when you save a change to main.');
    });
  };
  process.on('exit', () => app?.kill());
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(0));

  // What the watcher writes is not a release build, so the next build must not skip it.
  rmSync(ENTRIES_STAMP);
  const builder = await context({
    ...entryOptions(),
    sourcemap: 'inline',
    plugins: [
      { name: 'restart', setup: (build) => build.onEnd(({ errors }) => (errors.length ? null : restart())) },
    ],
  });
  await builder.watch();
}
