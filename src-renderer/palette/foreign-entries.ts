// Palette entries for other programs' windows and for installed applications.
import { AppWindow, CircleDot, Rocket } from 'lucide-react';
import { attachmentOf, foreignWindows } from '../../src-main/model/foreign/queries';
import { find, type SharedState } from '../../src-main/model/queries';
import type { Task } from '../../src-main/model/state';
import { taskTitle } from '../../src-main/model/task-status';
import { run } from '../host/commands';
import { taskColour } from '../ui/task-colour';
import { nameOf } from '../windows/foreign-menu';
import type { OnChoose } from './entries';
import type { PaletteEntry } from './page';

export const switchToWindow: OnChoose<number> = async (nativeId) =>
  void (await run('window.switch', { nativeId }));

export function foreignWindowEntries(state: SharedState, choose: OnChoose<number>): PaletteEntry[] {
  return foreignWindows(state).map((window) => {
    const task = find(state.tasks, attachmentOf(state, window.nativeId)?.task);
    return {
      key: String(window.nativeId),
      title: nameOf(window),
      detail: [window.app, task && taskTitle(state, task)].filter(Boolean).join(' · '),
      kind: 'Window',
      icon: AppWindow,
      colour: task && taskColour(task),
      choose: (signal) => choose(window.nativeId, signal),
    };
  });
}

type Chosen = { id: string; name: string };

export async function applicationEntries(choose: OnChoose<Chosen>): Promise<PaletteEntry[]> {
  return (await run('app.list', {})).map((app) => ({
    key: `app ${app.id}`,
    title: app.name,
    detail: app.description,
    kind: 'Application',
    icon: Rocket,
    choose: (signal) => choose(app, signal),
  }));
}

/** While the operator is in a named task, it asks whether the application is for that task. */
export function startApplication(active: Task | undefined): OnChoose<Chosen> {
  return ({ id: app, name }) => {
    const start = async (task?: string): Promise<void> =>
      void (await run('app.start', { app, task, focus: true }));
    if (!active || active.implicit) return start();
    const entries: PaletteEntry[] = [
      {
        key: 'task',
        title: `Start it for ${active.name}`,
        detail: 'Its window joins the task',
        icon: CircleDot,
        colour: taskColour(active),
        choose: () => start(active.id),
      },
      { key: 'alone', title: 'Start it by itself', icon: Rocket, choose: () => start() },
    ];
    return { title: name, prompt: 'For which task?', entries };
  };
}
