/** The private parts of xterm's DOM renderer that drawing on a canvas needs. `e2e/busy.spec.ts` covers them. */
import type { IBufferCell, Terminal } from '@xterm/xterm';

interface Colour {
  css: string;
}

export interface Colours {
  foreground: Colour;
  background: Colour;
  cursor: Colour;
  ansi: Colour[];
}

export interface Row {
  getWidth(x: number): number;
  getString(x: number): string;
}

interface RowFactory {
  createRow(...args: unknown[]): unknown[];
  _applyMinimumContrast(
    span: unknown,
    bg: Colour,
    fg: Colour,
    cell: IBufferCell,
    ...rest: unknown[]
  ): boolean;
}

export interface DomRenderer {
  renderRows(start: number, end: number): void;
  _rowContainer: HTMLElement;
  _rowFactory: RowFactory;
}

export interface Metrics {
  cellWidth: number;
  /** The letter spacing that needs no style of its own. */
  defaultSpacing: number;
  /** The width of one cell's text. */
  get(text: string, isBold: number, isItalic: number): number;
}

interface Core {
  buffer: { lines: { get(y: number): Row | undefined }; ybase: number; ydisp: number; x: number; y: number };
  _coreBrowserService: { isFocused: boolean; dpr: number };
  _themeService: { colors: Colours; onChangeColors(listener: () => void): unknown };
  optionsService: { onOptionChange(listener: () => void): unknown };
  _renderService: {
    _renderer: { value: object };
    _renderDebouncer: { refresh(start: number, end: number, rowCount: number): void };
    setRenderer(renderer: object): void;
    refreshRows(start: number, end: number, isSync: boolean, isRedrawOnly: boolean): void;
  };
  _syncTextArea(): void;
}

export const coreOf = (xterm: Terminal): Core => (xterm as unknown as { _core: Core })._core;

/** A factory goes on working after WebGL has replaced its renderer. */
const factories = new WeakMap<Terminal, RowFactory>();

/** xterm takes inverse text for the default foreground, finds no contrast, and turns it grey. */
function correctInverseContrast(xterm: Terminal, factory: RowFactory): void {
  const apply = factory._applyMinimumContrast.bind(factory);
  factory._applyMinimumContrast = (span, bg, fg, cell, ...rest) => {
    const isInverted = cell.isInverse() && cell.isBgDefault();
    return apply(span, bg, isInverted ? coreOf(xterm)._themeService.colors.background : fg, cell, ...rest);
  };
}

/** Calls back with the open terminal's renderer and each later one, or with undefined for one that is not the DOM's. */
export function onRenderer(xterm: Terminal, listener: (renderer: DomRenderer | undefined) => void): void {
  const service = coreOf(xterm)._renderService;
  const report = (renderer: object): void => {
    const dom = '_rowFactory' in renderer ? (renderer as DomRenderer) : undefined;
    if (dom) factories.set(xterm, dom._rowFactory);
    if (dom) correctInverseContrast(xterm, dom._rowFactory);
    listener(dom);
  };
  const set = service.setRenderer.bind(service);
  service.setRenderer = (renderer) => {
    report(renderer);
    set(renderer);
  };
  report(service._renderer.value);
}

/** While `shouldSkip` holds, changed rows are drawn at the end of the task, and not in the next animation frame. */
export function skipAnimationFrames(xterm: Terminal, shouldSkip: () => boolean): void {
  const service = coreOf(xterm)._renderService;
  const debouncer = service._renderDebouncer;
  const drawInFrame = debouncer.refresh.bind(debouncer);
  let [first, last] = [Infinity, -1];
  const draw = (): void => {
    const [start, end] = [first, last];
    [first, last] = [Infinity, -1];
    service.refreshRows(start, end, true, true);
  };
  debouncer.refresh = (start, end, rowCount) => {
    if (!shouldSkip()) return drawInFrame(start, end, rowCount);
    if (first === Infinity) queueMicrotask(draw);
    [first, last] = [Math.min(first, start), Math.max(last, end)];
  };
}

/** A run of cells in one style. It has the members of an element that xterm sets, and costs far less. */
export class Span {
  className = '';
  textContent = '';
  readonly style: { letterSpacing?: string; textDecorationColor?: string } = {};
  /** Its `style` attribute, which holds colours that are not in the palette. */
  colours = '';

  getAttribute(): string {
    return this.colours;
  }

  setAttribute(_name: string, value: string): void {
    this.colours = value;
  }
}

/** Has xterm work out a row's spans, so that the canvas gets the same colours, contrast and cursor as the DOM. */
export function spanMaker(xterm: Terminal, metrics: Metrics): (y: number) => { row?: Row; spans: Span[] } {
  const factory = Object.create(factories.get(xterm) ?? null, {
    _document: { value: { createElement: () => new Span() } },
    _coreBrowserService: { value: { isFocused: false } },
    defaultSpacing: { value: metrics.defaultSpacing },
  }) as RowFactory;
  return (y) => {
    const { lines, ydisp, ybase, x: cursorX, y: cursorY } = coreOf(xterm).buffer;
    const row = lines.get(ydisp + y);
    const isCursorRow = ydisp + y === ybase + cursorY;
    const cursor = [isCursorRow, undefined, 'outline', Math.min(cursorX, xterm.cols - 1), false];
    const spans = row
      ? factory.createRow(row, ydisp + y, ...cursor, true, metrics.cellWidth, metrics, -1, -1)
      : [];
    return { row, spans: spans as Span[] };
  };
}
