import { homedir } from 'node:os';

/** A shell may stand in a worktree that has since been removed. Most commands need no folder, and must still run. */
export function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? homedir();
  }
}
