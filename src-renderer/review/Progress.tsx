import { GitMerge, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskId } from '../../src-main/model/state';
import { counted } from '../../src-main/shared/counted';
import { describeConflict } from '../../src-main/shared/task-progress';
import './progress.css';
import { useProgress } from './use-progress';

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  if (added + removed === 0) return null;
  const label = `${counted(added, 'line')} added, ${removed} removed`;
  return (
    <span className="line-counts" role="img" aria-label={label} title={label}>
      {added > 0 && <ins>+{added}</ins>}
      {removed > 0 && <del>−{removed}</del>}
    </span>
  );
}

/** Commits ahead of the base and behind it, and lines added and removed. */
export function ChangeCounts({ task }: { task: TaskId }): ReactNode {
  const progress = useProgress(task);
  if (!progress) return null;
  const { base, ahead, behind, files, merged } = progress;
  if (merged) {
    return (
      <span className="change-counts" data-merged title={`All of its work is in ${base}`}>
        <GitMerge size={12} aria-hidden /> merged
      </span>
    );
  }
  if (ahead + behind + files === 0) return null;
  const commits = `${counted(ahead, 'commit')} ahead of ${base}, ${behind} behind`;
  return (
    <span className="change-counts">
      {ahead + behind > 0 && (
        <span role="img" aria-label={commits} title={commits}>
          {[ahead > 0 && `↑${ahead}`, behind > 0 && `↓${behind}`].filter(Boolean).join(' ')}
        </span>
      )}
      <LineCounts {...progress} />
    </span>
  );
}

export function ConflictLines({ task }: { task: TaskId }): ReactNode {
  const conflicts = useProgress(task)?.conflicts ?? [];
  return conflicts.map((conflict, index) => (
    <span
      key={index}
      className="conflict-line"
      title={[`Conflicts with ${conflict.with}:`, ...conflict.files].join('\n')}
    >
      <TriangleAlert size={12} aria-hidden />
      <span>{describeConflict(conflict)}</span>
    </span>
  ));
}
