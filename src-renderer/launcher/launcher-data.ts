import { useEffect } from 'react';
import { create } from 'zustand';
import type { LauncherData } from '../../src-main/commands/projects/launcher-data';
import { follow } from '../host/commands';

/** Null until main has answered. The last board stays, so that coming back to the tab shows no gap. */
export const useLauncherData = create<{ board: LauncherData | null }>(() => ({ board: null }));

/** Main watches git, and reads panes, only for as long as this is mounted. */
export function useFollowLauncherData(): void {
  useEffect(() => follow('project.watch', {}, (board) => useLauncherData.setState({ board })), []);
}
