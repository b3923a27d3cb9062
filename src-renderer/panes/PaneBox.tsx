import type { CSSProperties, KeyboardEvent, MouseEvent, ReactNode } from 'react';
import { needOf } from '../../src-main/model/pane-state';
import { paneOf } from '../../src-main/model/queries';
import type { PaneId } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { menuChoice, actionTargetIn } from '../shell/actions';
import { TerminalView, terminals } from '../terminal';
import { SEPARATOR, showMenu } from '../ui/menu';
import { AgentNotice, Ending } from './PaneBars';
import { restartChoicesOf } from './restart-choices';

interface Props {
  id: PaneId;
  style: CSSProperties;
  isActive: boolean;
  hasKeyboard: boolean;
}

export function PaneBox({ id, style, isActive, hasKeyboard }: Props): ReactNode {
  const { id: window } = useFrame();
  const pane = useSharedState((desk) => paneOf(desk, id));
  const hasEnded = pane.status === 'exited' || pane.status === 'waiting';

  const onKeyDownCapture = ({ key, target }: KeyboardEvent): void => {
    const isInTerminal = (target as Element).closest('.xterm') !== null;
    if (hasEnded && key === 'Enter' && isInTerminal)
      void attempt('pane.restart', { id, ...restartChoicesOf(pane)[0].flags });
  };
  const onContextMenu = ({ target, shiftKey, clientX: x, clientY: y }: MouseEvent): void => {
    // A program that listens to the mouse gets the right button too, unless Shift is held.
    if ((target as Element).closest('.enable-mouse-events') && !shiftKey) return;
    const place = { ...actionTargetIn(window), pane: id };
    const choices = [
      { ...menuChoice('copy', place), enabled: terminals.selection(id) !== '' },
      menuChoice('paste', place),
      { label: 'Select all', act: () => terminals.selectAll(id) },
      menuChoice('find', place, 'Find'),
      SEPARATOR,
      ...(['splitRight', 'splitDown', 'zoomPane', 'breakOutPane'] as const).map((name) =>
        menuChoice(name, place),
      ),
      SEPARATOR,
      menuChoice('close', place, 'Close the pane'),
    ];
    void showMenu(window, choices, { x, y });
  };

  return (
    <section
      className="pane"
      aria-label={`Terminal ${pane.name}`}
      data-pane={id}
      data-active={isActive}
      data-calling={needOf(pane) !== null}
      style={style}
      onPointerDownCapture={() => isActive || void attempt('pane.select', { id })}
      {...{ onKeyDownCapture, onContextMenu }}
    >
      <div className="pane-terminal">
        <TerminalView pane={id} isRunning={!hasEnded} active={isActive && hasKeyboard} />
      </div>
      {hasEnded ? (
        <Ending pane={pane} />
      ) : (
        pane.agent && <AgentNotice agent={pane.agent} turns={pane.turns} />
      )}
    </section>
  );
}
