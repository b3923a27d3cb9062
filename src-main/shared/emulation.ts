/** What the keeper's and the renderer's xterm must both do, so that the same output gives the same screen. */

import type { IModes, IParser, ITerminalOptions, IUnicodeHandling, IWindowsPty } from '@xterm/headless';
import { CharacterWidths } from './character-widths';
import { trackCursor, type CursorBuffer } from './cursor-line';
import { LinkTable, type Link } from './link-table';

interface Emulator {
  readonly cols: number;
  readonly rows: number;
  readonly unicode: IUnicodeHandling;
  readonly parser: Pick<IParser, 'registerCsiHandler' | 'registerEscHandler'>;
  readonly modes: Pick<IModes, 'bracketedPasteMode' | 'wraparoundMode'>;
  readonly options: Pick<ITerminalOptions, 'vtExtensions' | 'reflowCursorLine' | 'windowsPty'>;
}

interface Parser {
  registerCsiHandler(id: { final: string }, handler: (list: { params: Int32Array }) => boolean): unknown;
}

interface Core {
  /** The public parser passes copies of the parameters, so a handler cannot clamp them. */
  _inputHandler: { _parser: Parser };
  _bufferService: {
    buffers: { normal: CursorBuffer; active: CursorBuffer };
    resize(cols: number, rows: number): void;
  };
  unicodeService: { _activeProvider: CharacterWidths };
  _oscLinkService: {
    registerLink(link: Link): number;
    getLinkData(number: number): Link | undefined;
  };
}

const coreOf = (terminal: Emulator): Core => (terminal as unknown as { _core: Core })._core;

const MAX_REPEATED_CHARACTERS = 1000;
export const GRAPHEME_MODE = 2027;

/** ConPTY repaints after a resize. xterm reflows as well unless it is told of a build that is too old for that. */
export function conptyOptions(windowsVersion: string): { windowsPty: IWindowsPty } {
  return { windowsPty: { backend: 'conpty', buildNumber: Number(windowsVersion.split('.')[2]) } };
}

export function applySharedEmulation(terminal: Emulator): void {
  terminal.options.vtExtensions = { kittyKeyboard: true };
  const followsOldKeeper = enableGraphemeMode(terminal);
  reflowCursorLine(terminal, followsOldKeeper);
  limitRepeatCounts(terminal);
  limitLinks(terminal);
}

/** The address of the OSC 8 link that a cell is part of. */
export function hyperlinkOf(terminal: Emulator, cell: unknown): string | undefined {
  const linked = cell as { hasExtendedAttrs(): number; extended: { urlId: number } } | undefined;
  if (!linked?.hasExtendedAttrs()) return undefined;
  return coreOf(terminal)._oscLinkService.getLinkData(linked.extended.urlId)?.uri;
}

export function characterWidthsOf(terminal: Emulator): CharacterWidths {
  return coreOf(terminal).unicodeService._activeProvider;
}

export function joinsClusters(terminal: Emulator): boolean {
  return characterWidthsOf(terminal).joinsClusters;
}

/**
 * A keeper of protocol 2 or older always joins clusters, and a newer one starts each snapshot by turning the mode off.
 * So a terminal acts as the old keeper does until it first sees the mode. Returns whether it still does.
 */
function enableGraphemeMode(terminal: Emulator): () => boolean {
  const { unicode, parser } = terminal;
  const { buffers } = coreOf(terminal)._bufferService;
  const widths = new CharacterWidths(
    () => buffers.active.x >= terminal.cols - 1 && !terminal.modes.wraparoundMode,
  );
  unicode.register(widths);
  unicode.activeVersion = widths.version;
  let followsOldKeeper = true;
  for (const final of 'hl') {
    parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
      if (!modes.includes(GRAPHEME_MODE)) return false;
      widths.joinsClusters = final === 'h';
      followsOldKeeper = false;
      return false;
    });
  }
  parser.registerEscHandler({ final: 'c' }, () => {
    widths.joinsClusters = followsOldKeeper;
    return false;
  });
  return () => followsOldKeeper;
}

/** Bracketed paste shows that a line editor is waiting, which redraws its line itself. So does ConPTY. */
function reflowCursorLine(terminal: Emulator, followsOldKeeper: () => boolean): void {
  const service = coreOf(terminal)._bufferService;
  const resize = service.resize.bind(service);
  service.resize = (cols, rows) => {
    const { normal, active } = service.buffers;
    const isRedrawn = terminal.modes.bracketedPasteMode || terminal.options.windowsPty?.backend === 'conpty';
    const reflows = cols !== terminal.cols && active === normal && !isRedrawn && !followsOldKeeper();
    const restoreCursor = reflows ? trackCursor(normal, terminal.cols) : undefined;
    terminal.options.reflowCursorLine = reflows;
    resize(cols, rows);
    restoreCursor?.(cols, rows);
  };
}

function limitLinks(terminal: Emulator): void {
  const table = new LinkTable();
  const service = coreOf(terminal)._oscLinkService;
  service.registerLink = (link) => table.add(link);
  service.getLinkData = (number) => table.get(number);
}

/** xterm loops once per count, so one `CSI 2000000000 L` would stop every pane for minutes. */
function limitRepeatCounts(terminal: Emulator): void {
  const parser = coreOf(terminal)._inputHandler._parser;
  const limit = (finals: string, max: () => number): void => {
    for (const final of finals) {
      parser.registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0] ?? 0, max());
        return false;
      });
    }
  };
  limit('LMST', () => terminal.rows);
  limit('IZ', () => terminal.cols);
  limit('b', () => MAX_REPEATED_CHARACTERS);
}
