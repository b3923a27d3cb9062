import { onTestFinished, vi } from 'vitest';
import { startHost } from '../remote/sshd';
import { scratch } from '../support/scratch';

export const MACHINES = process.platform === 'win32' ? ['locally'] : ['locally', 'over ssh'];

/** An empty folder, and `at`, which gives the address by which Mullion reaches a path: itself, or through sshd. */
export async function machine(kind: string) {
  const folder = scratch();
  vi.stubEnv('MULLION_HOME', scratch('home-'));
  onTestFinished(() => void vi.unstubAllEnvs());
  if (kind === 'locally') return { folder, at: (path: string) => path, host: null };
  const host = await startHost();
  onTestFinished(() => host.stop());
  vi.stubEnv('PATH', host.environment.PATH);
  return { folder, at: (path: string) => `ssh://box${path}`, host };
}
