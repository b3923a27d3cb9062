// The command in a shell's foreground. It is read from the process, since any output can fake a command line.
import { existsSync, readlinkSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { readProc, unlessGone, workingFolderOf } from '../../shared/linux-processes';
import type { Job } from '../../shared/pane-status';
import { SHUTDOWN_WINDOW_MS } from '../../shared/shutdown';

/** It is shown whole, and typed into a terminal, where a control character would act as a key. */
const MAX_LENGTH = 1000;
const UNPRINTABLE = /[\p{C}\p{Zl}\p{Zp}\ufffd]/u;

/** Undefined when the process's arguments alone would not run the same command again. */
export function readJob(shell: number, pid: number): Job | undefined {
  const line = readProc(pid, 'cmdline');
  const isSubshell = line === readProc(shell, 'cmdline');
  const fileOf = (owner: number, descriptor: number): string | undefined =>
    unlessGone(() => readlinkSync(`/proc/${owner}/fd/${descriptor}`));
  const isRedirected = [0, 1].some((descriptor) => fileOf(pid, descriptor) !== fileOf(shell, descriptor));
  const cwd = startFolderOf(pid) ?? workingFolderOf(shell);
  if (!line || !cwd || isSubshell || isRedirected) return undefined;
  const command = wordsOf(line, cwd);
  const text = [cwd, ...command].join(' ');
  if (!command[0] || text.length > MAX_LENGTH || UNPRINTABLE.test(text)) return undefined;
  return { command, cwd };
}

/** The process may have changed folder since, as `make -C` does. */
function startFolderOf(pid: number): string | undefined {
  const variables = readProc(pid, 'environ')?.split('\0');
  const folder = variables?.find((variable) => variable.startsWith('PWD='))?.slice('PWD='.length);
  return folder && isAbsolute(folder) ? folder : undefined;
}

function wordsOf(line: string, cwd: string): string[] {
  const words = line.replace(/\0$/, '').split('\0');
  const [first = '', ...rest] = words;
  // npm and others overwrite their arguments with one title, such as `npm run dev`, and pad it.
  const isTitle = first.includes(' ') && !rest.some(Boolean) && !existsSync(resolve(cwd, first));
  return isTitle ? first.trim().split(/ +/) : words;
}

/** The job to offer again if the pane is interrupted now. */
export class LastJob {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    public job: Job | undefined,
    private readonly changed: () => void,
  ) {}

  set(job: Job | undefined): void {
    this.keep();
    if (JSON.stringify(job) === JSON.stringify(this.job)) return;
    this.job = job;
    this.changed();
  }

  /** For a job that has ended, since a logout may end it before its shell. */
  forgetSoon(): void {
    if (this.job) this.timer ??= setTimeout(() => this.set(undefined), SHUTDOWN_WINDOW_MS);
  }

  keep(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
