import { PanelBottom } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { windowOf } from '../../src-main/model/queries';
import { selectUnseenFault } from '../drift/dashboard';
import { followThisRun, useDriftFeed } from '../drift/feed';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { openView } from '../shell/actions';
import { healthOf } from './health';
import './dock.css';

export function HealthLight(): ReactNode {
  const { id: window } = useFrame();
  const problems = useSharedState((state) => Object.keys(state.problems).length);
  const { own, seenUpTo } = useDriftFeed();
  const isDockOpen = useSharedState((state) => windowOf(state, window).dock ?? false);
  useEffect(followThisRun, []);

  const { level, label } = healthOf(own, seenUpTo, problems);
  function investigate(): void {
    if (problems > 0) void attempt('window.dock', { id: window, hide: false });
    selectUnseenFault();
    void openView('drift', window);
  }
  return (
    <div className="health">
      <button
        type="button"
        className="status-item"
        data-severity={level === 'ok' ? undefined : level}
        aria-label={`${label}. Open Drift`}
        title="Open Drift"
        onClick={investigate}
      >
        <i />
        {label}
      </button>
      <button
        type="button"
        className="status-item"
        aria-label="Logs and problems"
        title="Logs and problems"
        aria-expanded={isDockOpen}
        onClick={() => void attempt('window.dock', { id: window, hide: isDockOpen })}
      >
        <PanelBottom size={13} />
      </button>
    </div>
  );
}
