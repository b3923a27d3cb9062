import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import type { OutputOf } from '../../src-main/commands/registry';
import type { MergeReport } from '../../src-main/commands/review/merge';
import type { Task } from '../../src-main/model/state';
import type { MergeStep } from '../../src-main/review/merge';
import { counted } from '../../src-main/shared/counted';
import { messageOf } from '../../src-main/shared/errors';
import { attempt, run } from '../host/commands';
import { useFrame } from '../host/frame';
import { showNotice } from '../host/notices';
import { approveScripts } from '../scripts/approve';
import { Dialog } from '../ui/Dialog';
import './merge-dialog.css';
import { forgetMerge, isRunning, startMerge, useMerges, watched } from './merges';
import { ChangeCounts, ConflictLines } from './Progress';
import { useProgress } from './use-progress';

const STEPS: Record<MergeStep, string> = {
  queued: 'Waiting for another merge…',
  commit: 'Committing…',
  update: 'Bringing the branch up to date…',
  check: 'Running the project’s check…',
  merge: 'Merging…',
};

interface Props {
  task: Task;
  title: string;
  onClose(this: void): void;
  /** Goes on to finishing the task, once it is merged. */
  onFinish(this: void): void;
}

/** The last choice, for the next merge. */
let prefersSquash = false;

export function MergeDialog(props: Props): ReactNode {
  const { id } = props.task;
  const merge = useMerges((merges) => merges[id]);
  const base = useProgress(id)?.base ?? 'its base';
  useEffect(() => {
    watched.add(id);
    return () => void watched.delete(id);
  }, [id]);
  const leave = (next: () => void) => (): void => {
    if (!isRunning(merge)) forgetMerge(id);
    next();
  };
  const actions = { ...props, onClose: leave(props.onClose), onFinish: leave(props.onFinish) };
  const isMerged = merge?.result && 'commit' in merge.result;
  const outcome = isMerged ? `Merged ${props.title} into ${base}` : `${props.title} was not merged`;
  const heading = !merge
    ? `Merge ${props.title} into ${base}?`
    : isRunning(merge)
      ? `Merging ${props.title}`
      : outcome;
  return (
    <Dialog className="merge-dialog" title={heading} onClose={actions.onClose}>
      {!merge ? (
        <MergeForm {...actions} />
      ) : isRunning(merge) ? (
        <>
          <p role="status">{STEPS[merge.step ?? 'update']}</p>
          <Output text={merge.output} />
          <div className="dialog-buttons">
            <button className="button" onClick={() => merge.cancel()}>
              Cancel the merge
            </button>
            <button className="button" autoFocus onClick={actions.onClose}>
              Go on in the background
            </button>
          </div>
        </>
      ) : (
        <Outcome {...actions} report={merge} />
      )}
    </Dialog>
  );
}

