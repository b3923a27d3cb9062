import type { Drift } from './drift';
import type { ForeignEffect } from './foreign/state';
import type { Rect } from './geometry';
import type { FrameId, PaneId } from './state';

export type FrameEffect =
  | { kind: 'createFrame'; frame: FrameId; bounds: Rect; overlay: boolean }
  | { kind: 'destroyFrame'; frame: FrameId }
  | {
      kind: 'showFrame';
      frame: FrameId;
      bounds: Rect;
      maximised: boolean;
      focus: boolean;
      promoting: boolean;
    }
  | { kind: 'placeFrame'; frame: FrameId; bounds: Rect; maximised: boolean }
  | {
      kind: 'showFrameAgain' | 'focusFrame' | 'raiseFrame' | 'minimiseFrame';
      frame: FrameId;
    }
  | { kind: 'attachContent' | 'refocusContent'; frame: FrameId };

export type PaneEffect =
  | { kind: 'startPane'; pane: PaneId; how: 'fresh' | 'resume' | 'afterLoss'; endsFirst?: true }
  | { kind: 'endPane'; pane: PaneId }
  | { kind: 'revivePane' | 'clearAttention' | 'updateRecoveryInfo'; pane: PaneId }
  | { kind: 'markSeen'; pane: PaneId; since: number };

/** A side effect for main to run. It may fail silently: only a later report or observation changes the model. */
export type Effect =
  | FrameEffect
  | PaneEffect
  | ForeignEffect
  | { kind: 'fullscreenFrame'; frame: FrameId }
  | { kind: 'sendFrameToDesktop'; frame: FrameId; desktop: number }
  | { kind: 'notify' | 'scrollToEnd'; pane: PaneId }
  | { kind: 'observe' | 'refillPool' | 'confirmEnds'; afterMs: number }
  | { kind: 'log'; event: LogEvent }
  | { kind: 'drift'; drift: Drift }
  | { kind: 'restartRenderer' }
  | { kind: 'quit'; signalled: boolean };

/** Holds ids and numbers, never a title or other text from a terminal. */
export interface LogEvent {
  type: string;
  [field: string]: unknown;
}
