// The files behind a terminal's links and pasted images.
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { identifyProject } from '../../git/project-identity';
import { paneOf } from '../../model/queries';
import { isRemote } from '../../shared/is-remote';
import { isNetworkPath, localPathOf } from '../../shared/local-paths';
import { IMAGE_TYPES, MAX_IMAGE_BYTES } from '../../shared/paste';
import { resolveUserPath } from '../../shared/user-paths';
import { appCommand } from '../app-context';
import { idOf } from '../common';
import { internal } from '../define';
import { isFile } from './editor';

/** Where a printed path may lead. git prints paths from the project's root, and in a diff after `a/` or `b/`. */
export function placesOf(printed: string, folders: string[]): string[] {
  const path = /^file:/i.test(printed) ? localPathOf(printed) : printed;
  if (!path || isNetworkPath(path) || /\p{Cc}/u.test(path)) return [];
  const spellings = [path, path.replace(/^[ab]\//, '')];
  return [...new Set(spellings.flatMap((each) => folders.map((folder) => resolveUserPath(each, folder))))];
}

export const terminalFileCommands = [
  appCommand({
    ...internal,
    name: 'ui.find-file',
    summary: "Find the existing file that a path in a pane's text names.",
    input: z.strictObject({ pane: idOf('pane'), path: z.string().max(4096) }),
    async run(input, { store }) {
      const { cwd } = paneOf(store.state, input.pane);
      // The same path on this machine would be another file.
      if (isRemote(cwd)) return { path: null };
      const { checkout } = identifyProject(cwd);
      for (const path of placesOf(input.path, [cwd, checkout])) if (await isFile(path)) return { path };
      return { path: null };
    },
  }),

  appCommand({
    ...internal,
    name: 'ui.save-image',
    summary: 'Save a pasted image in a private temporary file.',
    input: z.strictObject({
      type: z.enum(IMAGE_TYPES),
      base64: z.string().max(Math.ceil(MAX_IMAGE_BYTES / 3) * 4),
    }),
    async run({ type, base64 }) {
      const path = join(await mkdtemp(join(tmpdir(), 'mullion-paste-')), `image.${type}`);
      await writeFile(path, base64, { encoding: 'base64', mode: 0o600 });
      return { path };
    },
  }),
] as const;
