// The scripts of each project that is shown. Nothing watches the file, so it is read again when it may have changed.
import { useEffect } from 'react';
import { create } from 'zustand';
import type { ProjectScripts } from '../../src-main/projects/scripts';
import { messageOf } from '../../src-main/shared/errors';
import { run } from '../host/commands';
import { useFrame } from '../host/frame';
import { useSharedState } from '../host/shared-state';

type Loaded = { found: ProjectScripts; problem?: undefined } | { found?: undefined; problem: string };

const useLoaded = create<Record<string, Loaded>>(() => ({}));

export async function reloadScripts(project: string): Promise<void> {
  const loaded = await run('project.scripts', { project }).then(
    (found) => ({ found }),
    (error: unknown) => ({ problem: messageOf(error) }),
  );
  useLoaded.setState({ [project]: loaded });
}

/** Reloads when the window's focus changes, as the operator may have been in an editor. */
export function useReloadScripts(project: string): void {
  const { id } = useFrame();
  const hasFocus = useSharedState(({ focus }) => focus.window === id);
  useEffect(() => void reloadScripts(project), [project, hasFocus]);
}

export function useProjectScripts(project: string): Partial<Loaded> {
  return useLoaded((all) => all[project]) ?? {};
}
