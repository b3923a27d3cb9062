import type {
  PaneSummary,
  StateSummary,
  TabSummary,
  WindowSummary,
} from '../../src-main/commands/windows/state';

export type State = StateSummary;
export type WindowState = WindowSummary;
export type TabState = TabSummary;
export type PaneState = PaneSummary;

export const tabsOf = (state: State): TabState[] => state.windows.flatMap((window) => window.tabs);
export const panesOf = (state: State): PaneState[] => tabsOf(state).flatMap((tab) => tab.panes);
