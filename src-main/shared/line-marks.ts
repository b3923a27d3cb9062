/** OSC 133's marks of where a prompt (`A`) and a command's output (`C`) start. They move with xterm's own rows. */
import type { IParser } from '@xterm/headless';

interface Buffer {
  lines: { isFull: boolean; get(y: number): object | undefined };
  ybase: number;
  y: number;
  scrollTop: number;
}

interface Core {
  _bufferService: { buffer: Buffer; scroll(...args: unknown[]): void };
  _inputHandler: { _resetBufferLine(y: number, ...rest: unknown[]): void };
}

type Mark = 'A' | 'C';

const NONE: readonly Mark[] = [];
const marks = new WeakMap<object, readonly Mark[]>();

const coreOf = (terminal: object): Core => (terminal as { _core: Core })._core;

/** `line` is one of xterm's internal rows. */
export const marksOf = (line: object): readonly Mark[] => marks.get(line) ?? NONE;

/** The marks of row `y` of the active buffer, counted from the top of its scrollback. */
export function marksAt(terminal: object, y: number): readonly Mark[] {
  return marksOf(coreOf(terminal)._bufferService.buffer.lines.get(y) ?? {});
}

export function trackLineMarks(terminal: { parser: Pick<IParser, 'registerOscHandler'> }): void {
  const { _bufferService: service, _inputHandler: handler } = coreOf(terminal);
  const lineAt = (y: number): object => service.buffer.lines.get(service.buffer.ybase + y) ?? {};
  terminal.parser.registerOscHandler(133, (data) => {
    const [mark] = data.split(';', 1);
    const line = lineAt(service.buffer.y);
    if ((mark === 'A' || mark === 'C') && !marksOf(line).includes(mark))
      marks.set(line, [...marksOf(line), mark]);
    return false;
  });

  // xterm reuses the object of a row that it evicts or erases.
  const scroll = service.scroll.bind(service);
  service.scroll = (...args) => {
    const { lines, scrollTop, ybase } = service.buffer;
    if (lines.isFull && scrollTop === 0) marks.delete(lineAt(-ybase));
    scroll(...args);
  };
  const erase = handler._resetBufferLine.bind(handler);
  handler._resetBufferLine = (y, ...rest) => {
    marks.delete(lineAt(y));
    erase(y, ...rest);
  };
}
