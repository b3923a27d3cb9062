import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment, Wiring } from '../agents/adapter';
import { IDENTITY_VARIABLES } from '../coordination/identity/panes';
import { nodeInvocation } from '../shared/install';
import type { Paths } from '../shared/paths';
import { quotePosix, quotePowerShell } from '../shared/shell-words';
import { applyFileEdit } from './file-edits';
import { hasGitBash } from './git-bash';

export const HOOK_PROGRAM = 'mullion-hook';

const ON_WINDOWS = process.platform === 'win32';
/** Where this instance is, and which pane is calling. */
const SERVER_VARIABLES = [
  ...['MULLION_HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME'],
  ...['MULLION_PANE', 'MULLION_TOKEN', ...IDENTITY_VARIABLES],
];

/** Hooks name this script and not the app, whose folder an upgrade may change. */
export function hookProgram(paths: Paths): string {
  return join(paths.data, 'bin', HOOK_PROGRAM);
}

/** Quotes a path for a POSIX shell, which on Windows is Git Bash. */
export function quotePath(path: string): string {
  return quotePosix(ON_WINDOWS ? path.replaceAll('\\', '/') : path);
}

/** How one agent runs this instance's hooks and MCP server. */
export function wiringOf(paths: Paths, env: Environment, agent: string, strict: boolean): Wiring {
  const [program, shim] = [hookProgram(paths), join(paths.data, 'bin', 'mullion')];
  return {
    env,
    serverVariables: SERVER_VARIABLES,
    keeperSocket: paths.socket('keeper'),
    hasPosixShell: !ON_WINDOWS || hasGitBash(env),
    hookCommand(event, shell) {
      const words = `${agent} ${event}${strict ? ' --strict' : ''}`;
      if (ON_WINDOWS && shell === 'system') return `cmd /d /c "${program}.cmd" ${words}`;
      // The agent's settings may outlive Mullion's data folder.
      const script = quotePowerShell(`${program}.cmd`);
      if (shell === 'powershell') return `if (Test-Path -LiteralPath ${script}) { & ${script} ${words} }`;
      return `if [ -x ${quotePath(program)} ]; then ${quotePath(program)} ${words}; fi`;
    },
    server(tools) {
      const args = ['mcp', ...(tools === 'core' ? ['--tools', 'core'] : [])];
      return {
        ...(ON_WINDOWS ? { command: 'cmd', args: ['/c', `${shim}.cmd`, ...args] } : { command: shim, args }),
        ...(env.MULLION_HOME && { env: { MULLION_HOME: paths.data } }),
      };
    },
  };
}

/** Both scripts do nothing once the app has been removed. */
export function writeHookProgram(paths: Paths, home: string | undefined): void {
  const { file, args } = nodeInvocation('hook');
  const words = [file, ...args];
  const forShell = [
    '#!/bin/sh',
    ...words.map((word) => `[ -f ${quotePath(outsideArchive(word))} ] || exit 0`),
    ...(home ? [`[ -n "$MULLION_HOME" ] || export MULLION_HOME=${quotePath(home)}`] : []),
    `ELECTRON_RUN_AS_NODE=1 exec ${words.map(quotePath).join(' ')} "$@"`,
  ];
  const escaped = (text: string): string => text.replaceAll('%', '%%');
  const forCmd = [
    ...['@echo off', 'setlocal', 'chcp 65001 >nul', 'set ELECTRON_RUN_AS_NODE=1'],
    ...words.map((word) => `if not exist "${escaped(outsideArchive(word))}" exit /b 0`),
    ...(home ? [`if not defined MULLION_HOME set "MULLION_HOME=${escaped(home)}"`] : []),
    `${words.map((word) => `"${escaped(word)}"`).join(' ')} %*`,
  ];
  const write = (path: string, content: string): void =>
    applyFileEdit({ action: 'create', file: path, content, executable: true });
  write(hookProgram(paths), `${forShell.join('\n')}\n`);
  if (ON_WINDOWS) write(`${hookProgram(paths)}.cmd`, `${forCmd.join('\r\n')}\r\n`);
}

/** Only Electron can read inside the packaged app's archive. */
function outsideArchive(path: string): string {
  return path.replace(/(?<=\.asar)[\\/].*/, '');
}

/** Points installed hooks at this version of the app. */
export function refreshHookProgram(paths: Paths, home: string | undefined): void {
  if (existsSync(hookProgram(paths))) writeHookProgram(paths, home);
}
