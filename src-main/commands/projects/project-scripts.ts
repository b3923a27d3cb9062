// Showing, approving and importing a project's scripts.
import { z } from 'zod';
import { describeScripts, readScripts, type ProjectScripts } from '../../projects/scripts';
import { saveApproval } from '../../projects/scripts/approvals';
import {
  IMPORTABLE,
  missingLines,
  parseForeignFile,
  scriptsFileText,
  type Importable,
} from '../../projects/scripts/import';
import { projectCheckoutOf, projectFiles, readSmallFile } from '../../projects/scripts/project-file';
import { SCRIPTS_FILE, scriptsSchema } from '../../projects/scripts/schema';
import { addressOfRoot } from '../../projects/worktrees/folders';
import { INCLUDE_FILE } from '../../projects/worktrees/included-files';
import { joinAt } from '../../remote/files';
import { appendAt } from '../../remote/shell';
import { MullionError } from '../../shared/errors';
import { appCommand, type AppContext } from '../app-context';
import { cliCommand } from '../define';
import { projectArgument, resolveProject } from './common';

function printScripts({ file, scripts, unapproved, importable }: ProjectScripts): string {
  const offer = importable[0] && ` To take the scripts of its ${importable[0]}, run: mullion project import`;
  if (!file) return `The project has no ${SCRIPTS_FILE}.${offer ?? ''}`;
  const verdict =
    unapproved.length > 0
      ? `Not approved yet: ${unapproved.join(', ')}. If you trust these commands, run: mullion project approve`
      : 'All are approved.';
  return `${file}\n${describeScripts(scripts)}\n${verdict}`;
}

async function importScripts({ paths }: AppContext, root: string, from?: Importable): Promise<void> {
  const { file, importable } = await readScripts(paths, root);
  if (file) throw new MullionError('file-exists', `${file} exists already. Edit it, or delete it first.`);
  const address = addressOfRoot(paths, root);
  const name = from ?? importable[0];
  const source = name && (await (await projectFiles(address))(name));
  if (!source) throw new MullionError('no-such-file', `${root} has no ${from ?? IMPORTABLE.join(' or ')}.`);
  const { scripts, patterns } = parseForeignFile(source);
  const checkout = await projectCheckoutOf(address);
  if (!checkout) {
    const advice = `Commit a ${SCRIPTS_FILE} on its default branch, with:\n${scriptsFileText(scripts)}`;
    throw new MullionError('no-checkout', `${root} is bare, so there is nowhere to write. ${advice}`);
  }
  const includes = joinAt(checkout, INCLUDE_FILE);
  const lines = missingLines((await readSmallFile(includes))?.text ?? '', patterns);
  if (lines) await appendAt(includes, lines);
  await appendAt(joinAt(checkout, SCRIPTS_FILE), scriptsFileText(scripts));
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

  appCommand({
    name: 'project.import',
    summary: `Write a project's ${SCRIPTS_FILE} from its ${IMPORTABLE.join(' or ')}. Nothing is run.`,
    grant: 'operator',
    input: z.strictObject({
      project: projectArgument,
      from: z.enum(IMPORTABLE).optional().describe('The file to read, if it has both.'),
    }),
    positional: ['project'],
    async run({ project, from }, context) {
      const { root } = resolveProject(context, project);
      await importScripts(context, root, from);
      return readScripts(context.paths, root);
    },
    print: printScripts,
  }),

  cliCommand({
    name: 'project.schema',
    summary: `Print the JSON Schema of ${SCRIPTS_FILE}, for an editor.`,
    grant: 'read',
    input: z.strictObject({}),
    run: () => ({
      ...z.toJSONSchema(scriptsSchema, { io: 'input', target: 'draft-7' }),
      allowComments: true,
      allowTrailingCommas: true,
    }),
    print: (schema) => JSON.stringify(schema, null, 2),
  }),
] as const;
