import type { Terminal } from '@xterm/xterm';
import { cellSize } from '../cells';
import './canvas.css';
import { coreOf, spanMaker, type Colours, type Row, type Span } from './dom-renderer';

/** xterm's number for the default colour of inverse text. */
const INVERTED = 257;
/** Where each line is drawn, from the baseline and in ems. */
const LINES = { underline: 0.12, strikethrough: -0.3, overline: -1 };
/** True colour and Unicode have too many values to keep them all. */
const MAX_CACHED = 4000;

interface Look {
  colour: string;
  background: string | undefined;
  font: string;
  isDim: boolean;
  isCursor: boolean;
  lines: number[];
}

/** Draws a terminal's rows on one canvas, as its DOM renderer would. A row that has not changed is left alone. */
export class CanvasRows {
  readonly canvas: HTMLCanvasElement;
  private readonly context: CanvasRenderingContext2D;
  private readonly spansOf: ReturnType<typeof spanMaker>;
  private readonly looks = new Map<string, Look>();
  private readonly widths = new Map<string, number>();
  private readonly drawn: string[] = [];
  private readonly colours: Colours;
  private readonly cell: { width: number; height: number };
  private readonly baseline: number;
  private readonly plainFont: string;
  private readonly defaultSpacing: string;
  private font = '';
  private spacing = '';

  /** It is right only for the terminal's present size, font, colours and pixel ratio. */
  constructor(
    private readonly xterm: Terminal,
    page: Document,
    { desynchronized = false } = {},
  ) {
    const { dpr } = coreOf(xterm)._coreBrowserService;
    const cell = (this.cell = cellSize(xterm));
    const [width, height] = [cell.width * xterm.cols, cell.height * xterm.rows];
    this.canvas = Object.assign(page.createElement('canvas'), {
      className: 'terminal-canvas',
      width: Math.round(width * dpr),
      height: Math.round(height * dpr),
    });
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    this.context = this.canvas.getContext('2d', { alpha: false, desynchronized }) as CanvasRenderingContext2D;
    this.context.scale(dpr, dpr);
    this.context.fontKerning = 'none';
    this.colours = coreOf(xterm)._themeService.colors;

    const defaultSpacing = cell.width - this.widthOf('W', 0, 0);
    const get = this.widthOf.bind(this);
    this.spansOf = spanMaker(xterm, { cellWidth: cell.width, defaultSpacing, get });
    this.plainFont = this.font;
    this.defaultSpacing = `${defaultSpacing}px`;
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = this.context.measureText(' ');
    this.baseline = Math.floor((cell.height - ascent - descent) / 2) + ascent;
  }

  draw(start: number, end: number): void {
    for (let y = start; y <= end; y++) {
      const { row, spans } = this.spansOf(y);
      let content = '';
      for (const { className, colours, textContent, style } of spans)
        content += `${className}${colours}${style.textDecorationColor ?? ''}\n${textContent}\n`;
      if (content !== this.drawn[y]) this.drawRow(y * this.cell.height, row, spans);
      this.drawn[y] = content;
    }
  }

  /** Frees its pixels now, since the garbage collector is in no hurry to. */
  dispose(): void {
    this.canvas.remove();
    this.canvas.width = 0;
  }

  private drawRow(top: number, row: Row | undefined, spans: Span[]): void {
    const { context, cell } = this;
    const width = cell.width * this.xterm.cols;
    // Each is costly to set, and would be undone with the clip.
    this.setFont(this.plainFont);
    this.setSpacing(this.defaultSpacing);
    context.save();
    // Lines and blocks are larger than their cells.
    context.beginPath();
    context.rect(0, top, width, cell.height);
    context.clip();
    context.fillStyle = this.colours.background.css;
    context.fillRect(0, top, width, cell.height);
    const { font, spacing } = this;
    let x = 0;
    for (const span of spans) {
      const start = x;
      for (let length = 0; row && length < span.textContent.length; x += row.getWidth(x) || 1)
        length += row.getString(x).length || 1;
      this.drawSpan(span, start * cell.width, top, (x - start) * cell.width);
    }
    context.restore();
    Object.assign(this, { font, spacing });
  }

  private drawSpan(span: Span, left: number, top: number, width: number): void {
    const { context, cell } = this;
    const look = this.lookOf(span);
    if (look.background) {
      context.fillStyle = look.background;
      context.fillRect(left, top, width, cell.height);
    }
    if (look.isCursor) {
      context.strokeStyle = this.colours.cursor.css;
      context.strokeRect(left + 0.5, top + 0.5, width - 1, cell.height - 1);
    }
    if (look.lines.length === 0 && span.textContent.trim() === '') return;

    this.setFont(look.font);
    this.setSpacing(span.style.letterSpacing ?? this.defaultSpacing);
    if (look.isDim) context.globalAlpha = 0.5;
    context.fillStyle = look.colour;
    context.fillText(span.textContent, left, top + this.baseline);
    for (const offset of look.lines) {
      context.fillStyle = span.style.textDecorationColor ?? look.colour;
      context.fillRect(left, top + Math.max(0, Math.round(this.baseline + offset)), width, 1);
    }
    if (look.isDim) context.globalAlpha = 1;
  }

  private widthOf(text: string, isBold: number, isItalic: number): number {
    const key = isBold || isItalic ? `${text} ${isBold} ${isItalic}` : text;
    let width = this.widths.get(key);
    if (width === undefined) {
      this.setFont(this.fontOf(isBold !== 0, isItalic !== 0));
      this.setSpacing('0px');
      if (this.widths.size >= MAX_CACHED) this.widths.clear();
      this.widths.set(key, (width = this.context.measureText(text).width));
    }
    return width;
  }

  private fontOf(isBold: boolean, isItalic: boolean): string {
    const { fontSize, fontFamily } = this.xterm.options;
    return `${isItalic ? 'italic ' : ''}${isBold ? 'bold ' : ''}${fontSize}px ${fontFamily}`;
  }

  private setFont(font: string): void {
    if (font !== this.font) this.context.font = this.font = font;
  }

  private setSpacing(spacing: string): void {
    if (spacing !== this.spacing) this.context.letterSpacing = this.spacing = spacing;
  }

  private lookOf({ className, colours }: Span): Look {
    const known = this.looks.get(className + colours);
    if (known) return known;
    const { foreground, background, ansi } = this.colours;
    const { fontSize = 0 } = this.xterm.options;
    const has = (name: string): boolean => className.includes(`xterm-${name}`);
    const fromPalette = (name: string, inverted: { css: string }): string | undefined => {
      const index = Number(new RegExp(`xterm-${name}-(\\d+)`).exec(className)?.[1]);
      return (index === INVERTED ? inverted : ansi[index])?.css;
    };
    const own = /(?:^|;)color:([^;]+)/.exec(colours)?.[1];
    const look = {
      colour: own ?? fromPalette('fg', background) ?? foreground.css,
      background: /background-color:([^;]+)/.exec(colours)?.[1] ?? fromPalette('bg', foreground),
      font: this.fontOf(has('bold'), has('italic')),
      isDim: has('dim') && !own,
      isCursor: has('cursor'),
      lines: Object.entries(LINES).flatMap(([name, ems]) => (has(name) ? ems * fontSize : [])),
    };
    if (this.looks.size >= MAX_CACHED) this.looks.clear();
    this.looks.set(className + colours, look);
    return look;
  }
}
