import { isAbsolute, relative, sep } from 'node:path';
import { WIRED_AGENTS } from '../agents';
import type { ConfigFile, Environment, WiredAgent } from '../agents/adapter';
import { entriesOf, git } from '../git/run';
import { checkoutsOf, identifyProject } from '../git/project-identity';
import type { Paths } from '../shared/paths';
import type { FileEdit } from './file-edits';
import { commitGateChanges, gitPath } from './commit-gate';
import { configChanges, textOf } from './config-files';
import { blockChanges } from './git';
import { HOOK_PROGRAM, hookProgram, shellWord, wiringOf } from './program';

interface Instance {
  paths: Paths;
  env: Environment;
}

export interface HookSetup extends Instance {
  /** Any folder of the project. */
  folder: string;
  agents: WiredAgent[];
  /** The agents' part goes in the user's own settings, for every project. */
  user: boolean;
  /** Null takes the hooks out. */
  wanted: { strict: boolean } | null;
}

export interface Plan {
  changes: FileEdit[];
  /** Files that git tracks, which would take this machine's paths to others. */
  skipped: string[];
}

const joined = (plans: Plan[]): Plan => ({
  changes: plans.flatMap((plan) => plan.changes),
  skipped: plans.flatMap((plan) => plan.skipped),
});

function filesOf(
  { paths, env }: Instance,
  agent: WiredAgent,
  folder: string | null,
  strict = false,
): ConfigFile[] {
  return agent.integration.files(folder, wiringOf(paths, env, agent.id, strict));
}

/** Whether this instance's hooks are in an agent's files: a folder's, or with null the user's own. */
export function installedHooks(
  instance: Instance,
  agent: WiredAgent,
  folder: string | null,
): { strict: boolean } | null {
  const text = textOf(filesOf(instance, agent, folder)[0]?.path ?? '');
  const program = hookProgram(instance.paths);
  const isThere = [shellWord(program), `${program}.cmd`].some((word) =>
    text.includes(JSON.stringify(word).slice(1, -1)),
  );
  return isThere ? { strict: new RegExp(`${HOOK_PROGRAM}.* --strict`).test(text) } : null;
}

/** What must change for every worktree of a project to have the hooks, or to be rid of them. */
export async function planHooks(setup: HookSetup): Promise<Plan> {
  const { agents, user, wanted } = setup;
  const { root, isRepository } = identifyProject(setup.folder);
  const checkouts = isRepository ? checkoutsOf(root) : [root];
  const filesIn = (folder: string | null): ConfigFile[] =>
    agents.flatMap((agent) => filesOf(setup, agent, folder, wanted?.strict));
  const plan = user
    ? { changes: filesIn(null).flatMap((file) => configChanges(file, wanted !== null)), skipped: [] }
    : joined(
        await Promise.all(
          checkouts.map((checkout) => planFiles(checkout, filesIn(checkout), wanted !== null)),
        ),
      );
  if (!isRepository) return plan;

  // Other agents still need the commit gate.
  const keepsGate = !wanted && agents.length < WIRED_AGENTS.length;
  const gate = keepsGate ? [] : await commitGateChanges(setup.paths, checkouts, wanted);
  const excludes = user
    ? []
    : await excludeChanges(checkouts[0] ?? root, filesIn(checkouts[0] ?? root), wanted !== null);
  return { ...plan, changes: [...plan.changes, ...gate, ...excludes] };
}

/** What a new worktree needs to have the hooks that `source` has. Git's own are shared already. */
export async function planInheritedHooks(
  where: Instance & { folder: string },
  source: string,
): Promise<FileEdit[]> {
  const files = WIRED_AGENTS.flatMap((agent) => {
    const installed = installedHooks(where, agent, source);
    return installed ? filesOf(where, agent, where.folder, installed.strict) : [];
  });
  return (await planUntracked(where.folder, files)).changes;
}

/** Writes files so that `git status` stays as it is: tracked ones are skipped, and the rest excluded. */
export async function planUntracked(folder: string, files: ConfigFile[]): Promise<Plan> {
  const skipped = await trackedAmong(folder, files);
  const ours = files.filter(({ path }) => !skipped.includes(path));
  const changes = ours.flatMap((file) => configChanges(file, true));
  return { changes: [...(await excludeChanges(folder, ours, true)), ...changes], skipped };
}

async function planFiles(checkout: string, files: ConfigFile[], isWanted: boolean): Promise<Plan> {
  const tracked = await trackedAmong(checkout, files);
  return joined(
    files.map((file): Plan => {
      if (!isWanted || !tracked.includes(file.path))
        return { changes: configChanges(file, isWanted), skipped: [] };
      if (file.format !== 'json' || !file.portableServer) return { changes: [], skipped: [file.path] };
      return { changes: configChanges({ ...file, server: file.portableServer }, true), skipped: [] };
    }),
  );
}

/** Each file in the repository that `folder` is in, by the name that git has for it. */
function namesInRepository(folder: string, files: ConfigFile[]): Map<string, string> {
  const { checkout, isRepository } = identifyProject(folder);
  const names = files.map(({ path }): [string, string] => [
    relative(checkout, path).replaceAll(sep, '/'),
    path,
  ]);
  return new Map(names.filter(([name]) => isRepository && !name.startsWith('../') && !isAbsolute(name)));
}

async function trackedAmong(folder: string, files: ConfigFile[]): Promise<string[]> {
  const names = namesInRepository(folder, files);
  if (names.size === 0) return [];
  const literal = [...names.keys()].map((name) => `:(top,literal)${name}`);
  const listed = await git(folder, ['ls-files', '-z', '--full-name', '--', ...literal]);
  return entriesOf(listed).flatMap((name) => names.get(name) ?? []);
}

async function excludeChanges(folder: string, files: ConfigFile[], isWanted: boolean): Promise<FileEdit[]> {
  const patterns = [...namesInRepository(folder, files).keys()].map(
    (name) => `/${name.replace(/[*?[\\]/g, '\\$&')}`,
  );
  if (patterns.length === 0) return [];
  const edit = (lines: string[]): string[] =>
    isWanted ? [...new Set([...lines, ...patterns])] : lines.filter((line) => !patterns.includes(line));
  return blockChanges(await gitPath(folder, 'info/exclude'), edit);
}
