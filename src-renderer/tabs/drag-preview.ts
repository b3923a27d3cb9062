// A live terminal can be in only one window, and takes a frame or two to render in another. So while a tab is
// dragged within its strip, the next spare shows a static copy of it. A tear-off then only has to map that window.
import { nextSpare } from '../../src-main/model/actions/frames';
import { stripGeometryOf, tabRect } from '../../src-main/model/chrome';
import type { SharedState } from '../../src-main/model/queries';
import type { FrameId, TabId } from '../../src-main/model/state';
import { domWindowOf } from '../host/child-windows';
import { sharedState, useSharedState } from '../host/shared-state';

/** How stale the preview of a busy terminal may get. */
const REFRESH_MS = 120;

let preview: HTMLElement | undefined;
let previewFrame: FrameId | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Dragging a window's only tab moves the window, and needs no spare. */
function mayTearOff({ drag, tabs, knowsPositions }: SharedState): boolean {
  return knowsPositions && drag !== null && drag.carrier === null && tabs[drag.tab]?.kind === 'terminal';
}

/** The live content replaces the preview in the same event-loop task, so no frame is blank. */
export function drawDragPreviews(): void {
  useSharedState.subscribe((state) => {
    if (mayTearOff(state)) {
      timer ??= setTimeout(refresh, 0, '');
    } else if (timer) {
      clearTimeout(timer);
      preview?.remove();
      preview = previewFrame = timer = undefined;
    }
  });
}

function refresh(previousContent: string): void {
  const { drag } = sharedState();
  const source = drag && domWindowOf(drag.origin.frame)?.document.querySelector<HTMLElement>('.shell');
  previewFrame = nextSpare(sharedState())?.id;
  const spare = domWindowOf(previewFrame ?? '');
  const content = (spare && source?.querySelector('main')?.innerHTML) ?? '';
  timer = setTimeout(refresh, REFRESH_MS, content);
  if (!drag || !source || !previewFrame || !spare) return;
  if (content === previousContent) return;
  preview?.remove();
  preview = asOnlyTab(source.cloneNode(true) as HTMLElement, drag.tab, source.clientWidth);
  spare.document.body.prepend(preview);
}

function asOnlyTab(shell: HTMLElement, tab: TabId, windowWidth: number): HTMLElement {
  const { x, width } = tabRect(stripGeometryOf({ tabs: [tab], firstShown: 0 }, windowWidth), 0);
  for (const other of shell.querySelectorAll(`.tab:not([data-tab="${tab}"]), .strip-overflow, .dock`))
    other.remove();
  shell.querySelector<HTMLElement>('.tab')?.style.setProperty('left', `${x}px`);
  shell.querySelector<HTMLElement>('.tab')?.style.setProperty('width', `${width}px`);
  shell.querySelector<HTMLElement>('.tab-list')?.style.setProperty('width', `${x + width}px`);
  shell.dataset.focused = 'false';
  shell.inert = true;
  return shell;
}
