import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { ScriptOwner } from '../../launch/task-scripts';
import { conditionOf } from '../../projects/worktrees/condition';
import type { Worktree } from '../../projects/worktrees/folders';
import { execute } from '../../remote/execute';
import { MullionError } from '../../shared/errors';
import type { AppContext } from '../app-context';
import { scriptOf } from './script-of';

const MAX_OUTPUT_LENGTH = 600;

export const teardownFlag = z
  .boolean()
  .default(true)
  .describe("With --no-teardown, remove the worktree without running the project's teardown script.");

/** Returns what runs the project's teardown script. It throws now, before anything ends, if that is not approved. */
export async function prepareTeardown(
  context: AppContext,
  owner: ScriptOwner & { worktree: Worktree },
): Promise<((signal?: AbortSignal) => Promise<void>) | null> {
  const { kind } = await conditionOf(owner.project, owner.worktree.path);
  const script = kind === 'whole' ? await scriptOf(context, owner, 'teardown') : null;
  if (!script) return null;
  return async (signal) => {
    const { cwd, command, variables, text } = script;
    const environment = await context.loginEnvironment();
    let output = '';
    const onOutput = (more: string): void => void (output = (output + more).slice(-MAX_OUTPUT_LENGTH));
    const { code } = await execute(cwd, command, { environment, variables, signal, onOutput });
    if (code === 0) return;
    const lines = [
      `The teardown script "${text}" ended with code ${code}.`,
      stripVTControlCharacters(output).trim(),
      'To remove the worktree without it, use --no-teardown.',
    ];
    throw new MullionError('teardown-failed', lines.filter(Boolean).join('\n'));
  };
}
