import type { MergeResult } from './merge';

/** The prompt that asks a task's agent to deal with what stopped its merge. */
export function handOverPrompt(result: Exclude<MergeResult, { commit: string }>): string {
  if ('conflicts' in result) {
    return [
      `Your branch conflicts with ${result.base} in these files:`,
      ...result.conflicts.map((path) => `- ${path}`),
      `Merge ${result.base} into your branch, resolve the conflicts so that both changes keep working, and commit.`,
    ].join('\n');
  }
  const { command, exitCode, output } = result.failed;
  return [
    `Your branch was not merged into ${result.base}, because this failed with exit code ${exitCode}: ${command}`,
    ...(output ? ['The end of its output:', output] : []),
    'Fix the cause, and commit.',
  ].join('\n');
}
