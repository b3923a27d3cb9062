import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cacheRoot } from '../../src-main/shared/paths';

export const CHECKOUT = join(fileURLToPath(import.meta.url), '../../..');
/** A packaged Linux folder to run in place of the checkout. */
export const PACKAGE = process.env.MULLION_TEST_PACKAGE && resolve(process.env.MULLION_TEST_PACKAGE);
export const PROMPT = process.platform === 'win32' ? '>' : 'ready$';

export type Environment = Record<string, string | undefined>;

/** The folders and environment of one Mullion that shares nothing with the user's own. */
export interface Instance {
  /** Holds the others. Short, because a socket's path is limited. */
  folder: string;
  /** MULLION_HOME. */
  home: string;
  /** HOME, where shells start. Tests may put their files here. */
  userHome: string;
  env: Environment;
}

// The tests may well be run from a pane, over ssh or on Wayland.
const NOT_INHERITED =
  /^(MULLION_|XDG_|WAYLAND_|SSH_|TMUX|LC_|(ELECTRON_RUN_AS_NODE|NODE_OPTIONS|FORCE_COLOR|DISPLAY)$)/;

export function createInstance(settings: object): Instance {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'mln-')));
  const [home, userHome] = [join(folder, 'home'), join(folder, 'user')];
  for (const made of [home, userHome]) mkdirSync(made, { mode: 0o700 });
  writeFileSync(join(home, 'settings.json'), JSON.stringify({ welcome: false, ...settings }));
  for (const file of ['.bashrc', '.bash_profile']) {
    writeFileSync(join(userHome, file), `PS1='${PROMPT} '\nunset HISTFILE\n`);
  }

  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  const posix = {
    HOME: userHome,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    // Electron and the font cache stay where they are.
    XDG_CACHE_HOME: join(cacheRoot(), '..'),
    // Or notifications and portals would reach the user's real desktop.
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
  };
  const env = {
    ...Object.fromEntries(inherited),
    ...(process.platform === 'win32' ? {} : posix),
    MULLION_HOME: home,
  };
  return { folder, home, userHome, env };
}
