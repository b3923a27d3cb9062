import { existsSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { AGENTS } from '../../src-main/agents';
import { cacheRoot } from '../../src-main/shared/paths';

export const CHECKOUT = join(fileURLToPath(import.meta.url), '../../..');
/** A packaged Linux folder to run in place of the checkout. */
export const PACKAGE = process.env.MULLION_TEST_PACKAGE && resolve(process.env.MULLION_TEST_PACKAGE);
/** The `renderer` setting of every app. With `webgl`, the npm scripts also choose an Electron that can run it. */
export const RENDERER = process.env.MULLION_TEST_RENDERER;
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

/** No test may run an agent that happens to be installed here. The folder that held one may have held `node` too. */
function pathWithoutAgents(folder: string): string {
  const hasAgent = (bin: string) => AGENTS.some(({ id }) => existsSync(join(bin, id)));
  const folders = (process.env.PATH ?? '').split(delimiter);
  const node = folders.map((bin) => join(bin, 'node')).find(existsSync);
  const own = join(folder, 'bin');
  mkdirSync(own);
  if (node) symlinkSync(node, join(own, 'node'));
  return [own, ...folders.filter((bin) => !hasAgent(bin))].join(delimiter);
}

export function createInstance(settings: object, homeName = 'home'): Instance {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'mln-')));
  const [home, userHome] = [join(folder, homeName), join(folder, 'user')];
  for (const made of [userHome, home]) mkdirSync(made, { mode: 0o700 });
  writeFileSync(
    join(home, 'settings.json'),
    JSON.stringify({ welcome: false, renderer: RENDERER, ...settings }),
  );
  const bashrc = `PS1='${PROMPT} '\nunset HISTFILE\n`;
  writeFileSync(join(userHome, '.bashrc'), bashrc);
  // The system's profile resets PATH, and may put an agent of this machine's on it.
  const restorePath = `PATH=$(tr '\\0' '\\n' </proc/$$/environ | sed -n 's/^PATH=//p')\n`;
  writeFileSync(join(userHome, '.bash_profile'), `${restorePath}. ~/.bashrc\n`);

  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  const posix = {
    HOME: userHome,
    SHELL: '/bin/bash',
    PATH: pathWithoutAgents(folder),
    LANG: 'C.UTF-8',
    // A killed Electron leaves the folder of its single-instance socket behind.
    TMPDIR: folder,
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
