import { create } from 'zustand';
import { find } from '../../src-main/model/queries';
import type { FrameId } from '../../src-main/model/state';
import { useFrame } from './frame';
import { onMessage } from './port';
import { useSharedState } from './shared-state';

const useUnseen = create<{ frames: FrameId[] }>(() => ({ frames: [] }));

onMessage('unseen', ({ frames }) => useUnseen.setState({ frames }));

/** False while this window is minimised, on another virtual desktop, or wholly covered. */
export function useIsVisible(): boolean {
  const { id } = useFrame();
  const frame = useSharedState(({ windows }) => find(windows, id)?.frame);
  return useUnseen(({ frames }) => !frame || !frames.includes(frame));
}
