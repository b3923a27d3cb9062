/** The parts of xterm that the keeper needs and its public API lacks. The snapshot tests pin each of them. */
import type { Terminal } from '@xterm/headless';

/** `fg` and `bg` each pack a colour and some flags. */
export interface Style {
  fg: number;
  bg: number;
  extended: { _ext: number; urlId: number };
}

export interface Cell extends Style {
  getChars(): string;
  getCode(): number;
  isCombined(): number;
  getWidth(): number;
}

export interface Line {
  isWrapped: boolean;
  loadCell(x: number, cell: Cell): Cell;
  hasContent(x: number): number;
  getWidth(x: number): number;
  /** The length without trailing cells that have neither text nor a background. */
  getNoBgTrimmedLength(): number;
  getTrimmedLength(): number;
  getBg(x: number): number;
  translateToString(trimRight: boolean): string;
}

export interface ScreenBuffer {
  lines: { length: number; isFull: boolean; get(y: number): Line };
  /** The number of lines in the scrollback. */
  ybase: number;
  x: number;
  y: number;
  savedX: number;
  savedY: number;
  savedCurAttrData: Style;
  scrollTop: number;
  scrollBottom: number;
  tabs: Record<number, boolean | undefined>;
}

interface Core {
  buffers: { normal: ScreenBuffer; alt: ScreenBuffer; active: ScreenBuffer };
  _bufferService: { scroll(...args: unknown[]): void };
  coreService: {
    isCursorHidden: boolean;
    decPrivateModes: { cursorStyle?: 'block' | 'underline' | 'bar'; cursorBlink?: boolean };
  };
  mouseStateService: { activeEncoding: 'DEFAULT' | 'SGR' | 'SGR_PIXELS' };
  _charsetService: { glevel: number; _charsets: (Record<string, string> | undefined)[] };
  _oscLinkService: { getLinkData(id: number): { id?: string; uri: string } | undefined };
  _inputHandler: {
    /** Synchronous, unlike `write`. */
    parse(text: string): void;
    onColor(listener: (requests: ColourRequest[]) => void): unknown;
    _curAttrData: Style;
    _parser: { currentState: number };
  };
}

/** Report, set or restore. Indexes 256 to 258 are the foreground, background and cursor. */
export type ColourRequest =
  { type: 0; index: number } | { type: 1; index: number; color: number[] } | { type: 2; index?: number };

export function coreOf(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core;
}

export function newCell(terminal: Terminal): Cell {
  return terminal.buffer.normal.getNullCell() as unknown as Cell;
}

export function isInsideSequence(terminal: Terminal): boolean {
  return coreOf(terminal)._inputHandler._parser.currentState !== 0;
}
