// The bars below a terminal.
import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { describeExit } from '../../src-main/model/exit-text';
import { jobLine } from '../../src-main/model/job-line';
import type { AgentState, Pane } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { SetupButtons } from '../scripts/SetupButtons';
import { IconButton } from '../ui/IconButton';
import { restartChoicesOf } from './restart-choices';

export function ExitBar({ pane }: { pane: Pane }): ReactNode {
  const { id, status, exitCode } = pane;
  const text = describeExit(pane);
  return (
    <div
      className="pane-bar"
      role="status"
      data-failed={status === 'exited' && exitCode !== 0}
      onMouseDown={(event) => event.preventDefault()}
    >
      <span title={text}>{text}</span>
      {pane.script?.name === 'setup' ? (
        <SetupButtons pane={pane} retryKey="Enter" />
      ) : (
        restartChoicesOf(pane).map(({ label, flags }, index) => (
          <button
            key={label}
            className={index === 0 ? 'button primary' : 'button'}
            onClick={() => void attempt('pane.restart', { id, ...flags })}
          >
            {index === 0 ? `${label} (Enter)` : label}
          </button>
        ))
      )}
      <button className="button" onClick={() => void attempt('pane.close', { id })}>
        Close
      </button>
    </div>
  );
}

/** The bar, if any, below a program that is running. */
export function RunningBar({ pane }: { pane: Pane }): ReactNode {
  if (pane.script?.name !== 'setup') return <RestartedShellBar pane={pane} />;
  const { next } = pane;
  return (
    <div className="pane-bar" role="status" onMouseDown={(event) => event.preventDefault()}>
      <span>Setting up{next && `. ${next.agent?.name ?? 'The task'} starts when that is done`}</span>
      <SetupButtons pane={pane} />
    </div>
  );
}

/** For a shell that was started again after an interruption. Enter belongs to the shell, so it runs nothing here. */
function RestartedShellBar({ pane }: { pane: Pane }): ReactNode {
  const { id, cwd, busy, lostJob, lostWithKeeper } = pane;
  if (!lostJob && !lostWithKeeper) return null;
  return (
    <div className="pane-bar" role="status" onMouseDown={(event) => event.preventDefault()}>
      {lostJob ? (
        <>
          <span className="pane-job">
            Interrupted: <code>{jobLine(lostJob, cwd)}</code>
          </span>
          <button
            className="button primary"
            disabled={busy}
            onClick={() => void attempt('pane.rerun', { id })}
          >
            Run again
          </button>
        </>
      ) : (
        <span>The keeper died, so this is a new shell</span>
      )}
      <IconButton icon={X} label="Dismiss" onClick={() => void attempt('pane.dismiss', { id })} />
    </div>
  );
}

export function AgentNotice({ agent, turns }: { agent: AgentState; turns: number }): ReactNode {
  const [isDismissed, setDismissed] = useState(false);
  const { name, obstacle, start, session, chooseCommand } = agent;
  const isChoosing = start === 'choose' && !session && turns === 0;
  const text = [
    isChoosing && chooseCommand && `Type ${chooseCommand} to choose its conversation.`,
    obstacle && `${name} is not wired, so its edits are not checked against reservations. ${obstacle}`,
  ]
    .filter(Boolean)
    .join(' ');
  if (isDismissed || !text) return null;
  return (
    <div className="pane-bar" role="status" onMouseDown={(event) => event.preventDefault()}>
      <span>{text}</span>
      <IconButton icon={X} label="Dismiss" onClick={() => setDismissed(true)} />
    </div>
  );
}
