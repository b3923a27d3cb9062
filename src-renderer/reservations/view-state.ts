// The view's UI state. It is kept outside React, so that it survives a tear-off.
import { create } from 'zustand';

interface ViewState {
  project: string | null;
  search: string;
  /** Hide the files that are neither reserved nor changed. */
  onlyReserved: boolean;
  expanded: Record<string, boolean>;
  selected: string | null;
}

export const useViewState = create<ViewState>(() => ({
  project: null,
  search: '',
  onlyReserved: false,
  expanded: {},
  selected: null,
}));

export function chooseProject(project: string): void {
  useViewState.setState({ project, expanded: {}, selected: null });
}

export function setExpanded(path: string, isOpen: boolean): void {
  useViewState.setState(({ expanded }) => ({ expanded: { ...expanded, [path]: isOpen } }));
}
