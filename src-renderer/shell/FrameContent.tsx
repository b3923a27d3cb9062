import { useEffect, useLayoutEffect, useMemo, type ReactNode } from 'react';
import { find, windowInFrame } from '../../src-main/model/queries';
import { keepOwnBackdrop } from '../host/backdrop';
import type { ContentProps } from '../host/children';
import { attempt } from '../host/commands';
import { sharedState, useSharedState } from '../host/shared-state';
import { FrameContext, NO_WINDOW } from '../host/frame';
import { onMessage } from '../host/port';
import { closeWindow } from '../tabs/closing';
import { focusContent } from './actions';
import { Shell } from './Shell';
import { ViewHost } from './views';
import { isPrompting, windowState } from './window-state';

/** All that one native window shows. An ordinary spare shows nothing until it is given a window. */
export function FrameContent({ frame, view }: ContentProps): ReactNode {
  const id = useSharedState(({ frames }) => find(frames, frame)?.window);
  const isOverlay = useSharedState(({ frames }) => find(frames, frame)?.overlay);
  const info = useMemo(() => (id || isOverlay ? { id: id ?? NO_WINDOW, view } : null), [id, isOverlay, view]);
  useLayoutEffect(() => {
    if (id) view.document.documentElement.dataset.window = id;
  }, [id, view]);
  useEffect(
    () => (isOverlay && !id ? keepOwnBackdrop(frame, view) : undefined),
    [isOverlay, id, frame, view],
  );

  if (!info) return null;
  return (
    <FrameContext value={info}>{isOverlay ? <ViewHost view="quick-launcher" /> : <Shell />}</FrameContext>
  );
}

/** Does what main asks of a window's content. */
export function answerMain(): void {
  onMessage('closeRequested', ({ frame }) => {
    const window = windowInFrame(sharedState(), frame);
    if (window) void (window.overlay ? attempt('window.close', { id: window.id }) : closeWindow(window.id));
  });
  onMessage('refocus', ({ frame }) => {
    const window = windowInFrame(sharedState(), frame);
    if (window && !isPrompting(windowState(window.id))) focusContent(window.id);
  });
}
