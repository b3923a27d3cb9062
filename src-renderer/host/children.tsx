// Keeps one child window open, and rendered into, for each frame in the model.
import type { ComponentType } from 'react';
import { flushSync } from 'react-dom';
import { createRoot, type Root } from 'react-dom/client';
import type { FrameId } from '../../src-main/model/state';
import { sharedState, useAppearance, useSharedState } from './shared-state';
import type { DomWindow } from './frame';
import { noteClosedWindow } from './garbage';
import { onMessage, tellMain } from './port';
import { copyStyles, onStylesChanged } from './styles';

export interface ContentProps {
  frame: FrameId;
  view: DomWindow;
}

const children = new Map<FrameId, { view: DomWindow | null; root?: Root }>();
let isOpening = false;

export function viewOf(frame: FrameId): DomWindow | undefined {
  const view = children.get(frame)?.view;
  return view && !view.closed ? view : undefined;
}

export function keepChildrenOpen(Content: ComponentType<ContentProps>): void {
  const views = (): DomWindow[] => [...children.keys()].flatMap((frame) => viewOf(frame) ?? []);
  useSharedState.subscribe(({ frames }, before) => {
    if (frames === before.frames) return;
    for (const frame of children.keys()) if (!(frame in frames)) release(frame);
    if (!isOpening && nextToOpen()) void openMissing(Content);
  });
  useAppearance.subscribe(() => views().forEach(applyTheme));
  onMessage('attach', ({ frame }) => void fill(frame, Content));
  onMessage('shown', ({ frame }) => {
    const view = viewOf(frame);
    // The second frame begins only once the first has been drawn.
    view?.requestAnimationFrame(() => view.requestAnimationFrame(() => tellMain({ type: 'painted', frame })));
  });
  if (import.meta.env.DEV) onStylesChanged(() => views().forEach((view) => void copyStyles(view.document)));
}

/** Windows that someone is waiting for come before spares. */
function nextToOpen(): FrameId | undefined {
  const missing = Object.values(sharedState().frames).filter(({ id }) => !children.has(id));
  return (missing.find((frame) => frame.window !== null) ?? missing[0])?.id;
}

/** Opening a window blocks this thread, so keys and output get a turn between one and the next. */
async function openMissing(Content: ComponentType<ContentProps>): Promise<void> {
  isOpening = true;
  for (let frame = nextToOpen(); frame; frame = nextToOpen()) {
    // The name is how main knows which of the frames that it ordered this is.
    children.set(frame, { view: window.open('about:blank', frame) as DomWindow | null });
    void fill(frame, Content);
    await new Promise((done) => setTimeout(done));
  }
  isOpening = false;
}

async function fill(frame: FrameId, Content: ComponentType<ContentProps>): Promise<void> {
  const [child, view] = [children.get(frame), viewOf(frame)];
  if (!child || !view) return;
  child.root?.unmount();
  const page = view.document;
  page.open();
  page.write('<!doctype html><html lang="en"><title>Mullion</title>');
  page.close();
  view.addEventListener('pagehide', () => {
    // A page that unloads takes the listeners off all that is in it, which would leave its terminals deaf.
    child.root?.unmount();
    tellMain({ type: 'emptied', frame });
  });
  applyTheme(view);
  await copyStyles(page);
  if (viewOf(frame) !== view) return;

  const root = createRoot(page.body.appendChild(page.createElement('div')));
  child.root = root;
  flushSync(() => root.render(<Content frame={frame} view={view} />));
  tellMain({ type: 'filled', frame });
}

function applyTheme(view: DomWindow): void {
  view.document.documentElement.dataset.theme = useAppearance.getState().theme;
}

/** Main destroys the native window. */
function release(frame: FrameId): void {
  children.get(frame)?.root?.unmount();
  children.delete(frame);
  noteClosedWindow();
}
