import { create } from 'zustand';
import type { LauncherProject } from '../../src-main/commands/projects/launcher-data';

/** Empty for a new branch from the current one. */
export type BranchFlags = { base?: string } | { branch: string; reuse: true };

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
  branch: BranchFlags;
}

export const useDraft = create<Draft>(() => ({
  project: null,
  opening: false,
  notes: [],
  name: '',
  prompt: '',
  preset: null,
  worktree: true,
  branch: {},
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
  useDraft.setState({ project, notes, opening: false, preset: null, branch: {} });
}
