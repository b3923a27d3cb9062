import { useEffect } from 'react';
import { create } from 'zustand';
import type { LauncherData } from '../../src-main/commands/projects/launcher-data';
import { follow } from '../host/commands';

/** Null until main has answered. The last value is cached, so that returning to the tab does not flash. */
export const useLauncherData = create<{ data: LauncherData | null }>(() => ({ data: null }));

/** Main watches git, and reads panes, only for as long as this is mounted. */
export function useFollowLauncherData(): void {
  useEffect(() => follow('project.watch', {}, (data) => useLauncherData.setState({ data })), []);
}
