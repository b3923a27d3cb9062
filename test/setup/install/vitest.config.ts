import { defineConfig } from 'vitest/config';

// These tests install packages on the machine and take minutes, so `npm test` leaves them out.
export default defineConfig({
  cacheDir: '.cache/vitest',
  test: {
    include: ['test/setup/install/*.install.ts'],
    env: { XDG_RUNTIME_DIR: '' },
    // They share `dist`, and the machine's packages.
    fileParallelism: false,
    reporters: 'verbose',
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 20_000, interval: 100 } },
  },
});
