import type { CSSProperties, KeyboardEvent, MouseEvent, ReactNode } from 'react';
import { needOf } from '../../src-main/model/pane-state';
import { paneOf } from '../../src-main/model/queries';
import type { PaneId } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { readLayout } from '../host/keyboard-layout';
import { menuChoice, actionTargetIn } from '../shell/actions';
import { TerminalView, terminals } from '../terminal';
import { SEPARATOR, showMenu } from '../ui/menu';
import { DragMarker, PaneHandle } from './Moving';
import { AgentNotice, ExitBar, RunningBar } from './PaneBars';
import { restartPane } from './restart';

interface Props {
  id: PaneId;
  style: CSSProperties;
  isActive: boolean;
  canFocus: boolean;
}

export function PaneBox({ id, style, isActive, canFocus }: Props): ReactNode {
  const { id: window, view } = useFrame();
  const pane = useSharedState((state) => paneOf(state, id));
  const hasEnded = pane.status === 'exited' || pane.status === 'waiting';

  const onKeyDownCapture = ({ key, target }: KeyboardEvent): void => {
    const isInTerminal = (target as Element).closest('.xterm') !== null;
    if (hasEnded && key === 'Enter' && isInTerminal) restartPane(view, pane);
  };
  const onContextMenu = ({ target: element, shiftKey, clientX: x, clientY: y }: MouseEvent): void => {
    // A program with mouse reporting on gets the right button too, unless Shift is down.
    if ((element as Element).closest('.enable-mouse-events') && !shiftKey) return;
    const target = { ...actionTargetIn(window), pane: id };
    const choices = [
      { ...menuChoice('copy', target), enabled: terminals.selection(id) !== '' },
      menuChoice('paste', target),
      { label: 'Select all', act: () => terminals.selectAll(id) },
      menuChoice('find', target, 'Find'),
      SEPARATOR,
      ...(['splitRight', 'splitDown', 'zoomPane', 'breakOutPane', 'tearOffPane'] as const).map((name) =>
        menuChoice(name, target),
      ),
      SEPARATOR,
      menuChoice('close', target, 'Close the pane'),
    ];
    void showMenu(window, choices, { x, y });
  };

  return (
    <section
      className="pane"
      aria-label={`Terminal ${pane.name}`}
      data-pane={id}
      data-active={isActive}
      data-attention={needOf(pane) !== null}
      style={style}
      onPointerDownCapture={() => isActive || void attempt('pane.select', { id })}
      onFocus={() => void readLayout(view)}
      {...{ onKeyDownCapture, onContextMenu }}
    >
      <div className="pane-terminal">
        <TerminalView pane={id} isRunning={!hasEnded} active={isActive && canFocus} />
      </div>
      {hasEnded ? <ExitBar pane={pane} /> : <RunningBar pane={pane} />}
      {!hasEnded && pane.agent && <AgentNotice agent={pane.agent} turns={pane.turns} />}
      <PaneHandle pane={id} />
      <DragMarker pane={id} />
    </section>
  );
}
