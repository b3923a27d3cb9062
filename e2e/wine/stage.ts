import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { dependencies } from '../../package.json';
import { stageApp } from '../../scripts/support/stage';
import { logProgress } from '../../src-main/runtime/progress';

const RUNNER = 'e2e/wine/runner.ts';

/**
 * Makes a folder that looks like the checkout on Windows. The tests are bundled here, because Vite's and
 * esbuild's Windows binaries do not run under Wine 8. `folder` must be inside the checkout, to find Vitest.
 */
export async function stageForWindows(folder: string, files: string[]) {
  logProgress('Bundling the tests, and fetching the native modules for Windows');
  rmSync(folder, { recursive: true, force: true });
  stageApp(folder, 'win32', 'x64');
  for (const name of ['bin', 'e2e/support/win32', 'test/fixtures']) {
    cpSync(name, join(folder, name), { recursive: true });
  }
  await build({
    entryPoints: [RUNNER, ...files],
    outdir: folder,
    outbase: '.',
    bundle: true,
    platform: 'node',
    format: 'esm',
    mainFields: ['module', 'main'],
    external: ['vitest', '@vitest/runner', ...Object.keys(dependencies)],
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
    define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
    plugins: [keepLocations(folder)],
  });
  const bundleOf = (file: string) => file.replace(/\.ts$/, '.js');
  return { runner: bundleOf(RUNNER), tests: files.map(bundleOf) };
}

/** Lets each bundled module find the files beside it. Wine shows the Linux root as drive Z. */
function keepLocations(folder: string): Plugin {
  return {
    name: 'keep-locations',
    setup: (builder) =>
      builder.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const url = JSON.stringify(encodeURI(`file:///Z:${join(folder, relative('.', path))}`));
        return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', url), loader: 'ts' };
      }),
  };
}
