import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { basename, dirname, join, posix } from 'node:path';
import { z } from 'zod';
import { resolveProgram } from '../../keeper/pty/program';
import { chosenEditor, editorCommand, remoteEditorCommand } from '../../launch/editor';
import type { PaneId } from '../../model/state';
import type { Store } from '../../model/store';
import { parseRemoteFolder } from '../../remote/address';
import { spawnDetached } from '../../shared/detached';
import type { Environment } from '../../shared/environment';
import { MullionError } from '../../shared/errors';
import { isRemote } from '../../shared/is-remote';
import { resolveUserPath } from '../../shared/user-paths';
import { appCommand, type AppContext } from '../app-context';
import { focusFlag, idOf } from '../common';
import { nameArgument, pathArgument } from '../fields';
import type { newTabCommand } from '../windows/tab';

const position = z.int().positive().optional();

export const openEditorCommand = appCommand({
  name: 'editor.open',
  summary: 'Open a file in your editor.',
  grant: 'start',
  targets: 'all',
  mcp: false,
  input: z.strictObject({
    path: pathArgument('file').describe('The file, which may be `ssh://host/path`. It is never executed.'),
    line: position.describe('The line to show.'),
    column: position.describe('The column in that line.'),
    window: idOf('window').optional().describe("The window for a terminal editor's tab."),
    task: nameArgument('task').optional().describe('The task that this tab joins.'),
    focus: focusFlag,
  }),
  positional: ['path'],
  async run({ path: given, line, column, ...destination }, context) {
    const inTab = async (path: string, cwd: string, command: string[]): Promise<{ pane: PaneId }> => {
      const title =
        basename(path)
          .replace(/\p{Cc}/gu, '')
          .slice(-100)
          .trim() || undefined;
      const input = { ...destination, title, cwd, command };
      const { pane } = await context.call<typeof newTabCommand>('tab.new', input);
      closeOnSuccess(context.store, pane);
      return { pane };
    };
    if (isRemote(given)) {
      const { authority, folder: path } = parseRemoteFolder(given);
      const cwd = `ssh://${authority}${posix.resolve('/', posix.dirname(path))}`;
      return inTab(path, cwd, remoteEditorCommand({ path: `./${posix.basename(path)}`, line }));
    }

    const path = resolveUserPath(given, context.caller.cwd);
    if (!(await isFile(path))) throw new MullionError('no-such-file', `${path} is not a file that exists.`);
    const env = await context.loginEnvironment();
    const editor = chosenEditor(context.settings.current.editor, env);
    const { command, needsTerminal } = editorCommand(editor, { path, line, column });
    if (needsTerminal) return inTab(path, dirname(path), command);
    await startWindowedEditor(context, command, env);
    return { pane: null };
  },
});

/** False also for a device or a pipe, which an editor would wait on. */
export async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() ?? false;
}

async function startWindowedEditor(
  { paths }: AppContext,
  command: string[],
  env: Environment,
): Promise<void> {
  const { file, args, cwd } = resolveProgram({ command, cwd: paths.config, env });
  // On Windows the arguments are a finished command line, and VS Code is a batch file whose console would show.
  const verbatim = {
    argv0: `"${file}"`,
    windowsVerbatimArguments: true,
    windowsHide: /cmd\.exe$/i.test(file),
  };
  const options = { cwd, env, ...(typeof args === 'string' && verbatim) };
  await once(spawnDetached(file, [args].flat(), join(paths.logs, 'editor.log'), options), 'spawn');
}

/** Leaving the editor closes its tab. After a failure the tab stays, to show why. */
function closeOnSuccess(store: Store, id: PaneId): void {
  const check = (): void => {
    const pane = store.state.panes[id];
    if (pane && pane.status !== 'exited') return;
    unsubscribe();
    if (pane?.exitCode === 0) store.dispatch({ kind: 'closePane', pane: id });
  };
  const unsubscribe = store.subscribe(() => queueMicrotask(check));
  check();
}
