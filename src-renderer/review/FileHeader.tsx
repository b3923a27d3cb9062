import {
  ChevronDown,
  ChevronRight,
  FoldVertical,
  SquarePen,
  TriangleAlert,
  UnfoldVertical,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { ChangedFile } from '../../src-main/review/diff';
import type { Notes } from '../../src-main/review/notes';
import { useFrame } from '../host/frame';
import { IconButton } from '../ui/IconButton';
import { showHidden } from './patch';
import { LineCounts } from './Progress';
import { isFolded, isViewed } from './rows';
import { openInEditor } from './selection';
import type { ReviewSession } from './session';
import { useProgress } from './use-progress';

const MODES: Partial<Record<string, string>> = { '100644': 'file', '100755': 'executable', '120000': 'link' };

export function StatusLetter({ file: { status } }: { file: ChangedFile }): ReactNode {
  return (
    <span className="review-status" data-status={status} role="img" aria-label={status} title={status}>
      {status.charAt(0).toUpperCase()}
    </span>
  );
}

export const FileHeader = memo(function FileHeader({
  session,
  file,
  notes,
}: {
  session: ReviewSession;
  file: ChangedFile;
  notes: Notes;
}): ReactNode {
  const { id: window } = useFrame();
  const { path, oldPath, status, modes, omitted } = file;
  const folded = useStore(session.store, (state) => isFolded(file, { ...state, notes }));
  const isWhole = useStore(session.store, ({ whole }) => whole.has(path));
  const rivals = useProgress(session.task)?.conflicts.filter(({ files }) => files.includes(path)) ?? [];
  const name = showHidden(oldPath ? `${oldPath} → ${path}` : path);
  const hasUnchangedLines =
    status !== 'added' && status !== 'deleted' && !omitted && file.added + file.removed > 0;
  return (
    <div className="review-file" role="group" aria-label={name}>
      <IconButton
        icon={folded ? ChevronRight : ChevronDown}
        label={folded ? 'Unfold' : 'Fold'}
        onClick={() => session.fold(path, !folded)}
      />
      <StatusLetter file={file} />
      <span className="review-path" title={name}>
        <bdi>{name}</bdi>
      </span>
      {modes && (
        <span className="view-hint">{modes.map((mode) => MODES[mode] ?? 'submodule').join(' → ')}</span>
      )}
      <LineCounts {...file} />
      {rivals.length > 0 && (
        <span className="conflict-line">
          <TriangleAlert size={12} aria-hidden />
          <span>conflicts with {rivals.map((each) => each.with).join(', ')}</span>
        </span>
      )}
      <span className="view-spacer" />
      {hasUnchangedLines && !folded && (
        <IconButton
          icon={isWhole ? FoldVertical : UnfoldVertical}
          label={isWhole ? 'Show only the changes' : 'Show the whole file'}
          onClick={() => session.toggle('whole', path)}
        />
      )}
      {status !== 'deleted' && (
        <IconButton
          icon={SquarePen}
          label="Open in editor"
          onClick={() => openInEditor(session, file, window)}
        />
      )}
      <label className="review-viewed">
        <input
          type="checkbox"
          checked={isViewed(file, notes)}
          onChange={({ target }) => session.setViewed(file, target.checked)}
        />
        Viewed
      </label>
    </div>
  );
});
