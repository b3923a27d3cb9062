import { defineConfig } from 'vitest/config';

/** The tests that have been shown to need no POSIX program: `npm run test:wine` runs them too. */
export const ON_WINDOWS = [
  'test/{model,win32}/*.test.ts',
  'test/coordination/{cli,reservations,http,http-guards,identity,overlap,store,tree}.test.ts',
];

const files =
  process.platform === 'win32'
    ? { include: ON_WINDOWS }
    : { include: ['test/**/*.test.ts'], exclude: ['test/win32/**'] };

export default defineConfig({
  cacheDir: '.cache/vitest',
  // A keeper under test must not find the user's own systemd manager.
  test: { ...files, env: { XDG_RUNTIME_DIR: '' }, testTimeout: 60_000, hookTimeout: 60_000, maxWorkers: 2 },
});
