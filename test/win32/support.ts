import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import koffi from 'koffi';
import { runCli } from '../../e2e/support/cli';
import { resolvePaths } from '../../src-main/shared/paths';
import { scratch } from '../support/scratch';

export const onWine = (() => {
  try {
    return Boolean(koffi.load('ntdll.dll').func('str wine_get_version()'));
  } catch {
    return false;
  }
})();

/** A home and a project of their own, under names with a space and an accent. */
export function newHome() {
  const folder = scratch('Mullion é ');
  const project = join(folder, 'My Project');
  mkdirSync(join(project, 'Src'), { recursive: true });
  const env = { ...process.env, MULLION_HOME: join(folder, 'home'), MULLION_TOKEN: undefined };
  const mullion = (...words: (string | number)[]) => runCli(['--json', ...words], project, env);
  return { folder, project, env, paths: resolvePaths(env), mullion };
}
