import { create } from 'zustand';
import type { LauncherProject } from '../../src-main/commands/projects/launcher-data';

/** The Launcher's form state. It is kept outside React, so that it survives a tab switch. */
interface Draft {
  project: string | null;
  /** Whether the "Open a project" page is showing. */
  opening: boolean;
  /** Warnings about what the newly opened project's host lacks. */
  notes: string[];
  name: string;
  prompt: string;
  preset: string | null;
  worktree: boolean;
}

export const useDraft = create<Draft>(() => ({
  project: null,
  opening: false,
  notes: [],
  name: '',
  prompt: '',
  preset: null,
  worktree: true,
}));

/** The chosen project if it is still open, or else the most recent. */
export function shownProject(
  projects: LauncherProject[],
  draft: Pick<Draft, 'project' | 'opening'>,
): LauncherProject | undefined {
  const open = draft.opening ? [] : projects.filter(({ state }) => state === 'open');
  return open.find(({ root }) => root === draft.project) ?? open[0];
}

export function showProject(project: string, notes: string[] = []): void {
  useDraft.setState({ project, notes, opening: false, preset: null });
}
