// The mirror of main's state. Only main's patches change it.
import { applyPatches, enablePatches, setAutoFreeze } from 'immer';
import { create } from 'zustand';
import type { Appearance } from '../../src-main/desktop/bridge';
import type { SharedState } from '../../src-main/model/queries';
import { initialState } from '../../src-main/model/state';
import type { Settings } from '../../src-main/settings/schema';
import { onMessage } from './port';

enablePatches();
setAutoFreeze(false);

export const useSharedState = create<SharedState>(() => initialState(0));
/** Main sends this before the shared state, so it is set before the first render. */
export const useAppearance = create<Appearance>(() => ({}) as Appearance);

onMessage('appearance', ({ appearance }) => useAppearance.setState(appearance, true));
onMessage('state', ({ state }) => useSharedState.setState(state, true));
onMessage('patches', ({ patches }) => useSharedState.setState(applyPatches(sharedState(), patches), true));

export function sharedState(): SharedState {
  return useSharedState.getState();
}

export function useSettings<Value>(select: (settings: Settings) => Value): Value {
  return useAppearance(({ settings }) => select(settings));
}
