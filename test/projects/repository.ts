import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const AUTHOR = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgSign=false'];

export const git = (folder: string, ...args: string[]) =>
  execFileSync('git', ['-C', folder, ...AUTHOR, ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();

export function write(folder: string, files: Record<string, string | Buffer>, mode?: number) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode });
  }
}

export function commit(folder: string, subject: string, files: Record<string, string>) {
  write(folder, files);
  git(folder, 'add', '--all');
  git(folder, 'commit', '--message', subject);
}

/** A real repository with one commit. */
export function createRepository(folder: string, files: Record<string, string> = {}, branch = 'main') {
  mkdirSync(folder, { recursive: true });
  git(folder, 'init', '--initial-branch', branch);
  commit(folder, 'Start', { 'README.md': 'Hello\n', ...files });
  return folder;
}

/** Runs `git submodule`, which by default refuses to clone from a folder. */
export const submodule = (folder: string, ...args: string[]) =>
  git(folder, '-c', 'protocol.file.allow=always', 'submodule', ...args);

export function addSubmodule(folder: string, origin: string, path: string) {
  submodule(folder, 'add', origin, path);
  git(folder, 'commit', '--message', `Add ${path}`);
}

export const branchesOf = (folder: string) => git(folder, 'branch', '--format=%(refname:short)').split('\n');
