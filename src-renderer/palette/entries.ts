// Builds palette entries for tabs, panes, projects and so on. Each builder takes the callback for a choice.
import {
  AppWindow,
  Bot,
  CircleDot,
  Folder,
  FolderGit2,
  FolderOpen,
  LayoutGrid,
  PanelTop,
  Play,
  Server,
  SquareTerminal,
  type LucideIcon,
} from 'lucide-react';
import { needOf } from '../../src-main/model/pane-state';
import {
  find,
  lastSegment,
  needsAttention,
  recentWindows,
  tabOf,
  titleOf,
  type SharedState,
} from '../../src-main/model/queries';
import { tabsByRecency } from '../../src-main/model/recency';
import { isRemote } from '../../src-main/shared/is-remote';
import type { Task, WindowId } from '../../src-main/model/state';
import { isPlainShell, paneLabel, statusOf, taskTitle } from '../../src-main/model/task-status';
import { counted } from '../../src-main/shared/counted';
import type { Preset } from '../../src-main/launch/presets';
import { run } from '../host/commands';
import { taskColour } from '../ui/task-colour';
import type { PaletteEntry, ChoiceResult, PalettePage } from './page';

export type OnChoose<Value = string> = (
  value: Value,
  signal: AbortSignal,
) => ChoiceResult | Promise<ChoiceResult>;

export const PRESET_ICONS: Record<Preset['kind'], LucideIcon> = {
  agent: Bot,
  custom: Bot,
  shell: SquareTerminal,
  script: Play,
};

export const goToTab: OnChoose = async (id) => void (await run('tab.select', { id, focus: true }));

export function tabEntries(state: SharedState, choose: OnChoose): PaletteEntry[] {
  return tabsByRecency(state).map((tab) => {
    const title = titleOf(state, tab);
    const task = tab.kind === 'terminal' ? find(state.tasks, tab.task) : undefined;
    const pane = tab.kind === 'terminal' ? find(state.panes, tab.activePane) : undefined;
    const owner = task && !task.implicit && task.name !== title && task.name;
    return {
      key: tab.id,
      title,
      detail: [owner, pane && lastSegment(pane.project), pane?.name].filter(Boolean).join(' · '),
      kind: 'Tab',
      icon: pane ? SquareTerminal : PanelTop,
      colour: task && taskColour(task),
      needsYou: needsAttention(state, tab),
      choose: (signal) => choose(tab.id, signal),
    };
  });
}

export function paneEntries(state: SharedState, choose: OnChoose): PaletteEntry[] {
  return Object.values(state.panes).map((pane) => ({
    key: pane.id,
    title: paneLabel(state, pane),
    detail: `${titleOf(state, tabOf(state, pane.tab))} · ${pane.cwd}`,
    icon: SquareTerminal,
    needsYou: needOf(pane) !== null,
    choose: (signal) => choose(pane.id, signal),
  }));
}

export function windowEntries(state: SharedState, choose: OnChoose): PaletteEntry[] {
  return recentWindows(state).map(({ id, activeTab, tabs }) => ({
    key: id,
    title: titleOf(state, tabOf(state, activeTab)),
    detail: `${id} · ${counted(tabs.length, 'tab')}`,
    icon: AppWindow,
    choose: (signal) => choose(id, signal),
  }));
}

export function taskEntries(state: SharedState, choose: OnChoose): PaletteEntry[] {
  return Object.values(state.tasks)
    .filter((task) => !isPlainShell(state, task))
    .map((task) => ({
      key: task.id,
      title: taskTitle(state, task),
      detail: [lastSegment(task.project), task.worktree?.branch].filter(Boolean).join(' · '),
      kind: 'Task',
      icon: CircleDot,
      colour: taskColour(task),
      needsYou: statusOf(state, task.id).state === 'needs-you',
      choose: (signal) => choose(task.id, signal),
    }));
}

function folderEntry(path: string, isRepository: boolean, choose: OnChoose): PaletteEntry {
  return {
    key: path,
    title: lastSegment(path),
    detail: path,
    icon: isRemote(path) ? Server : isRepository ? FolderGit2 : Folder,
    completion: path + (/^[a-z]:|^\\/i.test(path) ? '\\' : '/'),
    choose: (signal) => choose(path, signal),
  };
}

export async function projectEntries(choose: OnChoose): Promise<PaletteEntry[]> {
  const projects = await run('project.list', {});
  return projects
    .filter(({ state }) => state !== 'missing')
    .map(({ root }) => ({ ...folderEntry(root, true, choose), kind: 'Project' }));
}

/** With a task, the scripts are those of its folder. */
export async function presetEntries(
  project: string | undefined,
  choose: OnChoose<Preset>,
  task?: Task,
): Promise<PaletteEntry[]> {
  const { presets } = await run('preset.list', { project, task: task?.id });
  const location = project ? `in ${lastSegment(project)}` : '';
  return presets.map((preset) => ({
    key: preset.id,
    title: preset.name,
    detail: [task && preset.kind === 'script' ? `in ${task.name}` : location, preset.detail]
      .filter(Boolean)
      .join(' · '),
    kind: preset.kind === 'script' ? 'Script' : 'Preset',
    icon: PRESET_ICONS[preset.kind],
    choose: (signal) => choose(preset, signal),
  }));
}

export async function layoutEntries(choose: OnChoose): Promise<PaletteEntry[]> {
  return (await run('layout.list', {})).map((layout) => ({
    key: layout.file,
    title: layout.name,
    detail:
      'error' in layout ? 'Broken' : `${counted(layout.windows, 'window')}, ${counted(layout.panes, 'pane')}`,
    kind: 'Layout',
    icon: LayoutGrid,
    choose: (signal) => choose(layout.name, signal),
  }));
}

const looksLikePath = (text: string): boolean => /^\s*["']?~|[\\/]/.test(text);

export function typedFolder(text: string, choose: OnChoose): PaletteEntry[] {
  if (!looksLikePath(text)) return [];
  const title = `${isRemote(text.trim()) ? 'Connect to' : 'Open'} ${text.trim()}`;
  return [{ key: 'typed', title, icon: FolderOpen, choose: (signal) => choose(text, signal) }];
}

export function browseEntry(
  window: WindowId,
  kind: 'folder' | 'file' | 'save',
  choose: OnChoose,
): PaletteEntry {
  return {
    key: 'browse',
    title: 'Browse…',
    icon: FolderOpen,
    async choose(signal) {
      const { path } = await run('ui.choose-path', { window, kind });
      return path === null ? 'stay' : choose(path, signal);
    },
  };
}

/** Asks for a folder: a recent project, a repository found near the home, or any path, completed with Tab. */
export function folderPage(window: WindowId, choose: OnChoose): PalettePage {
  const suggested = async (typed: string): Promise<PaletteEntry[]> =>
    (await run('project.suggest', { typed })).map(({ path, isRepository }) =>
      folderEntry(path, isRepository, choose),
    );
  return {
    prompt: 'A name, a path, or ssh://host/folder',
    async load() {
      const [recent, found] = await Promise.all([projectEntries(choose), suggested('')]);
      const others = found.filter(({ key }) => !recent.some((entry) => entry.key === key));
      return [
        ...recent.map((entry) => ({ ...entry, kind: 'Recent' })),
        ...others,
        browseEntry(window, 'folder', choose),
      ];
    },
    typed: (text) => typedFolder(text, choose),
    suggest: async (text) => (looksLikePath(text) && !isRemote(text) ? suggested(text) : []),
  };
}
