import { expect, test } from 'vitest';
import { exec } from './support';

test("a task that fails exits with 1, also once electron-builder's exit hook is installed", async () => {
  const program = `
    import { TmpDir } from 'temp-file';
    import { runTask } from './scripts/tasks.ts';
    await new TmpDir().getTempDir();
    await runTask('unknown', []);`;
  const { code, stderr } = await exec(process.execPath, [
    '--import=tsx',
    '--input-type=module',
    '--eval',
    program,
  ]);
  expect(stderr).toContain('Name a task');
  expect(code).toBe(1);
});
