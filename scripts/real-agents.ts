// Runs a job beside the real agents: the pinned versions from npm, and no network but loopback.
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WIRED_AGENTS } from '../src-main/agents';
import { isRoot } from '../src-main/runtime/programs';
import { logProgress } from '../src-main/runtime/progress';
import { MullionError } from '../src-main/shared/errors';
import { cacheRoot } from '../src-main/shared/paths';
import { run, type Job } from './support/tools';

/** Only these packages' install scripts would link their native programs, and no install script is run. */
const NATIVE_PROGRAMS: Record<string, string> = {
  claude: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  opencode: `opencode-linux-${process.arch}/bin/opencode`,
};

/** Returns a folder that holds each agent's program, and `node`. */
async function installAgents(): Promise<string> {
  const pinned = WIRED_AGENTS.map(({ integration: { tested } }) => tested);
  const folder = join(cacheRoot(), 'agents', pinned.map(({ version }) => version).join('_'));
  const [bin, installed] = [join(folder, 'bin'), join(folder, 'installed')];
  if (!existsSync(installed)) {
    logProgress('Installing the agents from npm (1.2 GB)');
    const flags = [
      '--prefix',
      folder,
      '--no-global',
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
      '--loglevel=error',
    ];
    const packages = pinned.map((agent) => `${agent.package}@${agent.version}`);
    await run({ title: 'npm install', file: 'npm', args: ['install', ...flags, ...packages] });
    writeFileSync(installed, '');
  }
  rmSync(bin, { recursive: true, force: true });
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const { id } of WIRED_AGENTS) {
    symlinkSync(join(folder, 'node_modules', NATIVE_PROGRAMS[id] ?? `.bin/${id}`), join(bin, id));
  }
  return bin;
}

export async function runWithAgents({ title, file, args, env }: Job): Promise<void> {
  if (process.platform !== 'linux')
    throw new MullionError('unsupported', 'The real agents are run only on Linux.');
  const bin = await installAgents();
  // Codex's sandbox may write to /tmp, and it makes no helper programs in a home that is there.
  const homes = join(cacheRoot(), 'homes');
  mkdirSync(homes, { recursive: true });
  const namespace = ['--net', ...(isRoot() ? [] : ['--map-root-user'])];
  const loopback = ['sh', '-c', 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', 'sh'];
  await run({
    title,
    file: 'unshare',
    args: [...namespace, ...loopback, file, ...args],
    env: { ...env, MULLION_TEST_AGENTS: bin, TMPDIR: homes },
  });
}
