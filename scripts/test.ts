import { logProgress } from '../src-main/runtime/progress';
import { MullionError } from '../src-main/shared/errors';
import { prepare } from './support/prepare';
import { capture, run, tools, type Job } from './support/tools';

/** Every stage runs even after one fails, so that one run shows all that is wrong. */
export async function test(): Promise<void> {
  const electron = await prepare('test');
  const failed = await failedChecks();
  // These time real processes and windows, so each has the machine to itself.
  // With one dot for each test, the end of a log still shows the failures of both.
  for (const job of [tools.vitest(electron, ['--reporter=dot']), tools.playwright(['--reporter=dot'])]) {
    logProgress(job.title);
    await run(job).catch(() => failed.push(job.title));
  }
  reportResult(failed);
}

export async function lint(): Promise<void> {
  reportResult(await failedChecks());
}

/** ESLint takes about as long as the rest together, so it has one core and they share the other. */
async function failedChecks(): Promise<string[]> {
  logProgress('Checking format, lint, import cycles and types');
  const queues = [
    [tools.eslint()],
    [tools.prettier('--check'), tools.importCycles(), tools.tsc('.'), tools.tsc('src-renderer')],
  ];
  return (await Promise.all(queues.map(failuresAmong))).flat();
}

async function failuresAmong(jobs: Job[]): Promise<string[]> {
  const failed: string[] = [];
  for (const job of jobs) {
    const { passed, output } = await capture(job);
    process.stdout.write(`${output}  ${job.title}: ${passed ? 'ok' : 'FAILED'}\n`);
    if (!passed) failed.push(job.title);
  }
  return failed;
}

function reportResult(failed: string[]): void {
  if (failed.length > 0) throw new MullionError('failed', `Failed: ${failed.join(', ')}.`);
  logProgress(`All passed in ${Math.round(process.uptime())} s`);
}
