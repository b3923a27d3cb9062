import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isAlive } from '../../e2e/support/processes';
import { git, runGit } from '../../src-main/git/run';
import { execute } from '../../src-main/remote/execute';
import { existsAt, joinAt, makeFolderAt, readFileAt, removeAt, renameAt } from '../../src-main/remote/files';
import { createRepository } from '../projects/repository';
import { eventually } from '../support/eventually';
import { MACHINES, machine } from './machine';

describe.each(MACHINES)('%s', (kind) => {
  test('arguments, input, variables and exit codes arrive as they are', async () => {
    const { folder, at } = await machine(kind);
    const place = at(createRepository(folder));
    const text = `it's "a" \\0 $HOME\n\0\u00001é\r\n`;
    const hash = (await git(place, ['hash-object', '-w', '--stdin'], { input: text })).trim();
    expect(await git(place, ['cat-file', 'blob', hash])).toBe(text);
    const variables = { GIT_AUTHOR_NAME: `O'Né $x y`, GIT_AUTHOR_EMAIL: 'a@example.com' };
    expect(await git(place, ['var', 'GIT_AUTHOR_IDENT'], { variables })).toContain(`O'Né $x y <a@`);
    expect((await runGit(place, ['config', '--get', 'no.such'])).code).toBe(1);
    await expect(git(place, ['show', 'nothing'])).rejects.toThrow(/git show failed in .*unknown revision/s);
    await expect(git(joinAt(place, 'gone'), ['status'])).rejects.toMatchObject({ code: 'git-failed' });
  });

  test('files are read, moved and removed', async () => {
    const { folder, at } = await machine(kind);
    await makeFolderAt(joinAt(at(folder), 'a', 'b'));
    writeFileSync(join(folder, 'a/b/c'), Buffer.from([0, 255]));
    await renameAt(at(join(folder, 'a')), at(join(folder, 'z')));
    expect(await readFileAt(at(join(folder, 'z/b/c')))).toEqual(Buffer.from([0, 255]));
    expect(await readFileAt(at(join(folder, 'a/b/c')))).toBeNull();
    expect(await existsAt(at(join(folder, 'z')))).toBe(true);
    await removeAt(at(join(folder, 'z')));
    expect([await existsAt(at(join(folder, 'z'))), existsSync(folder)]).toEqual([false, true]);
  });

  test.skipIf(process.platform === 'win32')("a cancel ends the program's children too", async () => {
    const { folder, at } = await machine(kind);
    const stop = new AbortController();
    const command = ['sh', '-c', 'sleep 600 & echo $! >pid; echo ready; wait'];
    const onOutput = (text: string) => text.includes('ready') && stop.abort();
    await expect(execute(at(folder), command, { signal: stop.signal, onOutput })).rejects.toMatchObject({
      code: 'cancelled',
    });
    await eventually(() => isAlive(Number(readFileSync(join(folder, 'pid'), 'utf8')))).toBe(false);
  });
});

test.skipIf(process.platform === 'win32')('calls share one login, and a lost host is named', async () => {
  const { folder, at, host } = await machine('over ssh');
  writeFileSync(join(host!.home, '.bashrc'), 'echo Welcome\n');
  const place = at(createRepository(folder));
  for (let call = 0; call < 3; call++) expect(await git(place, ['branch', '--show-current'])).toBe('main\n');
  expect(host!.state.logins).toBe(1);
  host!.disconnect();
  await expect(git(place, ['status'])).rejects.toMatchObject({ code: 'host-unreachable' });
});
