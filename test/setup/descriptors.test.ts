import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../support/scratch';
import { onLinux } from './support';

test.runIf(onLinux)('the keeper lets go of a socket that it inherited', async () => {
  const home = scratch();
  const args = [join(home, 'keeper.sock'), join(home, 'terminals')];
  const child = spawn(process.execPath, ['dist/keeper.cjs', ...args], {
    env: { ELECTRON_RUN_AS_NODE: '1', MULLION_HOME: home },
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once((child.stdio[3] as Socket).resume(), 'end');
  // The socket would also close if the program ended.
  await expect.poll(() => readdirSync(home, { recursive: true }).join()).toMatch(/\.sock/);
  expect(child.exitCode).toBeNull();
});
