// Runs the unit tests that can run on Windows with a Windows Node under Wine. Arguments choose files by path.
import { globSync } from 'node:fs';
import { resolve } from 'node:path';
import { logProgress } from '../../src-main/runtime/progress';
import { ON_WINDOWS } from '../../vitest.config';
import { startX11Desktop } from '../support/x11/desktop';
import { stageForWindows } from './stage';
import { Wine } from './wine';

const wanted = process.argv.slice(2);
const files = globSync(ON_WINDOWS)
  .filter((file) => wanted.length === 0 || wanted.some((word) => file.includes(word)))
  .sort();
if (files.length === 0) {
  console.error(`No test file matches ${wanted.join(' or ')}. They are ${ON_WINDOWS.join(' and ')}.`);
  process.exit(3);
}

const stage = resolve('.cache/wine');
const { runner, tests } = await stageForWindows(stage, files);
const desktop = await startX11Desktop('openbox');
const wine = new Wine(desktop.env);
try {
  await wine.prepare();
  logProgress(`Running ${files.length} test files under ${wine.version()}`);
  process.exitCode = await wine.node(stage, runner, ...tests);
} finally {
  wine.stop();
  await desktop.stop();
}
