import { isAbsolute, relative, sep } from 'node:path';
import { WIRED_AGENTS } from '../agents';
import type { ConfigFile, Environment, WiredAgent } from '../agents/adapter';
import { entriesOf, git } from '../git/run';
import { checkoutsOf, identifyProject } from '../git/project-identity';
import type { Paths } from '../shared/paths';
import type { FileEdit } from './file-edits';
import { commitGateEdits, gitPath } from './commit-gate';
import { configEdits, textOf } from './config-files';
import { blockEdits } from './git-files';
import { quotePowerShell } from '../shared/shell-words';
import { HOOK_PROGRAM, hookProgram, quotePath, wiringOf } from './program';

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
  /** Null removes the hooks. */
  wanted: { strict: boolean } | null;
}

export interface HookPlan {
  changes: FileEdit[];
  /** Files that git tracks, so that an edit would share this machine's paths with others. */
  skipped: string[];
}

const mergePlans = (plans: HookPlan[]): HookPlan => ({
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

/** Whether this instance's hooks are in an agent's files: a folder's, or (with null) the user-level ones. */
export function installedHooks(
  instance: Instance,
  agent: WiredAgent,
  folder: string | null,
): { strict: boolean } | null {
  const text = textOf(filesOf(instance, agent, folder)[0]?.path ?? '');
  const program = hookProgram(instance.paths);
  const isInstalled = [quotePath(program), `${program}.cmd`, quotePowerShell(`${program}.cmd`)].some((word) =>
    text.includes(JSON.stringify(word).slice(1, -1)),
  );
  return isInstalled ? { strict: new RegExp(`${HOOK_PROGRAM}.* --strict`).test(text) } : null;
}

/** The edits that install or remove the hooks in every worktree of a project. */
export async function planHooks(setup: HookSetup): Promise<HookPlan> {
  const { agents, user, wanted } = setup;
  const { root, isRepository } = identifyProject(setup.folder);
  const checkouts = isRepository ? checkoutsOf(root) : [root];
  const filesIn = (folder: string | null): ConfigFile[] =>
    agents.flatMap((agent) => filesOf(setup, agent, folder, wanted?.strict));
  const plan = user
    ? { changes: filesIn(null).flatMap((file) => configEdits(file, wanted !== null)), skipped: [] }
    : mergePlans(
        await Promise.all(
          checkouts.map((checkout) => planFiles(checkout, filesIn(checkout), wanted !== null)),
        ),
      );
  if (!isRepository) return plan;

  // Other agents still need the commit gate.
  const keepsGate = !wanted && agents.length < WIRED_AGENTS.length;
  const gate = keepsGate ? [] : await commitGateEdits(setup.paths, checkouts, wanted);
  const excludes = user
    ? []
    : await excludeEdits(checkouts[0] ?? root, filesIn(checkouts[0] ?? root), wanted !== null);
  return { ...plan, changes: [...plan.changes, ...gate, ...excludes] };
}

/** The edits that give a new worktree the hooks that `source` has. Git's own are shared already. */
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
export async function planUntracked(folder: string, files: ConfigFile[]): Promise<HookPlan> {
  const skipped = await trackedAmong(folder, files);
  const ours = files.filter(({ path }) => !skipped.includes(path));
  const changes = ours.flatMap((file) => configEdits(file, true));
  return { changes: [...(await excludeEdits(folder, ours, true)), ...changes], skipped };
}

async function planFiles(checkout: string, files: ConfigFile[], isWanted: boolean): Promise<HookPlan> {
  const tracked = await trackedAmong(checkout, files);
  return mergePlans(
    files.map((file): HookPlan => {
      if (!isWanted || !tracked.includes(file.path))
        return { changes: configEdits(file, isWanted), skipped: [] };
      if (file.format !== 'json' || !file.portableServer) return { changes: [], skipped: [file.path] };
      return { changes: configEdits({ ...file, server: file.portableServer }, true), skipped: [] };
    }),
  );
}

/** The files that are inside `folder`'s repository, keyed by their path relative to its root. */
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

async function excludeEdits(folder: string, files: ConfigFile[], isWanted: boolean): Promise<FileEdit[]> {
  const patterns = [...namesInRepository(folder, files).keys()].map(
    (name) => `/${name.replace(/[*?[\\]/g, '\\$&')}`,
  );
  if (patterns.length === 0) return [];
  const edit = (lines: string[]): string[] =>
    isWanted ? [...new Set([...lines, ...patterns])] : lines.filter((line) => !patterns.includes(line));
  return blockEdits(await gitPath(folder, 'info/exclude'), edit);
}
