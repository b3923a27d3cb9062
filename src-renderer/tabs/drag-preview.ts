// Moving a terminal to another window takes several frames. So while a tab or pane is dragged within its window, the next
// spare shows a copy of it with a second, live view of each pane. A tear-off then only has to map that window.
import { nextSpare } from '../../src-main/model/actions/frames';
import { stripGeometryOf, tabRect } from '../../src-main/model/chrome';
import type { SharedState } from '../../src-main/model/queries';
import type { FrameId, PaneId, TabId } from '../../src-main/model/state';
import { domWindowOf, reportAfterFrame } from '../host/child-windows';
import { holdMessages, onMessage, sendToMain } from '../host/port';
import { sharedState, useSharedState } from '../host/shared-state';
import { terminals } from '../terminal';

/** Long enough for the window manager to map the spare, and for Chromium to draw it. */
const FIRST_FRAMES_MS = 60;
/** Chromium sometimes makes no more frames for a hidden window that was resized, and a drag must not wait for one. */
const DRAWN_WITHIN_MS = 50;

let preview: { frame: FrameId; takeOver(): void; remove(): void } | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Dragging a window's only tab moves the window, and needs no spare. */
function mayTearOff({ drag, tabs, knowsPositions }: SharedState): boolean {
  return knowsPositions && drag !== null && drag.carrier === null && tabs[drag.tab]?.kind === 'terminal';
}

/** The real content replaces the preview in the same event-loop task, so no frame is blank. */
export function drawDragPreviews(): void {
  useSharedState.subscribe((state) => {
    clearTimeout(timer);
    const frame = mayTearOff(state) ? nextSpare(state)?.id : undefined;
    if (frame === preview?.frame) return;
    preview?.remove();
    preview = undefined;
    // After React has drawn the pressed tab.
    if (frame) timer = setTimeout(show, 0, frame);
  });
  // The patches that follow redraw both windows, and the first frames would wait for that.
  onMessage('promoting', ({ frame }) => {
    if (frame !== preview?.frame) return;
    holdMessages(FIRST_FRAMES_MS);
    preview.takeOver();
  });
}

function show(frame: FrameId): void {
  const { drag } = sharedState();
  const source = drag && domWindowOf(drag.origin.frame)?.document.querySelector<HTMLElement>('.shell');
  const spare = domWindowOf(frame);
  if (!drag || !source || !spare) return;
  const width = drag.pane ? drag.origin.bounds.width : source.clientWidth;
  const shell = asOnlyTab(source.cloneNode(true) as HTMLElement, drag.tab, width);
  if (drag.pane) keepOnlyPane(shell, drag.pane.id);
  const grids = [...shell.querySelectorAll<HTMLElement>('.terminal-grid')];
  for (const grid of grids) grid.replaceChildren();
  spare.document.body.prepend(shell);
  const mirrors = grids.map((grid) =>
    terminals.mirror(grid.closest<HTMLElement>('[data-terminal]')?.dataset.terminal ?? '', grid),
  );
  reportAfterFrame(frame, 'drawn');
  const overdue = setTimeout(() => sendToMain({ type: 'drawn', frame }), DRAWN_WITHIN_MS);
  preview = {
    frame,
    takeOver: () => mirrors.forEach((mirror) => mirror?.takeOver()),
    remove() {
      clearTimeout(overdue);
      for (const mirror of mirrors) mirror?.end();
      shell.remove();
    },
  };
}

function keepOnlyPane(shell: HTMLElement, pane: PaneId): void {
  for (const other of shell.querySelectorAll(`.pane:not([data-pane="${pane}"]), .divider, .pane-dragged`))
    other.remove();
  Object.assign(shell.querySelector<HTMLElement>('.pane')?.style ?? {}, { inset: 0, width: '', height: '' });
  shell.querySelector('.splits')?.setAttribute('data-split', 'false');
}

function asOnlyTab(shell: HTMLElement, tab: TabId, windowWidth: number): HTMLElement {
  const { x, width } = tabRect(stripGeometryOf({ tabs: [tab], firstShown: 0 }, windowWidth), 0);
  for (const other of shell.querySelectorAll(
    `.tab:not([data-tab="${tab}"]), .strip-overflow, .dock, .sidebar`,
  ))
    other.remove();
  shell.querySelector<HTMLElement>('.tab')?.style.setProperty('left', `${x}px`);
  shell.querySelector<HTMLElement>('.tab')?.style.setProperty('width', `${width}px`);
  shell.querySelector<HTMLElement>('.tab-list')?.style.setProperty('width', `${x + width}px`);
  for (const frame of shell.querySelectorAll('.terminal-frame')) frame.toggleAttribute('data-canvas', true);
  shell.dataset.focused = 'false';
  delete shell.dataset.emphasis;
  shell.inert = true;
  return shell;
}
