import { createContext, useCallback, useContext, useSyncExternalStore } from 'react';
import type { WindowId } from '../../src-main/model/state';

export type DomWindow = Window & typeof globalThis;

/** The window that a component is drawn in. The globals `window` and `document` are the hidden host's. */
export interface FrameInfo {
  id: WindowId;
  view: DomWindow;
}

/** The quick launcher's window id while it is pre-rendered in its spare. */
export const NO_WINDOW = '';

export const FrameContext = createContext<FrameInfo | null>(null);

export function useFrame(): FrameInfo {
  const frame = useContext(FrameContext);
  if (!frame) throw new Error('useFrame() works only inside a window.');
  return frame;
}

/** Updates during a resize; the width in the model lags behind. */
export function useFrameWidth(): number {
  const { view } = useFrame();
  const subscribe = useCallback(
    (onChange: () => void) => {
      view.addEventListener('resize', onChange);
      return () => view.removeEventListener('resize', onChange);
    },
    [view],
  );
  return useSyncExternalStore(subscribe, () => view.innerWidth);
}
