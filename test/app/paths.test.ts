import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cacheRoot, resolvePaths } from '../../src-main/shared/paths';

test('a relative XDG folder is ignored, so that every working directory finds the same instance', () => {
  const env = { XDG_CONFIG_HOME: '/etc/mine', XDG_DATA_HOME: '~/data', XDG_CACHE_HOME: 'cache' };
  expect(resolvePaths(env)).toMatchObject({
    config: '/etc/mine/mullion',
    data: join(homedir(), '.local/share/mullion'),
  });
  expect(cacheRoot(env)).toBe(join(homedir(), '.cache/mullion'));
});

test("a home may start with a tilde that no shell has expanded, as in an MCP client's settings", () => {
  expect(resolvePaths({ MULLION_HOME: '~/work' }).data).toBe(join(homedir(), 'work'));
  expect(resolvePaths({ MULLION_HOME: '~work' }).data).toBe(join(process.cwd(), '~work'));
});
