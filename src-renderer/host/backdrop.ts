import type { FrameId } from '../../src-main/model/state';
import type { DomWindow } from './frame';
import { sendToMain } from './port';

const INITIAL_DELAY_MS = 200;
/** A capture costs about ten milliseconds, and is on screen for no longer than that. */
const REFRESH_MS = 5000;

/** Asks main to keep a capture of a pre-rendered spare, to show until it paints. Returns a cleanup function. */
export function refreshOwnBackdrop(frame: FrameId, view: DomWindow): () => void {
  const capture = (): void => {
    timer = undefined;
    sendToMain({ type: 'backdrop', frame, from: frame });
  };
  let timer: ReturnType<typeof setTimeout> | undefined = setTimeout(capture, INITIAL_DELAY_MS);
  const changes = new view.MutationObserver(() => (timer ??= setTimeout(capture, REFRESH_MS)));
  changes.observe(view.document.documentElement, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
  });
  return () => {
    clearTimeout(timer);
    changes.disconnect();
  };
}
