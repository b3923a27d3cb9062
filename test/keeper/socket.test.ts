import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { endChild, isAlive } from '../../e2e/support/processes';
import { eventually } from '../support/eventually';
import { buildKeeper, newHome } from './support';
import { connectKeeper } from '../../src-main/keeper/client';
import { resolvePaths } from '../../src-main/shared/paths';
import { RESTORE_DELAY_MS, answers, listenPrivately } from '../../src-main/shared/sockets';

beforeAll(buildKeeper);

const IGNORE = { changed() {}, lost() {}, hung() {}, problem() {} };

describe.runIf(process.platform === 'linux')("the keeper's socket", () => {
  test('comes back after each removal, and a client that starts meanwhile reaches the same keeper', async () => {
    const { connect, spec, paths } = newHome();
    const address = paths.socket('keeper');
    const first = await connect();
    const { pid } = await first.keeper.spawn(spec('a'));

    for (const removed of [address, dirname(address), dirname(address)]) {
      rmSync(removed, { recursive: true });
      const { keeper } = await connect();
      expect(keeper.pid).toBe(first.keeper.pid);
      expect(await keeper.list()).toMatchObject([{ pid }]);
    }
    expect([address, dirname(address)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
    expect(await first.keeper.list()).toMatchObject([{ pid }]);

    writeFileSync(`${address}.new`, 'in the way');
    renameSync(`${address}.new`, address);
    await eventually(() => answers(address)).toBe(true);
  });

  test('leaves a removal its whole delay, also just after another change in its folder', async () => {
    const address = newHome().paths.socket('keeper');
    const server = createServer();
    await listenPrivately(server, address);
    onTestFinished(() => void server.close());
    writeFileSync(`${address}.other`, '');
    await sleep(RESTORE_DELAY_MS * 0.7);
    const removedAt = performance.now();
    rmSync(address);
    await once(server, 'listening');
    expect(performance.now() - removedAt).toBeGreaterThan(RESTORE_DELAY_MS * 0.9);
  });

  test('is never served by a second keeper while the first cannot be reached', async () => {
    const [stalled, released, aliased] = [newHome(), newHome(), newHome()];
    const { keeper } = await stalled.connect();
    process.kill(keeper.pid, 'SIGSTOP');
    rmSync(dirname(stalled.paths.socket('keeper')), { recursive: true });

    // Like release 0.1.0, it takes no lock and does not make its socket again.
    const [script, address] = [join(released.folder, 'keeper.cjs'), released.paths.socket('keeper')];
    mkdirSync(dirname(address), { mode: 0o700 });
    writeFileSync(script, `require('net').createServer().listen(process.argv[2], () => console.log())`);
    const old = spawn(process.execPath, [script, address]);
    onTestFinished(() => endChild(old));
    await once(old.stdout, 'data');
    rmSync(address);

    // A long name for the same data has its sockets elsewhere.
    await aliased.connect();
    const alias = resolvePaths({ MULLION_HOME: join(aliased.folder, 'long'.repeat(20)) });
    symlinkSync(aliased.folder, alias.data);
    onTestFinished(() => rmSync(dirname(alias.socket('keeper')), { recursive: true }));

    const refusal = (text: string) => ({
      code: 'keeper-unreachable',
      message: expect.stringContaining(text),
    });
    await Promise.all([
      expect(stalled.connect()).rejects.toMatchObject(refusal(`pid ${keeper.pid}`)),
      expect(released.connect()).rejects.toMatchObject(refusal(`pid ${old.pid}`)),
      expect(connectKeeper(alias, IGNORE)).rejects.toMatchObject(refusal(alias.data)),
    ]);
    process.kill(keeper.pid, 'SIGCONT');
    expect((await stalled.connect()).keeper.pid).toBe(keeper.pid);
  });

  test('does not answer when its listener exits with the connection still queued', async () => {
    const address = newHome().paths.socket('keeper');
    const server = createServer();
    await listenPrivately(server, address);
    const answered = answers(address);
    server.close();
    expect(await answered).toBe(false);
  });

  test('is reached again when the whole data folder was deleted', async () => {
    const { connect, spec, folder } = newHome();
    const { keeper } = await connect();
    const { pid } = await keeper.spawn(spec('a', undefined, { cwd: '/' }));
    process.kill(keeper.pid, 'SIGSTOP');
    rmSync(folder, { recursive: true });
    process.kill(keeper.pid, 'SIGCONT');
    expect((await connect()).keeper.pid).toBe(keeper.pid);
    expect([isAlive(pid!), existsSync(folder)]).toEqual([true, true]);
  });
});
