import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { recordBase } from '../../src-main/git/base';
import { RepositoryTracker } from '../../src-main/review/repository-tracker';
import { machine } from '../git/machine';
import { createRepository, git, write } from '../projects/repository';

export const LINES = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join('');

export function edit(checkout: string, line: number, text: string, file = 'src/cart.js') {
  const lines = readFileSync(join(checkout, file), 'utf8').split('\n');
  write(checkout, { [file]: lines.with(line - 1, text).join('\n') });
}

/** Every file below a folder with its contents, to show that nothing changed. */
export function contentsOf(folder: string, skip = /^$/) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const paths = files
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => !skip.test(path));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'base64')]));
}

/** A repository whose tasks' worktrees are tracked. Paths are local; `at` gives Mullion's address for one. */
export async function project(kind = 'locally', files: Record<string, string> = {}) {
  const { folder, at } = await machine(kind);
  const root = createRepository(join(folder, 'shop'), {
    'src/cart.js': LINES,
    '.gitignore': '*.log\n.env\n',
    ...files,
  });
  git(root, 'config', 'user.name', 'Operator');
  git(root, 'config', 'user.email', 'operator@example.com');
  const tracker = new RepositoryTracker(at(root), 'test', () => undefined);
  const covered = new Map<string, boolean>();
  onTestFinished(() => tracker.cover(new Map()));
  const readingOf = (checkout: string) => tracker.readingOf(at(checkout))!;
  return {
    folder,
    root,
    at,
    tracker,
    readingOf,
    async task(name: string, { watched = false, base = 'main' } = {}) {
      const path = join(folder, name);
      git(root, 'worktree', 'add', '--no-track', '-b', `task/${name}`, path, base);
      await recordBase(root, `task/${name}`, base);
      tracker.cover(covered.set(at(path), watched));
      return path;
    },
    async measure(checkout: string) {
      await tracker.refresh(at(checkout));
      const { measurement, problem } = readingOf(checkout);
      if (problem) throw Object.assign(new Error(problem.message), problem);
      return measurement!;
    },
  };
}
