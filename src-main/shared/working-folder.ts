import { homedir } from 'node:os';

/** The working directory may be a worktree that has been removed. Most commands need no folder, and must still run. */
export function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? homedir();
  }
}
