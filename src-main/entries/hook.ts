// Runs before every edit that an agent makes, so it loads nothing but the store: no CLI, no schemas.
import { readSync, writeSync } from 'node:fs';
import { wiredAgent } from '../agents';
import { MullionError, systemCode } from '../shared/errors';
import { workingFolder } from '../shared/working-folder';
import { runAgentHook } from '../surfaces/hooks/agent';
import type { HookResult } from '../surfaces/hooks/run';

/** An edit's input holds all that it writes. */
const MAX_INPUT_BYTES = 32 * 1024 * 1024;

async function runHook(words: string[]): Promise<HookResult> {
  // Hooks that an earlier release installed name no agent.
  const [id, name = '', ...flags] = wiredAgent(words[0]) ? words : ['claude', ...words];
  const agent = wiredAgent(id);
  const run = { caller: { cwd: workingFolder(), env: process.env }, strict: flags.includes('--strict') };
  if (agent && Object.hasOwn(agent.integration.hooks, name)) return runAgentHook(agent, name, readInput, run);
  if (name === 'pre-commit') return (await import('../surfaces/hooks/git')).preCommit(run);
  if (name === 'post-commit') return (await import('../surfaces/hooks/git')).postCommit(run);
  return { code: 3, stderr: `mullion: There is no hook named "${name}". Run: mullion hooks install` };
}

/** Node's streams take milliseconds to load, so they serve only a pipe that would not block. */
async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  const take = (chunk: Buffer): void => {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES)
      throw new MullionError('too-large', `The hook's input is over ${MAX_INPUT_BYTES} bytes.`);
    chunks.push(chunk);
  };
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(64 * 1024);
      const length = readSync(0, chunk);
      if (length === 0) break;
      take(chunk.subarray(0, length));
    }
  } catch (error) {
    if (systemCode(error) === 'EAGAIN') for await (const chunk of process.stdin) take(chunk as Buffer);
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
