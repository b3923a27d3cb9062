import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { DOCK } from '../../src-main/model/chrome';
import { KEEPER_DIED } from '../../src-main/model/problems';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { resumeAll } from '../panes/resume-all';
import { focusContent } from '../shell/actions';
import { IconButton } from '../ui/IconButton';
import { SeverityIcon } from '../ui/SeverityIcon';
import { clockTime } from '../ui/time';
import { EventLine } from './EventLine';
import { useEvents } from './use-events';
import './dock.css';

const LOG_LINES = 300;

/** The panel that the health light opens. */
export function Dock(): ReactNode {
  const { id: window } = useFrame();
  const problems = useSharedState((state) => state.problems);
  const count = Object.keys(problems).length;
  const [panel, show] = useState<'problems' | 'log'>(count > 0 ? 'problems' : 'log');
  function close(): void {
    void attempt('window.dock', { id: window, hide: true });
    focusContent(window);
  }
  return (
    <section
      className="dock"
      style={{ height: `min(${DOCK.height}px, ${DOCK.maxShare * 100}vh)` }}
      aria-label="Logs and problems"
      onKeyDown={({ key }) => key === 'Escape' && close()}
    >
      <div className="dock-head">
        <button type="button" aria-pressed={panel === 'log'} onClick={() => show('log')}>
          Log
        </button>
        <button type="button" aria-pressed={panel === 'problems'} onClick={() => show('problems')}>
          Problems {count > 0 && <span>{count}</span>}
        </button>
        <IconButton icon={X} label="Close the dock" title="Close" onClick={close} />
      </div>
      {panel === 'log' ? <Log /> : <Problems problems={problems} />}
    </section>
  );
}

function Log(): ReactNode {
  const events = useEvents('', LOG_LINES);
  return (
    <div className="dock-panel dock-log" role="log" aria-label="Recent events" aria-live="off" tabIndex={0}>
      <div>
        <p className="view-hint">
          The latest events. For all of them, run <code>mullion log</code>.
        </p>
        {events.map((event) => (
          <EventLine key={event.cursor} event={event} when={clockTime(Date.parse(event.at))} />
        ))}
      </div>
    </div>
  );
}

function Problems({ problems }: { problems: Record<string, string> }): ReactNode {
  const entries = Object.entries(problems);
  return (
    <div className="dock-panel" role="group" aria-label="Problems" tabIndex={0}>
      {entries.map(([subject, message]) => (
        <p key={subject} className="dock-problem">
          <SeverityIcon severity="error" />
          <b>{subject}</b>
          <span>
            {message}
            {subject === KEEPER_DIED && (
              <span className="dock-remedies">
                <button type="button" className="button primary" onClick={() => void resumeAll()}>
                  Resume all
                </button>
                <button type="button" className="button" onClick={() => void attempt('pane.dismiss', {})}>
                  Dismiss
                </button>
              </span>
            )}
          </span>
        </p>
      ))}
      {entries.length === 0 && (
        <p className="view-hint">
          No problems. For a full check, run <code>mullion doctor</code>.
        </p>
      )}
    </div>
  );
}
