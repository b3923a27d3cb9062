import { useMemo } from 'react';
import { useSharedState } from '../host/shared-state';
import { useAllProgress } from './use-progress';

export interface FileConflict {
  path: string;
  /** Such as "Checkout conflicts with Dark mode". */
  text: string;
}

/** The conflicts among a project's tasks and with their bases, file by file. Each pair is named once. */
export function useFileConflicts(root: string | null): FileConflict[] {
  const progress = useAllProgress();
  const tasks = useSharedState((state) => state.tasks);
  return useMemo(() => {
    const named = Object.values(tasks).filter(({ project, implicit }) => project === root && !implicit);
    return named.flatMap(({ id, name }, index) =>
      (progress[id]?.conflicts ?? [])
        .filter((conflict) => !named.slice(0, index).some((earlier) => earlier.name === conflict.with))
        .flatMap((conflict) =>
          conflict.files.map((path) => ({ path, text: `${name} conflicts with ${conflict.with}` })),
        ),
    );
  }, [progress, tasks, root]);
}
