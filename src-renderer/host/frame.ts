import { createContext, useCallback, useContext, useSyncExternalStore } from 'react';
import type { WindowId } from '../../src-main/model/state';

export type DomWindow = Window & typeof globalThis;

/** The window that a component is drawn in. The globals `window` and `document` are the hidden host's. */
export interface FrameInfo {
  id: WindowId;
  view: DomWindow;
}

/** The id that the quick launcher sees while it waits in its spare. */
export const NO_WINDOW = '';

export const FrameContext = createContext<FrameInfo | null>(null);

export function useFrame(): FrameInfo {
  const frame = useContext(FrameContext);
  if (!frame) throw new Error('useFrame() works only inside a window.');
  return frame;
}

/** Follows a resize as it happens, where the model hears of it a moment later. */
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
