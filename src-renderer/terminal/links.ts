import type { ILink, Terminal } from '@xterm/xterm';
import { hyperlinkOf } from '../../src-main/shared/emulation';
import { findLinks, targetOf, type CellPosition, type FoundLink, type LinkTarget } from './find-links';

export interface LinkOpener {
  resolve(target: LinkTarget): Promise<LinkTarget | undefined>;
  open(target: LinkTarget): void;
}

/** Each file costs a look at the disk. */
const MAX_LINKS_IN_ROW = 40;

function describe(target: LinkTarget): string {
  return 'url' in target ? target.url : [target.path, target.line, target.column].filter(Boolean).join(':');
}

function cellUnder(xterm: Terminal, { clientX, clientY }: MouseEvent): CellPosition | undefined {
  const box = xterm.element?.querySelector('.xterm-screen')?.getBoundingClientRect();
  if (!box || clientX < box.left || clientX >= box.right || clientY < box.top || clientY >= box.bottom)
    return undefined;
  return {
    x: Math.floor(((clientX - box.left) / box.width) * xterm.cols),
    y: Math.floor(((clientY - box.top) / box.height) * xterm.rows) + xterm.buffer.active.viewportY,
  };
}

function targetUnder(xterm: Terminal, event: MouseEvent): LinkTarget | undefined {
  const at = cellUnder(xterm, event);
  if (!at) return undefined;
  const hyperlink = hyperlinkOf(xterm, xterm.buffer.active.getLine(at.y)?.getCell(at.x));
  if (hyperlink) return targetOf(hyperlink);
  const offset = ({ x, y }: CellPosition): number => y * xterm.cols + x;
  const isUnder = ({ start, end }: FoundLink): boolean =>
    offset(start) <= offset(at) && offset(at) <= offset(end);
  return findLinks(xterm.buffer.active, at.y, xterm.cols).find(isUnder)?.target;
}

/** Ctrl+click opens a web address or a file. */
export function enableLinks(xterm: Terminal, element: HTMLElement, opener: LinkOpener): void {
  showLinksOnHover(xterm, element, opener);
  // xterm would report the click to a program that uses the mouse, which may then open the link as well.
  let pressed: LinkTarget | undefined;
  const onDown = (event: MouseEvent): void => {
    pressed = event.button === 0 && event.ctrlKey ? targetUnder(xterm, event) : undefined;
    if (!pressed) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onUp = (event: MouseEvent): void => {
    const target = pressed && targetUnder(xterm, event);
    if (target && pressed && describe(target) === describe(pressed))
      void opener.resolve(target).then((found) => found && opener.open(found));
    pressed = undefined;
  };
  element.addEventListener('mousedown', onDown, { capture: true });
  element.addEventListener('mouseup', onUp, { capture: true });
}

/** The tooltip shows the real address, which an OSC 8 link's text can hide. */
function showLinksOnHover(xterm: Terminal, element: HTMLElement, opener: LinkOpener): void {
  let hovered: string | undefined;
  const show = (target: LinkTarget): void => void (element.title = `Ctrl+click to open ${describe(target)}`);
  const leave = (): void => {
    hovered = undefined;
    element.removeAttribute('title');
  };
  const activate = (): void => undefined;

  xterm.options.linkHandler = {
    allowNonHttpProtocols: true,
    activate,
    leave,
    hover(_event, address) {
      hovered = address;
      const target = targetOf(address);
      if (target) void opener.resolve(target).then((found) => found && hovered === address && show(found));
    },
  };

  const toLink = async ({ target, start, end }: FoundLink): Promise<ILink[]> => {
    const found = await opener.resolve(target);
    const range = { start: { x: start.x + 1, y: start.y + 1 }, end: { x: end.x + 1, y: end.y + 1 } };
    return found ? [{ range, text: describe(found), activate, leave, hover: () => show(found) }] : [];
  };
  let lastRequest = 0;
  xterm.registerLinkProvider({
    provideLinks(row, provide) {
      const request = ++lastRequest;
      const links = findLinks(xterm.buffer.active, row - 1, xterm.cols).slice(0, MAX_LINKS_IN_ROW);
      // xterm would take a late answer for that of the row which the pointer is on by then.
      void Promise.all(links.map(toLink)).then((found) => request === lastRequest && provide(found.flat()));
    },
  });
}
