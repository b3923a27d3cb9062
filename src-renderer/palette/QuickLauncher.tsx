import { FolderOpen, GitBranch } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { find, lastSegment, tabsOfTask, type SharedState } from '../../src-main/model/queries';
import { isRemote } from '../../src-main/shared/is-remote';
import type { Preset } from '../../src-main/launch/presets';
import { run } from '../host/commands';
import { sharedState, useSharedState } from '../host/shared-state';
import { NO_WINDOW, useFrame } from '../host/frame';
import { askAndApply } from '../layouts/apply';
import { Finder } from './Finder';
import { hereIn } from './here';
import type { PaletteEntry, PalettePage } from './page';
import {
  goToTab,
  layoutEntries,
  presetEntries,
  projectEntries,
  tabEntries,
  taskEntries,
  typedFolder,
  type Choose,
} from './places';

const REFRESH_MS = 500;

const openProject: Choose = async (folder, signal) =>
  void (await run('open', { folder, focus: true }, { signal }));

const goToTask: Choose = async (id) => {
  if (tabsOfTask(sharedState(), id).length > 0) await run('task.select', { id, focus: true });
  else await run('view.open', { view: 'launcher', focus: true });
};

/** A task with one tab stands for that tab too, and whatever needs the operator comes first. */
function deskEntries(now: SharedState): PaletteEntry[] {
  const isNamed = (task: string): boolean => find(now.tasks, task)?.implicit === false;
  const tabs = tabEntries(now, goToTab).filter(({ key }) => {
    const tab = find(now.tabs, key);
    if (tab?.kind !== 'terminal' || !isNamed(tab.task)) return true;
    return tab.title !== now.tasks[tab.task]?.name || tabsOfTask(now, tab.task).length > 1;
  });
  const tasks = taskEntries(now, goToTask).filter(({ key }) => isNamed(key));
  return [...tasks, ...tabs].sort((a, b) => Number(b.needsYou) - Number(a.needsYou));
}

function taskPage({ id, name: title }: Preset, project: string | undefined): PalettePage {
  const place = project ? lastSegment(project) : 'your home folder';
  const start = (name: string, worktree: boolean): PaletteEntry => ({
    key: String(worktree),
    title: `Start ${name}`,
    detail: worktree ? `in a new worktree of ${place}` : `in ${place} itself`,
    icon: worktree ? GitBranch : FolderOpen,
    choose: async (signal) =>
      void (await run('task.new', { name, project, preset: id, worktree, focus: true }, { signal })),
  });
  const ways = project && !isRemote(project) ? [true, false] : [false];
  return { title, prompt: 'Name the task', typed: (name) => ways.map((worktree) => start(name, worktree)) };
}

async function startEntries(current: string | undefined): Promise<PaletteEntry[]> {
  const projects = await projectEntries(openProject);
  // A shell in the home folder is no reason to start agents there.
  const project = projects.some(({ key }) => key === current) ? current : (projects[0]?.key ?? current);
  const presets = presetEntries(project, (preset, signal) =>
    preset.kind === 'agent' || preset.kind === 'custom'
      ? taskPage(preset, project)
      : run('preset.run', { preset: preset.id, project, focus: true }, { signal }).then(() => undefined),
  );
  return [...projects, ...(await presets.catch(() => []))];
}

/** The desk as it was a moment ago, or null once the wait is over. */
function useDeskWhile(isWaiting: boolean): SharedState | null {
  const [recent, setRecent] = useState(sharedState);
  useEffect(() => {
    if (!isWaiting) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const catchUp = (): void => {
      timer = undefined;
      if (!sharedState().drag) setRecent(sharedState());
    };
    const stop = useSharedState.subscribe(() => void (timer ??= setTimeout(catchUp, REFRESH_MS)));
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [isWaiting]);
  return isWaiting ? recent : null;
}

/** It is drawn in its spare before it is asked for, so that the shortcut has only to map a window. */
export function QuickLauncher(): ReactNode {
  const frame = useFrame();
  // It may have gone already, as it does when another window takes the keyboard.
  const close = (): void => void run('window.close', { id: frame.id }).catch(() => undefined);
  const waitingDesk = useDeskWhile(frame.id === NO_WINDOW);
  // Once it is open the page is taken only once, so that no row moves under the operator's hand.
  const first = useMemo((): PalettePage => {
    const prompt = 'Go to a task or tab, or start a project, preset or layout';
    if (waitingDesk) return { prompt, entries: deskEntries(waitingDesk) };
    return {
      prompt,
      entries: deskEntries(sharedState()),
      async load() {
        const [layouts, starts] = await Promise.all([
          layoutEntries(async (name) => ((await askAndApply(frame, name)) ? undefined : 'stay')).catch(
            () => [],
          ),
          startEntries(hereIn(sharedState(), frame.id).project),
        ]);
        return [...layouts, ...starts];
      },
      typed: (text) => typedFolder(text, openProject),
      typedLast: true,
    };
  }, [frame, waitingDesk]);
  return (
    <main className="quick-launcher" aria-label="Quick launcher">
      <Finder first={first} onDone={close} onEscape={close} />
      <footer aria-hidden>
        <span>
          <kbd>↑↓</kbd> move
        </span>
        <span>
          <kbd>Enter</kbd> go
        </span>
        <span>
          <kbd>Esc</kbd> back to where you were
        </span>
      </footer>
    </main>
  );
}
