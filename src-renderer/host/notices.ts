import { create } from 'zustand';
import { recentWindows } from '../../src-main/model/queries';
import type { WindowId } from '../../src-main/model/state';
import { sharedState } from './shared-state';

const SHOWN_MS = { info: 4000, error: 10_000 };

export interface Notice {
  window: WindowId | undefined;
  text: string;
  tone: 'info' | 'error';
}

export const useNotice = create<{ notice: Notice | null }>(() => ({ notice: null }));

/** Briefly shows one line in the most recently used window. */
export function showNotice(text: string, tone: Notice['tone'] = 'info'): void {
  const notice = { window: recentWindows(sharedState())[0]?.id, text, tone };
  useNotice.setState({ notice });
  setTimeout(() => useNotice.getState().notice === notice && dismissNotice(), SHOWN_MS[tone]);
}

export function dismissNotice(): void {
  useNotice.setState({ notice: null });
}
