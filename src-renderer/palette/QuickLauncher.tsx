import { FolderOpen, GitBranch } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { find, lastSegment, tabsOfTask, type SharedState } from '../../src-main/model/queries';
import type { Preset } from '../../src-main/launch/presets';
import { run } from '../host/commands';
import { sharedState, useSharedState } from '../host/shared-state';
import { NO_WINDOW, useFrame, type DomWindow } from '../host/frame';
import { runNewTask } from '../launcher/pending-tasks';
import { askAndApply } from '../layouts/apply';
import { Finder } from './Finder';
import { activeContextOf, type ActiveContext } from './active-context';
import {
  applicationEntries,
  foreignWindowEntries,
  startApplication,
  switchToWindow,
} from './foreign-entries';
import type { PaletteEntry, PalettePage } from './page';
import {
  goToTab,
  layoutEntries,
  presetEntries,
  projectEntries,
  tabEntries,
  taskEntries,
  typedFolder,
  type OnChoose,
} from './entries';

const THROTTLE_MS = 500;

const openProject: OnChoose = async (folder, signal) =>
  void (await run('open', { folder, focus: true }, { signal }));

const goToTask: OnChoose = async (id) => {
  if (tabsOfTask(sharedState(), id).length > 0) await run('task.select', { id, focus: true });
  else await run('view.open', { view: 'launcher', focus: true });
};

/** A task with one tab is listed once. Entries that need the operator come first. */
function sessionEntries(state: SharedState): PaletteEntry[] {
  const isNamed = (task: string): boolean => find(state.tasks, task)?.implicit === false;
  const tabs = tabEntries(state, goToTab).filter(({ key }) => {
    const tab = find(state.tabs, key);
    if (tab?.kind !== 'terminal' || !isNamed(tab.task)) return true;
    return tab.title !== state.tasks[tab.task]?.name || tabsOfTask(state, tab.task).length > 1;
  });
  const tasks = taskEntries(state, goToTask).filter(({ key }) => isNamed(key));
  const own = [...tasks, ...tabs].sort((a, b) => Number(b.needsYou) - Number(a.needsYou));
  return [...own, ...foreignWindowEntries(state, switchToWindow)];
}

function taskPage(view: DomWindow, { id, name: title }: Preset, project: string | undefined): PalettePage {
  const folderName = project ? lastSegment(project) : 'your home folder';
  const start = (name: string, worktree: boolean): PaletteEntry => ({
    key: String(worktree),
    title: `Start ${name}`,
    detail: worktree ? `in a new worktree of ${folderName}` : `in ${folderName} itself`,
    icon: worktree ? GitBranch : FolderOpen,
    choose: (signal) => runNewTask(view, { name, project, preset: id, worktree, focus: true }, signal),
  });
  const worktreeOptions = project ? [true, false] : [false];
  return {
    title,
    prompt: 'Name the task',
    typed: (name) => worktreeOptions.map((worktree) => start(name, worktree)),
  };
}

async function launchEntries(
  view: DomWindow,
  { project: current, task: active }: ActiveContext,
): Promise<PaletteEntry[]> {
  const projects = await projectEntries(openProject);
  // Prefer a known project: the active pane may be just a shell in the home folder.
  const project = projects.some(({ key }) => key === current) ? current : (projects[0]?.key ?? current);
  // A script runs in the task that the operator was looking at.
  const task = [find(sharedState().tasks, active)].find(
    (each) => each?.project === project && !each?.implicit,
  );
  const presets = presetEntries(
    project,
    async (preset, signal) => {
      if (preset.kind === 'agent' || preset.kind === 'custom') return taskPage(view, preset, project);
      const place = preset.kind === 'script' ? { project, task: task?.id } : { project };
      await run('preset.run', { preset: preset.id, ...place, focus: true }, { signal });
      return undefined;
    },
    task,
  );
  return [...projects, ...(await presets.catch(() => []))];
}

/** A throttled copy of the shared state, or null when not enabled. */
function useThrottledState(isEnabled: boolean): SharedState | null {
  const [recent, setRecent] = useState(sharedState);
  useEffect(() => {
    if (!isEnabled) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const update = (): void => {
      timer = undefined;
      if (!sharedState().drag) setRecent(sharedState());
    };
    const stop = useSharedState.subscribe(() => void (timer ??= setTimeout(update, THROTTLE_MS)));
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [isEnabled]);
  return isEnabled ? recent : null;
}

/** Pre-rendered in its spare, so that the shortcut only has to map a window. */
export function QuickLauncher(): ReactNode {
  const frame = useFrame();
  // The window may already be closed, which happens when it loses focus.
  const close = (): void => void run('window.close', { id: frame.id }).catch(() => undefined);
  const prerenderState = useThrottledState(frame.id === NO_WINDOW);
  // Once open, the page is built only once, so that no row moves while the operator chooses.
  const first = useMemo((): PalettePage => {
    const prompt = 'Go to a task, tab or window, or start a project, preset, layout or application';
    if (prerenderState) return { prompt, entries: sessionEntries(prerenderState) };
    return {
      prompt,
      entries: sessionEntries(sharedState()),
      async load() {
        const active = activeContextOf(sharedState(), frame.id);
        const [layouts, launchers, applications] = await Promise.all([
          layoutEntries(async (name) => ((await askAndApply(frame, name)) ? undefined : 'stay')).catch(
            () => [],
          ),
          launchEntries(frame.view, active),
          applicationEntries(startApplication(find(sharedState().tasks, active.task))).catch(() => []),
        ]);
        return [...layouts, ...launchers, ...applications];
      },
      typed: (text) => typedFolder(text, openProject),
      typedLast: true,
    };
  }, [frame, prerenderState]);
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
