import { useLayoutEffect, useMemo, type ReactNode } from 'react';
import { find, windowInFrame } from '../../src-main/model/queries';
import { reportAfterFrame, type FrameContentProps } from '../host/child-windows';
import { attempt } from '../host/commands';
import { sharedState, useSharedState } from '../host/shared-state';
import { FrameContext, NO_WINDOW } from '../host/frame';
import { onMessage } from '../host/port';
import { closeWindow } from '../tabs/closing';
import { focusContent } from './actions';
import { WindowShell } from './WindowShell';
import { ViewHost } from './views';
import { isPrompting, windowState } from './window-state';

/** The root component of a native window. An ordinary spare renders nothing until it is promoted. */
export function FrameContent({ frame, view }: FrameContentProps): ReactNode {
  const id = useSharedState(({ frames }) => find(frames, frame)?.window);
  const isOverlay = useSharedState(({ frames }) => find(frames, frame)?.overlay);
  const info = useMemo(() => (id || isOverlay ? { id: id ?? NO_WINDOW, view } : null), [id, isOverlay, view]);
  useLayoutEffect(() => {
    if (!id) return;
    view.document.documentElement.dataset.window = id;
    reportAfterFrame(frame, 'drawn');
  }, [id, frame, view]);

  if (!info) return null;
  return (
    <FrameContext value={info}>
      {isOverlay ? <ViewHost view="quick-launcher" /> : <WindowShell />}
    </FrameContext>
  );
}

export function handleWindowRequests(): void {
  onMessage('closeRequested', ({ frame }) => {
    const window = windowInFrame(sharedState(), frame);
    if (window) void (window.overlay ? attempt('window.close', { id: window.id }) : closeWindow(window.id));
  });
  onMessage('refocus', ({ frame }) => {
    const window = windowInFrame(sharedState(), frame);
    if (window && !isPrompting(windowState(window.id))) focusContent(window.id);
  });
}
