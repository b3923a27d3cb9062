// All that main and the renderer say to each other. It goes over a port that only the host page holds.
import type { Patch } from 'immer';
import type { SharedState } from '../model/queries';
import type { ActionOf } from '../model/reduce';
import type { FrameId, PaneId } from '../model/state';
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
  | { type: 'desk'; desk: SharedState }
  | { type: 'patches'; patches: Patch[] }
  | { type: 'shown' | 'attach' | 'refocus' | 'closeRequested'; frame: FrameId }
  | { type: 'scrollToEnd'; pane: PaneId }
  | { type: 'reply'; call: number; reply: Reply };

/** What the pointer does, too fast and too fine to be a command. */
export const GESTURES = [
  'tabPressed',
  'dragStarted',
  'dragMoved',
  'dragReleased',
  'dragCancelled',
  'dividerMoved',
  'stripScrolled',
] as const;

export type Gesture = { [Kind in (typeof GESTURES)[number]]: ActionOf<Kind> }[(typeof GESTURES)[number]];

/** Says what a spare will look like once it is shown: like another frame, like itself, or with null plain. It lasts until it has painted. */
export interface Backdrop {
  frame: FrameId;
  from: FrameId | null;
}

export type ToMain =
  | { type: 'filled' | 'emptied' | 'painted'; frame: FrameId }
  | ({ type: 'backdrop' } & Backdrop)
  | { type: 'gesture'; gesture: Gesture }
  | { type: 'call'; call: number; command: string; input: unknown }
  | { type: 'cancel'; call: number };
