import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test, vi } from 'vitest';
import { isAlive } from '../../e2e/support/processes';
import { readLoginEnvironment } from '../../src-main/launch/login-environment';
import { write } from '../projects/repository';
import { scratch } from '../support/scratch';

vi.mock('../../src-main/shared/install', () => ({
  nodeInvocation: (name: string) => ({
    file: process.execPath,
    args: [resolve(`dist/${name}.cjs`)],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  }),
}));

function appWith(profile: string) {
  const HOME = scratch();
  write(HOME, { '.bash_profile': profile });
  return { HOME, SHELL: '/bin/bash', PATH: '/venv:/usr/bin:/bin', EDITOR: 'from the app' };
}

test("the login shell's folders and variables are added, whatever else it prints", async () => {
  const own = appWith('echo Welcome; export PATH=/nvm:/usr/bin:/bin API_KEY="a b=é" EDITOR=vi CLAUDECODE=1');
  const env = await readLoginEnvironment(own);
  expect(env).toMatchObject({ ...own, PATH: '/venv:/nvm:/usr/bin:/bin', API_KEY: 'a b=é' });
  expect(Object.keys(env).filter((name) => /^(SHLVL|PWD|ELECTRON|CLAUDE|ZSH|DISABLE)/.test(name))).toEqual(
    [],
  );
});

test('a shell that hangs is killed with its children, and one that fails is named in the error', async () => {
  const own = appWith('sleep 600 & echo $! > ~/pid; wait');
  await expect(readLoginEnvironment(own, 3000)).rejects.toThrow('/bin/bash took over 3 s');
  await vi.waitUntil(() => !isAlive(Number(readFileSync(join(own.HOME, 'pid'), 'utf8'))));
  await expect(readLoginEnvironment(appWith('exit 1'))).rejects.toThrow('/bin/bash failed');
});
