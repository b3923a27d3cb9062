import { delimiter, join } from 'node:path';
import { AGENTS } from '../agents';
import { IDENTITY_VARIABLES, paneVariables } from '../coordination/identity/panes';
import type { Pane } from '../model/state';
import type { Environment } from '../shared/environment';
import { nodeInvocation } from '../shared/install';
import { ensurePrivateFolder, type Paths } from '../shared/paths';
import { replaceFile } from '../shared/replace-file';
import { quotePosix } from '../shared/shell-words';
import { resolveUserPath } from '../shared/user-paths';

/** The only MULLION_* variables that panes inherit. Each is a path. */
const PATH_SETTINGS = ['MULLION_HOME', 'MULLION_KEYS_FILE'];

const NOT_INHERITED = [
  /^(ELECTRON_|CHROME_DESKTOP$|ORIGINAL_XDG_CURRENT_DESKTOP$|DESKTOP_STARTUP_ID$|XDG_ACTIVATION_TOKEN$)/,
  // Those of the terminal, pane or agent that started the app.
  /^(MULLION_|TMUX$|STY$|WINDOWID$|COLUMNS$|LINES$|VTE_VERSION$|TERM_PROGRAM|KITTY_|WEZTERM_|WT_)/,
  // `npm start` sets these, and they would redirect every npm that runs in a pane.
  /^(npm_|INIT_CWD$)/,
];

/** Variables that mark a process as belonging to a pane, or as an agent's child. */
export const PROCESS_IDENTITY_VARIABLES = [
  'MULLION_PANE',
  'MULLION_TOKEN',
  ...IDENTITY_VARIABLES,
  ...AGENTS.flatMap((agent) => agent.childVariables ?? []),
];

/** Windows spells it `Path`. */
function pathKey(env: Environment): string {
  return Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
}

/** The operator's own environment: the app's, without the variables of the process that started it. */
export function operatorEnvironment(inherited: Record<string, string | undefined>): Environment {
  const isDropped = (name: string): boolean =>
    NOT_INHERITED.some((pattern) => pattern.test(name)) || PROCESS_IDENTITY_VARIABLES.includes(name);
  const env = Object.fromEntries(
    Object.entries(inherited).filter(([name, value]) => value !== undefined && !isDropped(name)),
  ) as Environment;
  if (inherited.npm_execpath) {
    const folders = env[pathKey(env)]?.split(delimiter) ?? [];
    env[pathKey(env)] = folders
      .filter((folder) => !/node_modules[\\/]\.bin$|node-gyp-bin$/.test(folder))
      .join(delimiter);
  }
  for (const name of PATH_SETTINGS) if (inherited[name]) env[name] = resolveUserPath(inherited[name], '.');
  return env;
}

export function searchPath(env: Environment): string {
  return env[pathKey(env)] ?? '';
}

/** A pane's identity, for the CLI, interlock and intermute's clients. */
export function identityVariables(paths: Paths, { id, name, project }: Pane, token: string): Environment {
  return {
    MULLION_PANE: id,
    MULLION_TOKEN: token,
    ...paneVariables({ pane: id, name, projectRoot: project, httpSocket: paths.socket('http') }),
  };
}

export function paneEnvironment(paths: Paths, base: Environment, identity: Environment): Environment {
  const bin = shimFolder(paths);
  const others = searchPath(base)
    .split(delimiter)
    .filter((folder) => folder && folder !== bin);
  const hasLocale = process.platform === 'win32' || base.LC_ALL || base.LC_CTYPE || base.LANG;
  return {
    ...base,
    ...identity,
    ...(hasLocale ? {} : { LANG: 'C.UTF-8' }),
    ...(process.platform === 'win32' && { WSLENV: sharedWithWsl(base, identity) }),
    [pathKey(base)]: [bin, ...others].join(delimiter),
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'Mullion',
  };
}

/** A variable crosses into WSL, and back out to `mullion`, only if WSLENV names it. */
function sharedWithWsl(base: Environment, identity: Environment): string {
  const names = [...Object.keys(identity), ...PATH_SETTINGS.filter((name) => base[name]), 'COLORTERM'];
  return [...new Set([...(base.WSLENV?.split(':') ?? []), ...names])].filter(Boolean).join(':');
}

function shimFolder(paths: Paths): string {
  return join(paths.data, 'bin');
}

/** Writes the `mullion` that panes find on their PATH. Each start rewrites it, so old panes follow an upgrade. */
export function installShim(paths: Paths): void {
  const { file, args } = nodeInvocation('launcher');
  const words = [file, ...args];
  const [program, ...rest] = words.map(quotePosix);
  const onWindows = process.platform === 'win32';
  const forShell = [
    `program=${program}`,
    // WSL runs a Windows program by its Linux path, and passes it only the variables that WSLENV names.
    ...(onWindows
      ? [
          '[ -z "$WSL_DISTRO_NAME" ] || program=$(wslpath "$program")',
          'export WSLENV="$WSLENV:ELECTRON_RUN_AS_NODE"',
        ]
      : []),
    `ELECTRON_RUN_AS_NODE=1 exec "$program" ${rest.join(' ')} "$@"`,
  ];
  const forCmd = words.map((word) => `"${word.replaceAll('%', '%%')}"`).join(' ');
  const scripts = {
    // Git Bash and WSL run this one on Windows.
    mullion: `#!/bin/sh\n${forShell.join('\n')}\n`,
    ...(onWindows && {
      'mullion.cmd': `@echo off\r\nsetlocal\r\nchcp 65001 >nul\r\nset ELECTRON_RUN_AS_NODE=1\r\n${forCmd} %*\r\n`,
    }),
  };
  for (const [name, text] of Object.entries(scripts)) {
    replaceFile(join(ensurePrivateFolder(shimFolder(paths)), name), text, 0o700);
  }
}
