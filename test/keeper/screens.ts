import fc from 'fast-check';
import { createEmulator } from '../../src-main/keeper/screen/emulator';
import { coreOf } from '../../src-main/keeper/screen/internals';
import { Screen } from '../../src-main/keeper/screen/screen';
import { joinsClusters } from '../../src-main/shared/emulation';

export const COLOURS = { foreground: '#112233', background: '#abcdef', palette: ['#000000', '#cc0000'] };

export function newScreen(cols = 40, rows = 6, scrollback = 100) {
  const received = {
    replies: [] as string[],
    titles: [] as string[],
    cwds: [] as string[],
    marks: [] as string[],
    progress: [] as unknown[],
    copies: [] as unknown[],
  };
  const screen = new Screen(
    { cols, rows },
    { scrollback, colours: COLOURS },
    {
      reply: (text) => received.replies.push(text),
      title: (title) => received.titles.push(title),
      cwd: (cwd) => received.cwds.push(cwd),
      attention: (message) => received.marks.push(message),
      status() {},
      programEnded() {},
      focusReportsEnabled() {},
      keyboardChanged() {},
      progress: (progress) => received.progress.push(progress),
      copy: (text) => received.copies.push(text),
    },
  );
  return { screen, received };
}

/** An xterm that parses everything, as the renderer's does, and can describe itself. */
export function newMirror(cols: number, rows: number, scrollback: number) {
  const terminal = createEmulator({ cols, rows }, scrollback);
  const core: any = coreOf(terminal);

  function describeCell(cell: any) {
    const background = `${cell.getBgColorMode()}/${cell.getBgColor()}`;
    const isBlank = !cell.getChars() || (cell.getChars() === ' ' && cell.fg === 0 && cell.bg >> 26 === 0);
    if (isBlank) return `(${background})`;
    const flags = 'Bold Dim Italic Blink Inverse Invisible Strikethrough Overline'.split(' ');
    const link = cell.hasExtendedAttrs() && core._oscLinkService.getLinkData(cell.extended.urlId)?.uri;
    // xterm can forget a link's address and still underline its text. A snapshot shows plain text there.
    if (link === undefined) cell.extended = Object.assign(cell.extended.clone(), { urlId: 0 });
    return [
      cell.getChars(),
      background,
      `${cell.getFgColorMode()}/${cell.getFgColor()}`,
      flags.filter((flag) => cell[`is${flag}`]()),
      cell.isUnderline()
        ? `${(cell.hasExtendedAttrs() && cell.extended.underlineStyle) || 1}/${cell.getUnderlineColor()}`
        : '',
      link || '',
    ].join(' ');
  }

  const describeBuffer = (buffer: any) => ({
    cursor: [buffer.cursorX, buffer.cursorY],
    lines: Array.from({ length: buffer.length }, (_, y) => {
      const line = buffer.getLine(y);
      const cells = Array.from({ length: terminal.cols }, (_, x) =>
        line.getCell(x - 1)?.getWidth() === 2 ? '' : describeCell(line.getCell(x)),
      );
      return `${y > 0 && line.isWrapped ? '↪' : ''}${cells.join('|')}`;
    }),
  });

  function describeKeyboard() {
    const { flags, mainFlags, altFlags, mainStack, altStack } = core.coreService.kittyKeyboard;
    return {
      flags,
      mainStack,
      altStack,
      hidden: terminal.buffer.active.type === 'normal' ? altFlags : mainFlags,
    };
  }

  return {
    terminal,
    write: (text: string) => core._inputHandler.parse(text),
    describe: () => ({
      active: terminal.buffer.active.type,
      normal: describeBuffer(terminal.buffer.normal).lines,
      shown: describeBuffer(terminal.buffer.active),
      region: [core.buffers.active.scrollTop, core.buffers.active.scrollBottom],
      modes: { ...terminal.modes, ...core.coreService.decPrivateModes },
      joinsClusters: joinsClusters(terminal),
      keyboard: describeKeyboard(),
      cursorHidden: core.coreService.isCursorHidden,
      mouseEncoding: core.mouseStateService.activeEncoding,
    }),
  };
}

const csi = (...bodies: string[]) => fc.constantFrom(...bodies.map((body) => `\x1b[${body}`));

export const anyWord = fc.constantFrom(
  'a',
  'word ',
  'a-longer-run-of-text',
  '漢字',
  '😀',
  'e\u0301',
  '\t',
  '⚠️',
  '👩‍👧',
  '🇳🇴',
);
export const anyStyle = csi(
  ...['m', '0m', '0;32m', '1m', '2m', '22m', '3m', '4m', '4:3m', '24m', '5;9;53m', '7m', '8m', '31m', '39m'],
  ...['44m', '49m', '95;103m', '38;5;0m', '38;5;200m', '48;2;1;2;3m', '38:2::9:8:0m', '4;58;5;9m', '00;1m'],
);
export const anyMove = fc.oneof(
  csi('H', '2;3H', '4;9H', '9;99H', 'A', '2B', '3C', 'D', 'K', '1K', '2K', 'J', '2J', 'L', 'M', 'S', 'T'),
  fc.constantFrom('\r', '\n', '\b', '\x1bM', '\x1b7', '\x1b8', '\x1bH'),
);
export const anyMode = fc.oneof(
  csi(
    ...[1, 6, 7, 25, 45, 66, 1000, 1002, 1003, 1004, 1006, 1016, 1049, 2004, 2027, 2031].flatMap((n) => [
      `?${n}h`,
      `?${n}l`,
    ]),
  ),
  csi('?1049h', '2;3r', '1;3r', 'r', '5 q', '4 q', '20h', '>1u', '>7u', '=3u', '<u'),
  fc.constantFrom(
    '\x1b]8;;https://example.com/\x07link\x1b]8;;\x1b\\',
    '\x1b(0lqk\x1b(B',
    '\x1b]0;title\x07',
  ),
);

/** Cuts text into pieces of the given lengths in turn, never inside a character. */
export function cut(text: string, lengths: number[]) {
  const characters = [...text];
  const pieces: string[] = [];
  while (characters.length > 0)
    pieces.push(characters.splice(0, lengths[pieces.length % lengths.length]).join(''));
  return pieces;
}
