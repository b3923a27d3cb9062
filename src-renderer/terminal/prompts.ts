// What a shell's OSC 133 marks make possible: `A` starts a prompt, `C` a command's output, and `D` ends it.
import type { Terminal } from '@xterm/xterm';
import { marksAt } from '../../src-main/shared/line-marks';
import { showRow } from './rows';

export class Prompts {
  /** Output that did not end its line, and so shares a row with the next prompt. A mark has no column to tell them apart. */
  private unterminated = '';

  constructor(private readonly xterm: Terminal) {
    xterm.parser.registerOscHandler(133, (data) => {
      const { baseY, cursorX, cursorY } = xterm.buffer.active;
      if (data.startsWith('C')) this.unterminated = '';
      if (data.startsWith('D')) this.unterminated ||= this.text(baseY + cursorY, cursorX);
      return false;
    });
  }

  /** Scrolls the next prompt above or below to the top. Returns false if there are no marks at all. */
  jump(direction: 1 | -1): boolean {
    const { type, viewportY, baseY, length } = this.xterm.buffer.active;
    if (type !== 'normal' || this.find('A', length - 1, -1) === undefined) return false;
    const y = this.find('A', viewportY + direction, direction);
    showRow(this.xterm, y ?? (direction > 0 ? baseY : viewportY));
    return true;
  }

  /** That of the last command, which may still be running. Undefined if its start is not marked. */
  lastOutput(): string | undefined {
    const buffer = this.xterm.buffer.active;
    const start = this.find('C', buffer.length - 1, -1);
    if (start === undefined) return undefined;
    const prompt = marksAt(this.xterm, start).at(-1) === 'A' ? start : this.find('A', start + 1, 1);
    let output = '';
    for (let y = start; y <= (prompt ?? buffer.length - 1); y++) {
      if (!buffer.getLine(y)?.isWrapped && y > start) output += '\n';
      const text = this.text(y);
      if (y !== prompt) output += text;
      else if (text.startsWith(this.unterminated)) output += this.unterminated;
    }
    return output.trimEnd();
  }

  private text(y: number, end?: number): string {
    return this.xterm.buffer.active.getLine(y)?.translateToString(true, 0, end) ?? '';
  }

  private find(mark: 'A' | 'C', from: number, step: 1 | -1): number | undefined {
    for (let y = from; y >= 0 && y < this.xterm.buffer.active.length; y += step)
      if (marksAt(this.xterm, y).includes(mark)) return y;
    return undefined;
  }
}
