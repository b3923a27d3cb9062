import { readdirSync, readlinkSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { buildKeeper, newHome } from '../keeper/support';

beforeAll(buildKeeper);

test('a program that closes its terminal before it exits keeps its exit code, and leaves no pty open', async () => {
  const { connect, spec } = newHome();
  const { keeper, latest } = await connect();
  await keeper.spawn(spec('a', 'exec <&- >&- 2>&-; sleep 0.3; exit 7'));
  await expect.poll(() => latest('a')?.exitCode, { timeout: 20_000 }).toBe(7);
  const folder = `/proc/${keeper.pid}/fd`;
  await expect
    .poll(() =>
      readdirSync(folder)
        .map((fd) => readlinkSync(`${folder}/${fd}`))
        .join(),
    )
    .not.toContain('ptmx');
});
