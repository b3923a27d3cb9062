/** What the keeper's and the renderer's xterm must both do, so that the same output gives the same screen. */

import type { IUnicodeHandling, IWindowsPty } from '@xterm/headless';
import { characterWidths } from './character-widths';
import { LinkTable, type Link } from './link-table';

interface Emulator {
  readonly cols: number;
  readonly rows: number;
  readonly unicode: IUnicodeHandling;
}

interface Parser {
  registerCsiHandler(id: { final: string }, handler: (list: { params: Int32Array }) => boolean): unknown;
}

interface Core {
  /** The public parser passes copies of the parameters, so a handler cannot clamp them. */
  _inputHandler: { _parser: Parser };
  _oscLinkService: {
    registerLink(link: Link): number;
    getLinkData(number: number): Link | undefined;
  };
}

const coreOf = (terminal: Emulator): Core => (terminal as unknown as { _core: Core })._core;

const MAX_REPEATED_CHARACTERS = 1000;

/** ConPTY repaints after a resize. xterm reflows as well unless it is told of a build that is too old for that. */
export function conptyOptions(windowsVersion: string): { windowsPty: IWindowsPty } {
  return { windowsPty: { backend: 'conpty', buildNumber: Number(windowsVersion.split('.')[2]) } };
}

export function applySharedEmulation(terminal: Emulator): void {
  terminal.unicode.register(characterWidths);
  terminal.unicode.activeVersion = characterWidths.version;
  limitRepeatCounts(terminal);
  limitLinks(terminal);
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
