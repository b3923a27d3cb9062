import { runAsOperator, type Host } from '../commands/respond';
import { messageOf } from '../shared/errors';
import { FLAGS } from '../shared/flags';
import { workingFolder } from '../shared/working-folder';
import { setProblem } from './store';

/** What one launch of the program asks for. A second launch hands this to the app that is running. */
export interface LaunchRequest {
  cwd: string;
  folders: string[];
  focus: boolean;
}

export function launchRequest(): LaunchRequest {
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'));
  return {
    cwd: workingFolder(),
    // A bare Electron's first word is the app itself.
    folders: words.slice(process.defaultApp ? 1 : 0),
    focus: !process.argv.includes(FLAGS.background),
  };
}

export async function openFolders(host: Host, { cwd, folders, focus }: LaunchRequest): Promise<void> {
  try {
    for (const folder of folders) await runAsOperator(host, 'open', { folder, focus }, cwd);
    setProblem(host.app.store, 'open', null);
  } catch (error) {
    setProblem(host.app.store, 'open', messageOf(error));
  }
}

export async function answerSecondLaunch(host: Host, request: LaunchRequest): Promise<void> {
  await runAsOperator(host, 'app.ready', { focus: request.focus });
  await openFolders(host, request);
}
