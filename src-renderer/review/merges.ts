// The merges that were started from a window. One goes on when its dialog is closed.
import { create } from 'zustand';
import type { InputOf } from '../../src-main/commands/registry';
import type { MergeReport } from '../../src-main/commands/review/merge';
import type { TaskId } from '../../src-main/model/state';
import { follow } from '../host/commands';
import { showNotice } from '../host/notices';

interface Merge extends MergeReport {
  cancel(): void;
}

export const useMerges = create<Partial<Record<TaskId, Merge>>>(() => ({}));
/** The tasks whose merge dialog is open. Any other's outcome is shown as a notice. */
export const watched = new Set<TaskId>();

export const isRunning = (merge: MergeReport | undefined): boolean =>
  !!merge && !merge.result && !merge.error;
export const useIsMerging = (task: TaskId): boolean => useMerges((merges) => isRunning(merges[task]));

export function forgetMerge(task: TaskId): void {
  useMerges.setState({ [task]: undefined });
}

export function startMerge(title: string, input: InputOf<'review.merge'>): void {
  const task = input.id;
  const cancel = (): void => {
    stop();
    forgetMerge(task);
  };
  const update = (report: MergeReport): void => {
    useMerges.setState({ [task]: { ...report, cancel } });
    if (isRunning(report) || watched.has(task)) return;
    if (report.result && 'commit' in report.result) {
      showNotice(`Merged ${title} into ${report.result.base}.`);
      forgetMerge(task);
    } else showNotice(`${title} was not merged. Press Merge in its review to see why.`, 'error');
  };
  const stop = follow('review.merge', input, update, ({ code, message }) =>
    update({ step: null, output: '', error: { code, message } }),
  );
  update({ step: null, output: '' });
}
