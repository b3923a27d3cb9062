// The messages between main and the renderer. They go over a port that only the host page has.
import type { Patch } from 'immer';
import type { SharedState } from '../model/queries';
import type { ActionOf } from '../model/reduce';
import type { FrameId, PaneId } from '../model/state';
import type { RenderingReport } from '../shared/rendering';
import type { Reply } from '../shared/wire';
import type { Settings } from '../settings/schema';

/** The renderer is handed one port for these messages, and one for the keeper's terminal streams. */
export type PortName = 'control' | 'terminals';

export interface Appearance {
  settings: Settings;
  theme: 'dark' | 'light';
  /** The user's home folder, which is shown as `~`. */
  home: string;
  hasGpu: boolean;
}

export type ToRenderer =
  | { type: 'appearance'; appearance: Appearance }
  | { type: 'state'; state: SharedState }
  | { type: 'patches'; patches: Patch[] }
  | { type: 'promoting' | 'shown' | 'attach' | 'refocus' | 'closeRequested'; frame: FrameId }
  | { type: 'unseen'; frames: FrameId[] }
  | { type: 'scrollToEnd'; pane: PaneId }
  | { type: 'notice'; text: string }
  | { type: 'reply'; call: number; reply: Reply };

/** Pointer actions, which are too frequent to be commands. */
export const GESTURES = [
  'tabPressed',
  'dragStarted',
  'handlePressed',
  'handleDragged',
  'dragMoved',
  'dragReleased',
  'dragCancelled',
  'dividerMoved',
  'stripScrolled',
] as const;

export type Gesture = { [Kind in (typeof GESTURES)[number]]: ActionOf<Kind> }[(typeof GESTURES)[number]];

export type ToMain =
  | { type: 'filled' | 'emptied' | 'drawn' | 'painted'; frame: FrameId }
  | { type: 'rendering'; report: RenderingReport }
  | { type: 'gesture'; gesture: Gesture }
  | { type: 'call'; call: number; command: string; input: unknown }
  | { type: 'cancel'; call: number };
