import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, parse } from 'node:path';
import { inheritableDescriptors } from './descriptors';
import { nodeInvocation } from './install';
import { ensurePrivateFolder } from './paths';

/** Starts one of our entries so that it outlives this process. */
export function startDetached(entry: string, args: string[], log: string, env = process.env): ChildProcess {
  const program = nodeInvocation(entry);
  return spawnDetached(program.file, [...program.args, ...args], log, {
    cwd: parse(program.file).root,
    env: { ...env, NODE_OPTIONS: undefined, ...program.env },
    windowsHide: true,
  });
}

/** Starts any program so that it outlives this process. Its errors go to `log`. */
export function spawnDetached(
  file: string,
  args: string[],
  log: string,
  options: SpawnOptions,
): ChildProcess {
  const nullDescriptor = openSync(devNull, 'r+');
  const errors = openLog(log);
  const stdio: (number | 'ignore')[] = [nullDescriptor, nullDescriptor, errors];
  // Electron leaves descriptors open across exec. Redirecting them to the null device stops the child from holding its pipes.
  for (const descriptor of inheritableDescriptors()) stdio[descriptor] = nullDescriptor;

  try {
    const child = spawn(file, args, {
      ...options,
      stdio: Array.from(stdio, (descriptor) => descriptor ?? 'ignore'),
      detached: true,
    });
    child.unref();
    return child;
  } finally {
    closeSync(nullDescriptor);
    closeSync(errors);
  }
}

function openLog(file: string): number {
  try {
    ensurePrivateFolder(dirname(file));
    return openSync(file, 'a', 0o600);
  } catch {
    // Terminals must still work on a full or read-only disk.
    return openSync(devNull, 'w');
  }
}
