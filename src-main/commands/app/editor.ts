import { stat } from 'node:fs/promises';
import { basename, dirname, posix } from 'node:path';
import { z } from 'zod';
import { chosenEditor, editorCommand, remoteEditorCommand } from '../../launch/editor';
import type { PaneId } from '../../model/state';
import type { Store } from '../../model/store';
import { parseRemoteFolder } from '../../remote/address';
import { MullionError } from '../../shared/errors';
import { isRemote } from '../../shared/is-remote';
import { resolveUserPath } from '../../shared/user-paths';
import { appCommand } from '../app-context';
import { focusFlag, idOf } from '../common';
import { nameArgument, pathArgument } from '../fields';
import { requiredTask } from '../projects/common';
import type { newTabCommand } from '../windows/tab';
import { startWindowedProgram } from '../windows/windowed-program';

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
    task: nameArgument('task').optional().describe("The task that the editor's tab or window joins."),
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
    const task = destination.task === undefined ? undefined : requiredTask(context, destination.task).id;
    await startWindowedProgram(context, { command, cwd: context.paths.config, log: 'editor.log', task });
    return { pane: null };
  },
});

/** False also for a device or a pipe, which an editor would wait on. */
export async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() ?? false;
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
