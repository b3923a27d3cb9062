import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { killAll, processTree } from '../../e2e/support/processes';
import type { Bench } from './bench';

export interface Program {
  processes(): number[];
  end(): Promise<void>;
}

/** A home of its own for a program that we compare with, and a way to start it there. */
export function baselineHome({ desktop, defer }: Bench) {
  const home = mkdtempSync(join(tmpdir(), 'mullion-baseline-'));
  defer(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    ...desktop.env,
  };
  const start = (file: string, args: string[]): Program => {
    const child = spawn(file, args, { env, cwd: home, stdio: 'ignore' });
    const processes = () => (child.exitCode === null && !child.signalCode ? processTree(child.pid!) : []);
    const end = () => killAll(processes());
    defer(end);
    return { processes, end };
  };
  return { home, env, start };
}
