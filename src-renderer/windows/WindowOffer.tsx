import { AppWindow } from 'lucide-react';
import type { ReactNode } from 'react';
import { find, recentWindows } from '../../src-main/model/queries';
import { taskTitle } from '../../src-main/model/task-status';
import '../approvals/approvals.css';
import { attempt } from '../host/commands';
import { useFrame } from '../host/frame';
import { sharedState, useSharedState } from '../host/shared-state';
import { focusContent } from '../shell/actions';
import { nameOf } from './foreign-menu';
import './foreign.css';

/** Asks whether a window is the one that was opened for a task, in the window used last. It never takes focus. */
export function WindowOffer(): ReactNode {
  const { id } = useFrame();
  const offer = useSharedState((state) =>
    state.foreign.offers.find(() => recentWindows(state)[0]?.id === id),
  );
  const window = useSharedState(({ foreign }) => offer && foreign.windows[offer.nativeId]);
  const task = find(sharedState().tasks, offer?.task);
  if (!window || !task) return null;
  const { nativeId } = window;
  const answer = (isYes: boolean) => (): void => {
    void (isYes
      ? attempt('window.attach', { nativeId, task: task.id })
      : attempt('ui.decline-window', { nativeId }));
    focusContent(id);
  };
  return (
    <section className="approval window-offer" aria-label="Attach a window">
      <p role="alert">
        <AppWindow size={16} aria-hidden />
        <span>
          Is <b>{nameOf(window)}</b> the window that you opened for <b>{taskTitle(sharedState(), task)}</b>?
        </span>
      </p>
      <small>A program that was already running may have opened it, so Mullion cannot tell.</small>
      <div className="approval-answers">
        <button type="button" className="button" onClick={answer(false)}>
          No
        </button>
        <button type="button" className="button primary" onClick={answer(true)}>
          Attach it
        </button>
      </div>
    </section>
  );
}
