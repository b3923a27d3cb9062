import { create } from 'zustand';
import type { LauncherProject } from '../../src-main/commands/projects/launcher-data';

/** What the operator has typed and chosen. It outlives a look at another tab. */
interface Draft {
  project: string | null;
  /** The page that opens a project is showing. */
  opening: boolean;
  /** What the host of the project that was just opened lacks. */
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

/** The one that was chosen while it is open, or else the latest. */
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
