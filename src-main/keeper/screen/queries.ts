// The queries that headless xterm answers wrongly, or not at all.
import type { Terminal } from '@xterm/headless';
import { GRAPHEME_MODE, joinsClusters } from '../../shared/emulation';
import type { CellSize } from '../protocol';
import { coreOf } from './internals';
import { THEME_MODE, cursorStyleOf, reportsTheme } from './modes';
import { extendedBits, sgr } from './style';

const STEADY_BLOCK = 2;
const TEXT_AREA_PIXELS = 14;
const CELL_PIXELS = 16;

export function answerQueries(terminal: Terminal, cell: () => CellSize, reply: (text: string) => void): void {
  /** With no answer of ours, the query goes on to xterm. */
  const answer = (text: string | undefined): boolean => {
    if (text) reply(text);
    return text !== undefined;
  };
  const { parser } = terminal;
  parser.registerCsiHandler({ prefix: '>', final: 'q' }, ([kind]) =>
    answer(kind ? '' : '\x1bP>|Mullion\x1b\\'),
  );
  parser.registerCsiHandler({ final: 't' }, ([kind]) => answer(pixelReport(terminal, kind, cell())));
  parser.registerCsiHandler({ prefix: '?', intermediates: '$', final: 'p' }, ([mode]) =>
    answer(modeReport(terminal, mode)),
  );
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, (name) =>
    answer(settingReport(terminal, name)),
  );
}

function pixelReport(
  { cols, rows }: Terminal,
  kind: unknown,
  { width, height }: CellSize,
): string | undefined {
  if (kind === TEXT_AREA_PIXELS) return `\x1b[4;${rows * height};${cols * width}t`;
  return kind === CELL_PIXELS ? `\x1b[6;${height};${width}t` : undefined;
}

/** DECRQM. */
function modeReport(terminal: Terminal, mode: unknown): string | undefined {
  if (mode !== GRAPHEME_MODE && mode !== THEME_MODE) return undefined;
  const isSet = mode === GRAPHEME_MODE ? joinsClusters(terminal) : reportsTheme(terminal);
  return `\x1b[?${mode};${isSet ? 1 : 2}$y`;
}

/** DECRQSS. */
function settingReport(terminal: Terminal, name: string): string | undefined {
  if (name === ' q') return `\x1bP1$r${cursorStyleOf(terminal) ?? STEADY_BLOCK} q\x1b\\`;
  if (name !== 'm') return undefined;
  const style = coreOf(terminal)._inputHandler._curAttrData;
  return `\x1bP1$r${sgr(style.fg, style.bg, extendedBits(style)).slice('\x1b['.length)}\x1b\\`;
}
