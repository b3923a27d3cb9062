// Showing and approving a project's scripts.
import { z } from 'zod';
import { describeScripts, readScripts, type ProjectScripts } from '../../projects/scripts';
import { saveApproval } from '../../projects/scripts/approvals';
import { SCRIPTS_FILE } from '../../projects/scripts/schema';
import { MullionError } from '../../shared/errors';
import { appCommand } from '../app-context';
import { projectArgument, resolveProject } from './common';

function printScripts({ file, scripts, unapproved }: ProjectScripts): string {
  if (!file) return `The project has no ${SCRIPTS_FILE}.`;
  const verdict =
    unapproved.length > 0
      ? `Not approved yet: ${unapproved.join(', ')}. If you trust these commands, run: mullion project approve`
      : 'All are approved.';
  return `${file}\n${describeScripts(scripts)}\n${verdict}`;
}

export const scriptCommands = [
  appCommand({
    name: 'project.scripts',
    summary: "Show a project's setup, run, check and teardown scripts, and whether they are approved.",
    grant: 'read',
    mcp: false,
    input: z.strictObject({ project: projectArgument }),
    positional: ['project'],
    run: ({ project }, context) => readScripts(context.paths, resolveProject(context, project).root),
    print: printScripts,
  }),

  appCommand({
    name: 'project.approve',
    summary: "Agree to run a project's scripts, until they change.",
    grant: 'operator',
    input: z.strictObject({
      project: projectArgument,
      fingerprint: z
        .string()
        .optional()
        .describe('Agree only to the scripts that "project scripts" gave this for.'),
      revoke: z.boolean().default(false).describe('Ask again before any of them runs.'),
    }),
    positional: ['project'],
    async run({ project, fingerprint, revoke }, context) {
      const { paths } = context;
      const { root } = resolveProject(context, project);
      const found = await readScripts(paths, root);
      if (fingerprint !== undefined && fingerprint !== found.fingerprint) {
        throw new MullionError(
          'unapproved-scripts',
          'The scripts have changed since they were shown, so nothing was approved. Look at them again.',
        );
      }
      saveApproval(paths, root, revoke ? {} : found.scripts);
      return readScripts(paths, root);
    },
    print: printScripts,
  }),
] as const;