function MergeForm({ task, title, onClose }: Props): ReactNode {
  const { view } = useFrame();
  const [options, setOptions] = useState<OutputOf<'review.merge-options'>>();
  const [problem, setProblem] = useState('');
  const [squash, setSquash] = useState(prefersSquash);
  const [commit, setCommit] = useState(true);
  const [message, setMessage] = useState(title);
  const [isPushing, setIsPushing] = useState(false);
  const progress = useProgress(task.id);
  useEffect(() => {
    run('review.merge-options', { task: task.id }).then(setOptions, (error: unknown) =>
      setProblem(messageOf(error)),
    );
  }, [task.id, progress]);

  const uncommitted = options?.uncommitted ?? 0;
  const isReady = options && message.trim() !== '' && (uncommitted === 0 || commit);
  const merge = async (): Promise<void> => {
    prefersSquash = squash;
    if (!(await approveScripts(view, task.project, 'check'))) return;
    // Not files that appear after the operator was told of none.
    startMerge(title, { id: task.id, squash, commit: commit && uncommitted > 0, message });
  };
  const push = async (pullRequest: boolean): Promise<void> => {
    setIsPushing(true);
    try {
      const { remote, branch, url } = await run('task.push', {
        id: task.id,
        pullRequest,
        commit: commit && uncommitted > 0,
        message,
      });
      showNotice(`Pushed ${branch} to ${remote}.`);
      if (url) void attempt('ui.open-link', { url });
      onClose();
    } catch (error) {
      setProblem(messageOf(error));
      setIsPushing(false);
    }
  };
  return (
    <form
      aria-busy={!options && !problem}
      onSubmit={(event) => {
        event.preventDefault();
        if (isReady) void merge();
      }}
    >
      <p className="merge-summary">
        {progress && counted(progress.files, 'changed file')} <ChangeCounts task={task.id} />
      </p>
      <p className="merge-summary">
        {options?.check ? (
          <span>
            It is merged if this passes: <code>{options.check}</code>
          </span>
        ) : (
          options && 'The project names no check to run first.'
        )}
      </p>
      <ConflictLines task={task.id} />
      <label className="merge-message">
        Commit message
        <input
          className="input"
          autoFocus
          data-autofocus
          value={message}
          onChange={({ target }) => setMessage(target.value)}
        />
      </label>
      {uncommitted > 0 && (
        <label className="launcher-check">
          <input type="checkbox" checked={commit} onChange={({ target }) => setCommit(target.checked)} />
          Commit {counted(uncommitted, 'uncommitted file')} first
        </label>
      )}
      <label className="launcher-check">
        <input type="checkbox" checked={squash} onChange={({ target }) => setSquash(target.checked)} />
        Squash into one commit
      </label>
      {problem && (
        <p className="merge-problem" role="alert">
          {problem}
        </p>
      )}
      <div className="dialog-buttons">
        {options?.remote && (
          <button type="button" className="button" disabled={isPushing} onClick={() => void push(false)}>
            Push to {options.remote}
          </button>
        )}
        {options?.hasGh && (
          <button type="button" className="button" disabled={isPushing} onClick={() => void push(true)}>
            Open a pull request
          </button>
        )}
        <span className="view-spacer" />
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        <button className="button primary" disabled={!isReady || isPushing}>
          Merge
        </button>
      </div>
    </form>
  );
}

function Outcome({ task, report, onClose, onFinish }: Props & { report: MergeReport }): ReactNode {
  const { result, error, prompt } = report;
  const [problem, setProblem] = useState('');
  const [isSending, setIsSending] = useState(false);
  const handOver = (text: string): void => {
    setIsSending(true);
    run('task.prompt', { id: task.id, text }).then(
      () => {
        showNotice('The agent has been asked to deal with it.');
        onClose();
      },
      (cause: unknown) => {
        setProblem(messageOf(cause));
        setIsSending(false);
      },
    );
  };
  if (result && 'commit' in result) {
    return (
      <>
        <p role="status">
          {result.alreadyMerged
            ? `${result.base} had all of its work already.`
            : `${result.base} is now at ${result.commit.slice(0, 8)}.`}
        </p>
        <div className="dialog-buttons">
          <button className="button" onClick={onClose}>
            Close
          </button>
          <button className="button primary" autoFocus onClick={onFinish}>
            Finish the task…
          </button>
        </div>
      </>
    );
  }
  return (
    <>
      <div role="alert">
        {error && <p className="merge-problem">{error.message}</p>}
        {result && 'conflicts' in result && (
          <>
            <p>It conflicts with {result.base} in:</p>
            <Output text={result.conflicts.join('\n')} />
          </>
        )}
        {result && 'failed' in result && (
          <>
            <p>
              <code>{result.failed.command}</code> ended with code {result.failed.exitCode}.
            </p>
            <Output text={result.failed.output} />
          </>
        )}
        {result && <p>{result.base} is as it was.</p>}
        {problem && <p className="merge-problem">{problem}</p>}
      </div>
      <div className="dialog-buttons">
        <button className="button" autoFocus={!prompt} onClick={onClose}>
          Close
        </button>
        <button className="button" onClick={() => forgetMerge(task.id)}>
          Try again
        </button>
        {prompt && (
          <button className="button primary" autoFocus disabled={isSending} onClick={() => handOver(prompt)}>
            Hand it to the agent
          </button>
        )}
      </div>
    </>
  );
}

function Output({ text }: { text: string }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => void box.current?.scrollTo({ top: box.current.scrollHeight }), [text]);
  return text ? (
    <pre ref={box} tabIndex={0}>
      {text}
    </pre>
  ) : null;
}
