import { useEffect, useState, type ReactNode } from 'react';
import { find } from '../../src-main/model/queries';
import type { ViewTab } from '../../src-main/model/state';
import { useSharedState } from '../host/shared-state';

let loaded: typeof import('./ReviewView') | undefined;

/** Loads the diff component when it is first needed. `lazy` would hold the view back for 300 ms more. */
export function ReviewTab({ task: id }: Pick<ViewTab, 'task'>): ReactNode {
  const task = useSharedState(({ tasks }) => find(tasks, id));
  const [module, setModule] = useState(loaded);
  useEffect(() => {
    import('./ReviewView').then(
      (found) => setModule((loaded = found)),
      // Thrown while rendering, for the view's error boundary.
      (error: unknown) =>
        setModule(() => {
          throw error;
        }),
    );
  }, []);
  if (!task) return <p className="empty">This task has ended. Close the tab.</p>;
  return module && <module.ReviewView task={task} />;
}
