import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { onTestFinished, vi } from 'vitest';
import { killAll, processesUsing, processTree } from '../../e2e/support/processes';
import { connectKeeper } from '../../src-main/keeper/client';
import type { Keeper, PaneReport, SpawnSpec } from '../../src-main/keeper/port';
import { resolvePaths } from '../../src-main/shared/paths';

const bundles = vi.hoisted(() => ({ folder: '' }));

vi.mock('../../src-main/shared/install', () => ({
  nodeInvocation: (name: string) => ({
    file: process.execPath,
    args: [`${bundles.folder}/${name}.cjs`],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  }),
}));

/** Builds the keeper and the remote link from source for one test file, and returns the clean-up. */
export async function buildKeeper() {
  bundles.folder = resolve(`.cache/test-keeper-${process.pid}`);
  await build({
    entryPoints: ['src-main/entries/keeper.ts', 'src-main/entries/remote.ts'],
    outdir: bundles.folder,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['@lydell/node-pty', 'koffi'],
  });
  return () => rmSync(bundles.folder, { recursive: true });
}

/** A home of its own. Its keepers and their panes end with the test. */
export function newHome() {
  const folder = mkdtempSync(join(tmpdir(), 'mullion-keeper-'));
  const paths = resolvePaths({ MULLION_HOME: folder });
  const keepers: Keeper[] = [];

  async function connect() {
    const seen = { reports: [] as PaneReport[], problems: [] as string[], hung: [] as boolean[], lost: 0 };
    const keeper = await connectKeeper(paths, {
      changed: (report) => seen.reports.push(report),
      problem: (message) => seen.problems.push(message),
      hung: (isHung) => seen.hung.push(isHung),
      lost: () => seen.lost++,
    });
    keepers.push(keeper);
    const latest = (id: string) => seen.reports.findLast((report) => report.id === id);
    return { keeper, seen, latest };
  }

  const spec = (id: string, script?: string, rest: Partial<SpawnSpec> = {}): SpawnSpec => ({
    id,
    command: script ? ['bash', '-c', script] : ['bash', '--norc'],
    cwd: folder,
    env: { PATH: process.env.PATH!, TERM: 'xterm-256color', LANG: 'C.UTF-8', PS1: '$ ', HISTFILE: '' },
    cols: 80,
    rows: 24,
    memo: `memo of ${id}`,
    ...rest,
  });

  onTestFinished(async () => {
    for (const keeper of keepers) keeper.disconnect();
    // A keeper that has lost the race for the socket may still be starting, and a shell writes files as it exits.
    await killAll(processTree(...keepers.map((keeper) => keeper.pid), ...processesUsing(folder)));
    rmSync(folder, { recursive: true, force: true });
  });
  return { folder, paths, connect, spec };
}
