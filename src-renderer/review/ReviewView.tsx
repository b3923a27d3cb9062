import { Columns2, Copy, GitMerge, PanelLeft, RefreshCw, Rows2, Send } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { Task } from '../../src-main/model/state';
import { taskTitle } from '../../src-main/model/task-status';
import { counted } from '../../src-main/shared/counted';
import { attempt } from '../host/commands';
import { showNotice } from '../host/notices';
import { useSharedState } from '../host/shared-state';
import { FinishDialog } from '../launcher/FinishDialog';
import { IconButton } from '../ui/IconButton';
import { taskColour } from '../ui/task-colour';
import { isWritten } from './comments';
import './diff.css';
import { DiffList, type DiffListHandle } from './DiffList';
import { FileTree } from './FileTree';
import { MergeDialog } from './MergeDialog';
import { useIsMerging } from './merges';
import { ChangeCounts, ConflictLines } from './Progress';
import './review.css';
import { isViewed } from './rows';
import { sessionOf, type ReviewSession } from './session';
import { useProgress } from './use-progress';
import { useWidth } from './use-width';

/** From these widths on, the tree and the split layout are the default. */
const WIDE = { tree: 760, split: 1300 };
const KEYS = { 'J K': 'line', 'N P': 'file', C: 'comment', V: 'viewed', E: 'editor' };

export function ReviewView({ task }: { task: Task }): ReactNode {
  const [session] = useState(() => sessionOf(task.id));
  useEffect(() => session.follow(), [session]);
  const { data, problem, notes } = useStore(
    session.store,
    useShallow(({ data, problem, notes }) => ({ data, problem, notes })),
  );
  const title = useSharedState((state) => taskTitle(state, task));
  const progress = useProgress(task.id);
  const isMerging = useIsMerging(task.id);
  const root = useRef<HTMLDivElement>(null);
  const width = useWidth(root);
  const [treeChoice, setTreeChoice] = useState<boolean>();
  const [dialog, setDialog] = useState<'merge' | 'finish' | null>(null);
  const list = useRef<DiffListHandle>(null);
  const hasTree = treeChoice ?? width >= WIDE.tree;
  const layout = notes?.layout ?? (width >= WIDE.split ? 'split' : 'stacked');
  const files = data?.files ?? [];
  const isEmpty = files.length === 0 && !notes?.comments.length;
  const closeDialog = (): void => setDialog(null);

  return (
    <div ref={root} className="review">
      <div className="view-bar">
        <IconButton
          icon={PanelLeft}
          label="List of files"
          aria-pressed={hasTree}
          onClick={() => setTreeChoice(!hasTree)}
        />
        <h1 style={{ color: taskColour(task) }}>{title}</h1>
        {progress && data?.hasOwnBranch && (
          <span className="review-branches">
            {data.branch} → {progress.base}
          </span>
        )}
        <ChangeCounts task={task.id} />
        <span className="view-spacer" />
        <IconButton
          icon={RefreshCw}
          size={13}
          label="Read the files again"
          onClick={() => void attempt('review.refresh', { task: task.id })}
        />
        {(
          [
            ['split', 'Split', Columns2],
            ['stacked', 'Stacked', Rows2],
          ] as const
        ).map(([name, label, Icon]) => (
          <button
            key={name}
            className="view-chip"
            aria-label={label}
            aria-pressed={layout === name}
            onClick={() => session.changeNotes(() => ({ layout: name }))}
          >
            <Icon size={13} aria-hidden /> <span>{label}</span>
          </button>
        ))}
        <SendButtons session={session} count={notes?.comments.filter(isWritten).length ?? 0} />
        {progress?.merged ? (
          <button className="button" onClick={() => setDialog('finish')}>
            Finish…
          </button>
        ) : (
          data?.hasOwnBranch && (
            <button
              className="button"
              disabled={files.length === 0 && !isMerging}
              onClick={() => setDialog('merge')}
            >
              <GitMerge size={14} aria-hidden /> {isMerging ? 'Merging…' : 'Merge…'}
            </button>
          )
        )}
      </div>
      <div className="review-warnings" role="status">
        <ConflictLines task={task.id} />
        {data && (problem ?? data.warning) && (
          <span className="conflict-line">{problem ?? data.warning}</span>
        )}
      </div>
      {!data || !notes ? (
        <p className="empty">{problem ?? 'Reading the changes…'}</p>
      ) : isEmpty ? (
        <p className="empty">
          {progress?.merged
            ? `All of its work is merged into ${progress.base}. Finish the task to clean up.`
            : 'No changes yet. They appear here as they are saved.'}
        </p>
      ) : (
        <div className="review-body">
          {hasTree && (
            <div className="review-side">
              <h2 className="view-heading">
                {counted(files.length, 'file')}
                <span>{files.filter((file) => isViewed(file, notes)).length} viewed</span>
              </h2>
              <FileTree
                session={session}
                files={files}
                notes={notes}
                onShow={(path) => list.current?.show(path)}
                onEnter={() => list.current?.focus()}
              />
              <p className="view-hint review-keys">
                <span>Click a line’s number to comment, or drag over several.</span>
                {Object.entries(KEYS).map(([keys, meaning]) => (
                  <span key={keys}>
                    <kbd>{keys}</kbd> {meaning}
                  </span>
                ))}
              </p>
            </div>
          )}
          <DiffList ref={list} session={session} files={files} notes={notes} layout={layout} />
        </div>
      )}
      {dialog === 'merge' && (
        <MergeDialog task={task} title={title} onClose={closeDialog} onFinish={() => setDialog('finish')} />
      )}
      {dialog === 'finish' && <FinishDialog task={task} title={title} onClose={closeDialog} />}
    </div>
  );
}

function SendButtons({ session, count }: { session: ReviewSession; count: number }): ReactNode {
  const [isSending, setIsSending] = useState(false);
  const send = (): void => {
    setIsSending(true);
    void session.send().finally(() => setIsSending(false));
  };
  const copy = async (): Promise<void> => {
    if (await attempt('ui.write-clipboard', { text: session.prompt() }))
      showNotice('Copied the comments as a prompt.');
  };
  return (
    <>
      {count > 0 && (
        <IconButton icon={Copy} size={13} label="Copy the comments" onClick={() => void copy()} />
      )}
      <button
        className={count > 0 ? 'button primary' : 'button'}
        disabled={count === 0 || isSending}
        onClick={send}
      >
        <Send size={13} aria-hidden /> Send {count > 0 ? counted(count, 'comment') : 'comments'}
      </button>
    </>
  );
}
