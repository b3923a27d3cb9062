import { readFile } from 'node:fs/promises';

export interface Application {
  id: string;
  name: string;
  description: string;
  command: string[];
  /** Where it asks to be started. */
  folder: string | null;
  needsTerminal: boolean;
}

/** Set to a new value for each launch, so that a process which leaves its session is still recognised. */
export const LAUNCH_VARIABLE = 'MULLION_LAUNCH';

const EXEC_WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+/g;
const EXEC_QUOTING = /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/g;

/** The words of a desktop entry's `Exec` line, to start it with no file. No shell reads them. */
export function commandOfExec(exec: string, name: string): string[] {
  const unquote = (_: string, double?: string, single?: string, escaped = ''): string =>
    double?.replace(/\\(["`$\\])/g, '$1') ?? single ?? escaped;
  return (exec.match(EXEC_WORD) ?? [])
    .filter((word) => !/^"?%[^%c]"?$/.test(word))
    .map((word) => word.replace(EXEC_QUOTING, unquote))
    .map((word) => word.replace(/%(.)/g, (_, code) => (code === '%' ? '%' : code === 'c' ? name : '')));
}

export interface Launch {
  /** A detached process, which on Linux leads a session of its own. */
  pid: number;
  token: string;
}

/** Whether a process came from this launch. Windows says so only of the launched process itself. */
export async function cameFrom(pid: number | null, launch: Launch): Promise<boolean> {
  if (pid === null || pid === launch.pid || process.platform !== 'linux') return pid === launch.pid;
  const read = (name: string): Promise<string> => readFile(`/proc/${pid}/${name}`, 'latin1').catch(() => '');
  const [stat, environment] = await Promise.all([read('stat'), read('environ')]);
  const [, , , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return (
    Number(session) === launch.pid || environment.split('\0').includes(`${LAUNCH_VARIABLE}=${launch.token}`)
  );
}
