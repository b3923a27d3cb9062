// Transient UI state of each window, which main does not need.
import { create } from 'zustand';
import type { TabId, WindowId } from '../../src-main/model/state';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';

export type OverlayName = 'palette' | 'tabs' | 'text' | 'shortcuts';

export interface OverlayProps {
  onClose(this: void): void;
}

export interface Question {
  title: string;
  detail: string;
  /** The first is focused. */
  answers: { label: string; danger?: boolean; act(): unknown }[];
}

export interface WindowState {
  overlay: OverlayName | null;
  question: Question | null;
  renaming: TabId | null;
}

const INITIAL_STATE: WindowState = { overlay: null, question: null, renaming: null };

const useStates = create<Record<WindowId, WindowState>>(() => ({}));

useSharedState.subscribe(({ windows }) => {
  const states = Object.entries(useStates.getState());
  const open = states.filter(([id]) => id in windows);
  if (open.length < states.length) useStates.setState(Object.fromEntries(open), true);
});

export function windowState(window: WindowId): WindowState {
  return useStates.getState()[window] ?? INITIAL_STATE;
}

export function setWindowState(window: WindowId, change: Partial<WindowState>): void {
  useStates.setState({ [window]: { ...windowState(window), ...change } });
}

export function useWindowState<Value>(select: (state: WindowState) => Value): Value {
  const { id } = useFrame();
  return useStates((states) => select(states[id] ?? INITIAL_STATE));
}

/** Whether something other than the active tab's content should have focus. */
export function isPrompting({ overlay, question, renaming }: WindowState): boolean {
  return overlay !== null || question !== null || renaming !== null;
}
