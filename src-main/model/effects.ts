import type { Drift } from './drift';
import type { Rect } from './geometry';
import type { FrameId, PaneId } from './state';

/** A side effect for main to run. It may fail silently: only a later report or observation changes the model. */
export type Effect =
  | { kind: 'createFrame'; frame: FrameId; bounds: Rect; overlay: boolean }
  | {
      kind: 'showFrame';
      frame: FrameId;
      bounds: Rect;
      maximised: boolean;
      focus: boolean;
      promoting: boolean;
    }
  | { kind: 'showFrameAgain'; frame: FrameId }
  | { kind: 'placeFrame'; frame: FrameId; bounds: Rect; maximised: boolean }
  | { kind: 'focusFrame' | 'raiseFrame' | 'minimiseFrame' | 'destroyFrame'; frame: FrameId }
  | { kind: 'attachContent' | 'refocusContent'; frame: FrameId }
  | { kind: 'startPane'; pane: PaneId; how: 'fresh' | 'resume' | 'afterLoss'; endsFirst?: true }
  | { kind: 'revivePane' | 'endPane' | 'clearAttention' | 'notify' | 'scrollToEnd'; pane: PaneId }
  | { kind: 'markSeen'; pane: PaneId; since: number }
  | { kind: 'observe' | 'refillPool'; afterMs: number }
  | { kind: 'log'; event: LogEvent }
  | { kind: 'drift'; drift: Drift }
  | { kind: 'restartRenderer' | 'quit' };

/** Holds ids and numbers, never a title or other text from a terminal. */
export interface LogEvent {
  type: string;
  [field: string]: unknown;
}
