import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import { MullionError, systemCode } from '../../shared/errors';
import type { PaneReport, SpawnSpec } from '../port';

export interface ResolvedProgram {
  name: string;
  file: string;
  /** A string is a finished Windows command line. */
  args: string[] | string;
  cwd: string;
  env: Record<string, string>;
}

export type Foreground = Partial<Pick<PaneReport, 'program' | 'busy' | 'cwd'>>;

const IS_WINDOWS = process.platform === 'win32';
/** Linux refuses a longer argument or variable, and node-pty would report that only as exit code 1. */
const MAX_ARGUMENT_BYTES = 128 * 1024 - 1;

/** Checks what node-pty would not: it reports a missing program or folder only as a failed exit. */
export function resolveProgram({
  command,
  cwd,
  env,
}: Pick<SpawnSpec, 'command' | 'cwd' | 'env'>): ResolvedProgram {
  const [program = '', ...args] = command;
  checkFolder(cwd);
  const strings = [...command, ...Object.entries(env).map((pair) => pair.join('='))];
  if (strings.some((text) => Buffer.byteLength(text) > MAX_ARGUMENT_BYTES)) {
    throw new MullionError(
      'too-large',
      `An argument or variable is longer than ${MAX_ARGUMENT_BYTES} bytes.`,
    );
  }
  const found = findProgram(program, cwd, env);
  const common = { name: basename(program), cwd, env };
  // On Linux the program is started by the name it was given, which it may read from argv[0].
  if (!IS_WINDOWS) return { ...common, file: program, args };
  if (!/\.(cmd|bat)$/i.test(found))
    return { ...common, file: found, args: args.map(quoteForWindows).join(' ') };
  return { ...common, file: envVariable(env, 'COMSPEC') ?? 'cmd.exe', args: batchCommandLine(found, args) };
}

function checkFolder(cwd: string): void {
  try {
    if (statSync(cwd).isDirectory()) return accessSync(cwd, constants.X_OK);
  } catch (cause) {
    const reason = systemCode(cause) === 'EACCES' ? 'may not be entered' : 'does not exist';
    throw new MullionError('no-such-directory', `The directory ${cwd} ${reason}.`, { cause });
  }
  throw new MullionError('no-such-directory', `${cwd} is not a directory.`);
}

/** Searches as the pane would: with its own PATH, from its own folder. */
function findProgram(program: string, cwd: string, env: Record<string, string>): string {
  const isPath = basename(program) !== program;
  const folders = isPath ? [cwd] : (envVariable(env, 'PATH') ?? '/bin:/usr/bin').split(delimiter);
  const found = folders
    .map((folder) => resolve(cwd, IS_WINDOWS ? folder.replaceAll('"', '') : folder, program))
    .flatMap((file) => extensions(program, env).map((extension) => file + extension))
    .find(isExecutable);
  if (found) return found;
  const reason = isPath ? 'does not exist or is not executable' : 'was not found on PATH';
  throw new MullionError('no-such-program', `The program "${program}" ${reason}.`);
}

function extensions(program: string, env: Record<string, string>): string[] {
  if (!IS_WINDOWS || /\.(com|exe|bat|cmd)$/i.test(program)) return [''];
  return (envVariable(env, 'PATHEXT') ?? '.COM;.EXE;.BAT;.CMD').split(';').filter(Boolean);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch (error) {
    // Store apps such as pwsh are reached through aliases that run but cannot be examined.
    return IS_WINDOWS && systemCode(error) === 'EACCES';
  }
}

function envVariable(env: Record<string, string>, name: string): string | undefined {
  return IS_WINDOWS ? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1] : env[name];
}

/** By the C runtime's rules. node-pty takes an argument that starts and ends with a quote for one that is quoted already. */
function quoteForWindows(arg: string): string {
  const escaped = arg.replace(/(\\*)"/g, '$1$1\\"');
  return arg === '' || /\s/.test(arg) ? `"${escaped.replace(/\\+$/, '$&$&')}"` : escaped;
}

/** Arguments for cmd.exe that hand `args` to a batch file, such as an agent installed by npm, as plain text. */
function batchCommandLine(file: string, args: string[]): string {
  if (args.some((arg) => /[\r\n]/.test(arg))) {
    throw new MullionError(
      'bad-input',
      `${file} is a batch file, which cannot take a line break in an argument.`,
    );
  }
  const quote = (text: string): string => {
    const escaped = text
      .replace(/(\\*)("|$)/g, (_, slashes: string, mark: string) => slashes + slashes + mark + mark)
      // An empty substring of %cd% after each percent sign stops cmd from seeing a variable.
      .replaceAll('%', '%%cd:~,%');
    return `"${escaped}"`;
  };
  return `/e:on /v:off /d /s /c "${[file, ...args].map(quote).join(' ')}"`;
}
