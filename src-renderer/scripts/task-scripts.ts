import type { Task } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import type { DomWindow } from '../host/frame';
import { approveScripts } from './approve';

export async function repeatSetup(view: DomWindow, { id, project }: Task): Promise<void> {
  if (await approveScripts(view, project, 'setup')) await attempt('task.setup', { id, wait: false });
}

export async function startRunScript(view: DomWindow, { id, project }: Task): Promise<void> {
  if (await approveScripts(view, project, 'run')) await attempt('task.run', { id });
}
