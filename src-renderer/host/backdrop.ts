import type { FrameId } from '../../src-main/model/state';
import type { DomWindow } from './frame';
import { tellMain } from './port';

const FIRST_MS = 200;
/** A picture costs about ten milliseconds, and is on screen for no longer than that. */
const REFRESH_MS = 5000;

/** Has main keep a picture of a spare that is drawn already, to show as it appears. Returns the function that stops it. */
export function keepOwnBackdrop(frame: FrameId, view: DomWindow): () => void {
  const take = (): void => {
    timer = undefined;
    tellMain({ type: 'backdrop', frame, from: frame });
  };
  let timer: ReturnType<typeof setTimeout> | undefined = setTimeout(take, FIRST_MS);
  const changes = new view.MutationObserver(() => (timer ??= setTimeout(take, REFRESH_MS)));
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
