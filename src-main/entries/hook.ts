// Runs before every edit that an agent makes, so it loads nothing but the store: no CLI, no schemas.
import { readSync, writeSync } from 'node:fs';
import { systemCode } from '../shared/errors';
import { workingFolder } from '../shared/working-folder';
import { isClaudeEvent, runClaudeHook } from '../surfaces/hooks/claude';
import type { HookResult } from '../surfaces/hooks/run';

async function runHook([name = '', ...flags]: string[]): Promise<HookResult> {
  const run = { caller: { cwd: workingFolder(), env: process.env }, strict: flags.includes('--strict') };
  if (isClaudeEvent(name)) return runClaudeHook(name, readInput, run);
  if (name === 'pre-commit') return (await import('../surfaces/hooks/git')).preCommit(run);
  if (name === 'post-commit') return (await import('../surfaces/hooks/git')).postCommit(run);
  return { code: 3, stderr: `mullion: There is no hook named "${name}". Run: mullion hooks install` };
}

/** Node's streams take milliseconds to load, so they serve only a pipe that would not block. */
async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(64 * 1024);
      const length = readSync(0, chunk);
      if (length === 0) break;
      chunks.push(chunk.subarray(0, length));
    }
  } catch (error) {
    if (systemCode(error) === 'EAGAIN') for await (const chunk of process.stdin) chunks.push(chunk as Buffer);
    // This is how a pipe ends on Windows.
    else if (systemCode(error) !== 'EOF') throw error;
  }
  return Buffer.concat(chunks).toString();
}

void runHook(process.argv.slice(2)).then(({ code, stdout, stderr }) => {
  if (stdout) writeSync(1, `${stdout}\n`);
  if (stderr) process.stderr.write(`${stderr}\n`);
  process.exitCode = code;
});
