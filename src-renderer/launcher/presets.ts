import { useEffect, useState } from 'react';
import type { Presets } from '../../src-main/launch/presets';
import { messageOf } from '../../src-main/shared/errors';
import { run } from '../host/commands';
import { useFrame } from '../host/frame';
import { useSettings, useSharedState } from '../host/shared-state';

/** Reloads when the window's focus changes, as the operator may have installed an agent or added a script. */
export function usePresets(project: string, task?: string): Presets | null {
  const [found, setFound] = useState<Presets | null>(null);
  const { id } = useFrame();
  const own = useSettings(({ presets }) => presets);
  const hasFocus = useSharedState(({ focus }) => focus.window === id);
  useEffect(() => {
    run('preset.list', { project, task }).then(setFound, (error: unknown) =>
      setFound({ presets: [], problems: [messageOf(error)] }),
    );
  }, [project, task, own, hasFocus]);
  return found;
}
