// Keeps one child window open, and rendered into, for each frame in the model.
import type { ComponentType } from 'react';
import { flushSync } from 'react-dom';
import { createRoot, type Root } from 'react-dom/client';
import type { FrameId } from '../../src-main/model/state';
import { sharedState, useAppearance, useSharedState } from './shared-state';
import type { DomWindow } from './frame';
import { onMessage, sendToMain } from './port';
import { copyStyles, onStylesChanged } from './styles';

export interface FrameContentProps {
  frame: FrameId;
  view: DomWindow;
}

const children = new Map<FrameId, { view: DomWindow | null; root?: Root }>();
let isOpening = false;

export function domWindowOf(frame: FrameId): DomWindow | undefined {
  const view = children.get(frame)?.view;
  return view && !view.closed ? view : undefined;
}

export function syncChildWindows(Content: ComponentType<FrameContentProps>): void {
  const views = (): DomWindow[] => [...children.keys()].flatMap((frame) => domWindowOf(frame) ?? []);
  useSharedState.subscribe(({ frames }, before) => {
    if (frames === before.frames) return;
    for (const frame of children.keys()) if (!(frame in frames)) release(frame);
    if (!isOpening && nextToOpen()) void openMissing(Content);
  });
  useAppearance.subscribe(() => views().forEach(applyTheme));
  onMessage('attach', ({ frame }) => void renderInto(frame, Content));
  onMessage('shown', ({ frame }) => reportAfterFrame(frame, 'painted'));
  if (import.meta.env.DEV) onStylesChanged(() => views().forEach((view) => void copyStyles(view.document)));
}

/** A hidden frame has `drawn` its present content, and a shown one has `painted` it. */
export function reportAfterFrame(frame: FrameId, type: 'drawn' | 'painted'): void {
  const view = domWindowOf(frame);
  // The second frame begins only once the first has been drawn.
  view?.requestAnimationFrame(() => view.requestAnimationFrame(() => sendToMain({ type, frame })));
}

/** Requested windows open before spares. */
function nextToOpen(): FrameId | undefined {
  const missing = Object.values(sharedState().frames).filter(({ id }) => !children.has(id));
  return (missing.find((frame) => frame.window !== null) ?? missing[0])?.id;
}

/** Opening a window blocks this thread, so yield to input and output after each one. */
async function openMissing(Content: ComponentType<FrameContentProps>): Promise<void> {
  isOpening = true;
  for (let frame = nextToOpen(); frame; frame = nextToOpen()) {
    // Main matches the new window to its frame by this name.
    children.set(frame, { view: window.open('about:blank', frame) as DomWindow | null });
    void renderInto(frame, Content);
    await new Promise((done) => setTimeout(done));
  }
  isOpening = false;
}

async function renderInto(frame: FrameId, Content: ComponentType<FrameContentProps>): Promise<void> {
  const [child, view] = [children.get(frame), domWindowOf(frame)];
  if (!child || !view) return;
  child.root?.unmount();
  const page = view.document;
  page.open();
  page.write('<!doctype html><html lang="en"><title>Mullion</title>');
  page.close();
  view.addEventListener('pagehide', () => {
    // Unloading strips the event listeners from every element in the page, so move the terminals out first.
    child.root?.unmount();
    sendToMain({ type: 'emptied', frame });
  });
  applyTheme(view);
  await copyStyles(page);
  if (domWindowOf(frame) !== view) return;

  const root = createRoot(page.body.appendChild(page.createElement('div')));
  child.root = root;
  flushSync(() => root.render(<Content frame={frame} view={view} />));
  sendToMain({ type: 'filled', frame });
}

function applyTheme(view: DomWindow): void {
  view.document.documentElement.dataset.theme = useAppearance.getState().theme;
}

/** Main destroys the native window. */
function release(frame: FrameId): void {
  children.get(frame)?.root?.unmount();
  children.delete(frame);
}
