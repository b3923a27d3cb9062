import { runAsOperator, type Host } from '../../commands/respond';
import type { Task } from '../../model/state';
import { panesOfTask } from '../../model/task-status';
import { removeNotes } from '../../review/notes';
import { trackerOf, type TaskTracker } from '../../review/task-tracker';

const FIRST_PAINT_MS = 1500;

/** Conflicts are looked for whether or not a window shows them, so that agents hear of them too. */
export function trackTasks(host: Host): void {
  const { paths } = host;
  const { store } = host.app;
  store.subscribe(({ before, state }) => {
    if (before.tasks === state.tasks) return;
    for (const id of Object.keys(before.tasks)) if (!state.tasks[id]) removeNotes(paths, id);
  });
  // Starting git now would delay the first window.
  void store
    .until(({ frames }) => Object.values(frames).some((frame) => frame.painted), FIRST_PAINT_MS)
    .then(() => mailConflicts(host, trackerOf({ store, paths })));
}

function mailConflicts(host: Host, tracker: TaskTracker): void {
  const { store } = host.app;
  const lettersFor = (task: Task) => {
    const { measurement } = tracker.readingOf(task);
    const conflicts = tracker.progressOf(task)?.conflicts ?? [];
    if (!measurement || conflicts.length === 0) return [];
    const agents = panesOfTask(store.state, task.id).filter((pane) => pane.agent ?? pane.programStatus);
    return agents.flatMap(({ id: pane }) =>
      conflicts.map((conflict) => ({
        project: task.project,
        pane,
        conflict,
        isBase: conflict.files === measurement.baseConflicts,
        mergeBase: measurement.mergeBase,
      })),
    );
  };
  let sent = new Set<string>();
  tracker.onChange(() => {
    const letters = Object.values(store.state.tasks).flatMap(lettersFor);
    const current = new Map(letters.map((letter) => [JSON.stringify(letter), letter]));
    for (const [key, letter] of current) {
      // A failure of the store is reported by `syncPaneIdentities`, and the next change tries again.
      if (!sent.has(key)) runAsOperator(host, 'review.mail-conflict', letter).catch(() => sent.delete(key));
    }
    sent = new Set(current.keys());
  });
}
