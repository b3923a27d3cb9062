import { copyFileSync, mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build as esbuild, type BuildOptions, type Plugin } from 'esbuild';
import type { Rolldown } from 'vite';
import manifest from '../package.json';
import { logProgress } from '../src-main/runtime/progress';
import { MullionError, messageOf } from '../src-main/shared/errors';
import { whenChanged } from './support/freshness';
import { notices, packagesOf } from './support/notices';

export const ENTRIES_STAMP = 'dist/.entries';
const SHARED_INPUTS = ['package.json', 'package-lock.json', 'tsconfig.base.json', 'scripts/build.ts'];
const NOTICES = { entries: 'dist/.entries-notices', renderer: 'dist/.renderer-notices' };

/** Brings `dist` up to date. */
export async function build(): Promise<void> {
  mkdirSync('dist', { recursive: true });
  try {
    await Promise.all([
      whenChanged(ENTRIES_STAMP, [...SHARED_INPUTS, 'src-main', 'native', 'packaging/icons'], buildEntries),
      whenChanged(
        'dist/.renderer',
        [...SHARED_INPUTS, 'vite.config.ts', 'src-renderer', 'src-main/model', 'src-main/shared'],
        buildRenderer,
      ),
    ]);
    await whenChanged('dist/.notices', Object.values(NOTICES), joinNotices);
  } catch (cause) {
    throw new MullionError('build-failed', messageOf(cause), { cause });
  }
}

/** zod's messages in some fifty other languages would be up to a quarter of each bundle. */
const englishZodOnly: Plugin = {
  name: 'english-zod-only',
  setup: (bundler) =>
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    })),
};

/**
 * V8 keeps a program's source in memory, at two bytes a character unless all of it is ASCII. esbuild escapes
 * strings, but neither regular expressions nor comments.
 */
function toAscii(source: string): string {
  return source.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function entryOptions(): BuildOptions {
  return {
    entryPoints: readdirSync('src-main/entries').map((file) => `src-main/entries/${file}`),
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    mainFields: ['module', 'main'],
    supported: {
      // Makes import() of a native module a require, which also works inside an asar archive.
      'dynamic-import': false,
      // Makes the text of String.raw a string, which `toAscii` cannot alter.
      'template-literal': false,
    },
    plugins: [englishZodOnly],
    // `dependencies` holds only the native modules; everything else is bundled.
    external: ['electron', ...Object.keys(manifest.dependencies)],
  };
}

async function buildEntries(): Promise<void> {
  logProgress('Building the app');
  const { outputFiles, metafile } = await esbuild({ ...entryOptions(), write: false, metafile: true });
  for (const { path, text } of outputFiles) {
    // Agents in live panes may run the CLI at any moment, and must never read half a file.
    writeFileSync(`${path}.${process.pid}`, toAscii(text));
    renameSync(`${path}.${process.pid}`, path);
  }
  // A window manager reads and scales this before it maps each window, so a large one slows a tear-off.
  copyFileSync('packaging/icons/48x48.png', 'dist/icon.png');
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const native = Object.keys(manifest.dependencies).map((name) => `node_modules/${name}`);
  writeFileSync(
    NOTICES.entries,
    notices('IN THE APP AND THE COMMAND LINE', packagesOf([...bundled, ...native])),
  );
}

async function buildRenderer(): Promise<void> {
  logProgress('Building the interface');
  const vite = await import('vite');
  // Vite leaves NODE_ENV set, which the tests and the user's shells would inherit.
  const { NODE_ENV } = process.env;
  process.env.NODE_ENV = 'production';
  try {
    const { output } = (await vite.build({
      configFile: 'vite.config.ts',
      logLevel: 'warn',
    })) as Rolldown.RolldownOutput;
    const sources = output.flatMap((file) =>
      file.type === 'chunk'
        ? file.moduleIds
        : file.originalFileNames.map((name) => resolve('src-renderer', name)),
    );
    writeFileSync(NOTICES.renderer, notices('IN THE INTERFACE, FONTS INCLUDED', packagesOf(sources)));
  } finally {
    if (NODE_ENV === undefined) delete process.env.NODE_ENV;
    else process.env.NODE_ENV = NODE_ENV;
  }
}

function joinNotices(): void {
  const preface =
    'Mullion includes the software and fonts below. It runs on Electron, whose licence and those of its parts\n' +
    'are beside its program, in LICENSE.electron.txt and LICENSES.chromium.html.\n';
  const parts = Object.values(NOTICES).map((file) => readFileSync(file, 'utf8'));
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', [preface, ...parts].join('\n'));
}
