import type { ReactNode } from 'react';
import { useFrame } from '../host/frame';
import { Progress } from '../palette/Progress';
import { useDraft } from './draft';
import { startTask, type PendingTask, type TaskRequest } from './pending-tasks';

/** The alternative to offer after a failure, by error code. */
const ALTERNATIVES: Record<string, { label: string; change: Partial<TaskRequest> }> = {
  'branch-exists': { label: 'Continue with that branch', change: { reuse: true } },
  'no-commits': { label: 'Start without a worktree', change: { worktree: false } },
  'unapproved-scripts': { label: 'Start without set-up', change: { setup: false } },
};

/** A task that is starting, or that failed to start. */
export function PendingTaskRow({ request, failure, dismiss }: PendingTask): ReactNode {
  const { view } = useFrame();
  const { name, prompt = '', worktree } = request;
  if (!failure) {
    return (
      <li className="launcher-start">
        <Progress
          label={worktree ? `Making a worktree for ${name}` : `Starting ${name}`}
          onCancel={dismiss}
        />
      </li>
    );
  }
  const alternative = ALTERNATIVES[String(failure.code)];
  const instead = (act: () => void) => (): void => {
    dismiss();
    act();
  };
  return (
    <li className="launcher-start launcher-failure">
      <p role="alert">
        <strong>{name} was not started.</strong> {failure.message.replace(/ \(--\w+\)/, '')}
      </p>
      <div className="dialog-buttons">
        {alternative && (
          <button
            type="button"
            className="button"
            onClick={instead(() => startTask(view, { ...request, ...alternative.change }))}
          >
            {alternative.label}
          </button>
        )}
        <button type="button" className="button" onClick={instead(() => useDraft.setState({ name, prompt }))}>
          Edit
        </button>
        <button type="button" className="button" onClick={dismiss}>
          Dismiss
        </button>
      </div>
    </li>
  );
}
