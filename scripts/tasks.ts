import { MullionError } from '../src-main/shared/errors';
import { build } from './build';
import { runWithAgents } from './real-agents';
import type { Purpose } from './support/dev-packages';
import { prepare } from './support/prepare';
import { run, tools, typeScriptProgram } from './support/tools';

type Task = (args: string[]) => Promise<unknown>;

/** What each npm script does. `args` are the words after `--`. */
const TASKS: Record<string, Task> = {
  build,
  start: async () => (await import('./start')).start(),
  dev: async () => (await import('./dev')).dev(),
  test: async () => (await import('./test')).test(),
  lint: async () => (await import('./test')).lint(),
  dist: async (args) => (await import('./packaging')).dist(args),
  format: () => run(tools.prettier('--write')),
  'test:unit': async (args) => run(tools.vitest(await prepare('test'), args)),
  'test:e2e': async (args) => {
    await prepare('test');
    await run(tools.playwright(args));
  },
  'test:gpu': async (args) => {
    process.env.MULLION_TEST_RENDERER = 'webgl';
    await prepare('test');
    await run(tools.playwright(['--config', 'e2e/gpu/playwright.config.ts', ...args]));
  },
  'test:desktops': async (args) => {
    await prepare('test', 'desktops');
    await run(tools.playwright(['--config', 'e2e/desktops/playwright.config.ts', ...args]));
  },
  'test:agents': async (args) => {
    await prepare('test', 'agents');
    await runWithAgents(tools.playwright(['--config', 'e2e/agents/playwright.config.ts', ...args]));
  },
  'test:wine': async (args) => run(typeScriptProgram(await prepare('test', 'wine'), 'e2e/wine/run.ts', args)),
  'test:install': async (args) => {
    await run(
      tools.vitest(await prepare('test', 'packaging'), [
        '--config',
        'test/setup/install/vitest.config.ts',
        ...args,
      ]),
    );
  },
  bench: (args) => measure('bench/run.ts', args),
  pictures: async (args) =>
    runWithAgents(typeScriptProgram(await prepare('test', 'agents'), 'e2e/pictures/run.ts', args)),
  soak: (args) => measure('bench/soak/run.ts', args, 'soak'),
};

/** With `--packaged` it measures the folder that the packages hold, made afresh, in place of the checkout. */
async function measure(program: string, args: string[], ...purposes: Purpose[]): Promise<void> {
  const electron = await prepare('test', ...purposes);
  const rest = args.filter((word) => word !== '--packaged');
  if (rest.length < args.length) {
    const { packageFolder } = await import('./packaging/folder');
    process.env.MULLION_TEST_PACKAGE = await packageFolder('linux', electron);
  }
  await run(typeScriptProgram(electron, program, rest));
}

export async function runTask(name: string, args: string[]): Promise<void> {
  try {
    const task = TASKS[name];
    if (!task) throw new MullionError('usage', `Name a task: ${Object.keys(TASKS).join(', ')}.`);
    await task(args);
  } catch (error) {
    if (!(error instanceof MullionError)) throw error;
    console.error(`\n${error.message}`);
    // An exit hook of electron-builder's would turn `exitCode` into 0.
    process.exit(1);
  }
}
