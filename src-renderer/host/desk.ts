// The mirror of main's state. Only main's patches change it.
import { applyPatches, enablePatches, setAutoFreeze } from 'immer';
import { create } from 'zustand';
import type { Appearance } from '../../src-main/desktop/bridge';
import type { Desk } from '../../src-main/model/queries';
import { initialState } from '../../src-main/model/state';
import type { Settings } from '../../src-main/workspace/settings/schema';
import { onMessage } from './port';

enablePatches();
setAutoFreeze(false);

export const useDesk = create<Desk>(() => initialState(0));
/** Main sends this before the desk, so it is there before anything is rendered. */
export const useAppearance = create<Appearance>(() => ({}) as Appearance);

onMessage('appearance', ({ appearance }) => useAppearance.setState(appearance, true));
onMessage('desk', (message) => useDesk.setState(message.desk, true));
onMessage('patches', ({ patches }) => useDesk.setState(applyPatches(desk(), patches), true));

export function desk(): Desk {
  return useDesk.getState();
}

export function useSettings<Value>(select: (settings: Settings) => Value): Value {
  return useAppearance(({ settings }) => select(settings));
}
