/** The app's own command-line flags. */
export const FLAGS = {
  /** Show the windows without taking focus. */
  background: '--background',
  /** Somebody is reading stderr, so a failure to start needs no dialog. */
  fromCli: '--from-cli',
};

/** Starts the line of stderr that holds, as JSON, why the app could not start. */
export const STARTUP_ERROR = 'mullion-startup-error ';

/** Chromium picks its platform before any of our code runs, so the choice must be on the real command line. */
export function ozoneFlags(
  env: Record<string, string | undefined>,
  wayland: 'xwayland' | 'native',
): string[] {
  if (process.platform !== 'linux') return [];
  const native = env.WAYLAND_DISPLAY && (wayland === 'native' || !env.DISPLAY);
  return [`--ozone-platform=${native ? 'wayland' : 'x11'}`];
}

/** Ties windows and notifications to a Start menu entry. It is `appId` in electron-builder.yml. */
export const WINDOWS_APP_ID = 'dev.mullion.app';
