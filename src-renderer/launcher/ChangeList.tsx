import type { ReactNode } from 'react';
import type { FileChange } from '../../src-main/git/status';

interface Props {
  label: string;
  changes: { path: string; status: FileChange['status'] | 'unmerged' }[];
  total: number;
}

export function ChangeList({ label, changes, total }: Props): ReactNode {
  return (
    <ul className="launcher-changes" aria-label={label} tabIndex={0}>
      {changes.map(({ path, status }) => (
        <li key={status + path} className="launcher-clip">
          <span data-status={status}>{status}</span> {path}
        </li>
      ))}
      {total > changes.length && <li>and {total - changes.length} more</li>}
    </ul>
  );
}
