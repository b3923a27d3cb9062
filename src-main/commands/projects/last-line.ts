import type { PaneId } from '../../model/state';
import { isDivider } from '../../shared/divider';
import type { App } from '../app-context';

const LINES_SEARCHED = 20;
const MAX_LENGTH = 240;
const BOX_DRAWING = /[\u2500-\u259f]/g;

/** The last line with a letter or digit. Full-screen agents end in separators, boxes and empty prompts. */
export function lastLineIn(text: string): string {
  const line = text.split('\n').findLast((each) => /[\p{L}\p{N}]/u.test(each) && !isDivider(each)) ?? '';
  return line.replace(BOX_DRAWING, ' ').replace(/\s+/g, ' ').trim().slice(0, MAX_LENGTH);
}

export async function lastLineOf(app: App, pane: PaneId): Promise<string> {
  // The pane may not have started yet, or have closed just now.
  const text = await app
    .keeper()
    ?.read(pane, LINES_SEARCHED)
    .catch(() => '');
  return lastLineIn(text ?? '');
}
