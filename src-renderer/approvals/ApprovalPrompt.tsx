import { ShieldQuestion } from 'lucide-react';
import { useId, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import { create } from 'zustand';
import { find, recentWindows } from '../../src-main/model/queries';
import { taskTitle } from '../../src-main/model/task-status';
import type { ApprovalRequest } from '../../src-main/permissions/approvals';
import { GRANTABLE } from '../../src-main/shared/grants';
import { attempt, follow } from '../host/commands';
import { useFrame } from '../host/frame';
import { useSharedState } from '../host/shared-state';
import { focusContent } from '../shell/actions';
import { keyOf } from '../shell/keys';
import './approvals.css';

const useRequests = create<{ requests: ApprovalRequest[] }>(() => ({ requests: [] }));

export function followApprovals(): void {
  follow('approval.watch', {}, (requests) => useRequests.setState({ requests }));
}

/** One refused command at a time, in the window that was used last. It never takes focus. */
export function ApprovalPrompt(): ReactNode {
  const { id } = useFrame();
  const isLastUsed = useSharedState((state) => recentWindows(state)[0]?.id === id);
  const requests = useRequests((state) => state.requests);
  // A caller that is waiting will soon time out.
  const request = requests.find(({ isWaiting }) => isWaiting) ?? requests[0];
  if (!isLastUsed || !request) return null;
  return <RequestCard key={request.id} request={request} others={requests.length - 1} />;
}

function RequestCard({ request, others }: { request: ApprovalRequest; others: number }): ReactNode {
  const { id: window } = useFrame();
  const heading = useId();
  const { id, grant, commandLine, isWaiting } = request;
  const asker = useTaskTitles([request.task]);
  const affected = useTaskTitles(request.affects);
  const shortcut = keyOf('approval');

  const answer = (choice: 'once' | 'task' | 'deny') => (event: MouseEvent) => {
    // A click that a script dispatched is not the operator's.
    if (!event.nativeEvent.isTrusted) return;
    void attempt('approval.answer', { id, answer: choice });
    focusContent(window);
  };
  const leave = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') focusContent(window);
  };

  return (
    <section className="approval" aria-labelledby={heading} onKeyDown={leave}>
      <p id={heading} role="alert">
        <ShieldQuestion size={16} aria-hidden />
        <span>
          <b>{asker}</b> asks to {grant === 'operator' ? 'do what only you may do' : GRANTABLE[grant]}
          {affected && `: ${affected}`}
        </span>
      </p>
      <code tabIndex={0}>{commandLine}</code>
      <small>
        {isWaiting
          ? 'It is waiting for your answer.'
          : 'It was refused. If you allow it, its next try goes through.'}
        {others > 0 && ` ${others} more after this one.`}
      </small>
      <div className="approval-answers">
        {shortcut && <kbd title="Focus this request">{shortcut}</kbd>}
        <button className="button primary" onClick={answer('once')}>
          Allow once
        </button>
        {grant !== 'operator' && (
          <button className="button" title={`${asker} may then ${GRANTABLE[grant]}`} onClick={answer('task')}>
            Allow for this task
          </button>
        )}
        <button className="button" onClick={answer('deny')}>
          Deny
        </button>
      </div>
    </section>
  );
}

function useTaskTitles(ids: string[]): string {
  return useSharedState((state) =>
    ids
      .flatMap((id) => find(state.tasks, id) ?? [])
      .map((task) => taskTitle(state, task))
      .join(', '),
  );
}
