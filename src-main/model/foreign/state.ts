import type { Rect, Size } from '../geometry';

/** What the operating system says about another program's window. Sizes include its title bar and borders. */
export interface ForeignWindow {
  nativeId: number;
  pid: number | null;
  app: string;
  title: string;
  /** What was stored on it when it was attached, or 0. A new window with the same native id has none. */
  mark: number;
  bounds: Rect;
  /** False while it is minimised, hidden or on another virtual desktop. */
  shown: boolean;
  maximised: boolean;
  fullscreen: boolean;
  minimum: Size;
  maximum: Size | null;
  /** It resizes by multiples of this. */
  step: Size;
}

export interface ForeignObservation {
  /** Front first. */
  windows: ForeignWindow[];
  /** The one that has focus, itself or through a dialog. */
  focused: number | null;
}

/** The part of an attachment that outlives the app. */
export interface SavedAttached {
  /** Its name in drift records. Unlike a native id, it is never reused. */
  id: string;
  nativeId: number;
  mark: number;
  task: string;
  /** Where it is, or has been asked to go. */
  bounds: Rect;
  maximised: boolean;
  placements: { monitors: string; monitor: string; rect: Rect }[];
  /** Names the monitors that `bounds` is for. */
  placedOn: string;
  /** The cell that an arrangement gave it. Its size limits may make `bounds` differ. */
  cell?: Rect;
  /** It is left out of the tiling that is kept. */
  floating?: boolean;
}

/** Another program's window that belongs to a task. */
export interface Attached extends SavedAttached {
  /** Null once its mark has been observed. */
  markedAt: number | null;
  /** A move that we asked for and have not observed yet. */
  request: { at: number; intended: boolean; repeated: boolean } | null;
}

export interface ForeignState {
  /** By native id. */
  windows: Record<string, ForeignWindow>;
  /** Front first. */
  order: number[];
  focused: number | null;
  attached: Record<string, Attached>;
  /** Windows that may have been opened for a task, until the operator says whether they were. */
  offers: { nativeId: number; pid: number | null; task: string }[];
}

/** No effect closes a window, and one that moves a window does so only if it still has its mark. */
export type ForeignEffect =
  | { kind: 'markForeign' | 'raiseForeign'; nativeId: number; mark: number }
  | { kind: 'placeForeign'; nativeId: number; mark: number; bounds: Rect; maximised: boolean }
  | { kind: 'focusForeign'; nativeId: number };

export function initialForeignState(): ForeignState {
  return { windows: {}, order: [], focused: null, attached: {}, offers: [] };
}
