import type { Terminal } from '@xterm/xterm';
import { characterWidthsOf } from '../../src-main/shared/emulation';

const SEQUENCE = /\p{RI}{2}|\p{ExtPict}(?:[\p{EMod}\ufe0f]|\u200d\p{ExtPict})+/gu;

/**
 * Outside mode 2027 a flag or a family takes several cells. The browser would draw it as one narrower glyph, and shift
 * the rest of the row, unless xterm knows of it. That slows the drawing of every row, so it waits for the first one.
 */
export function joinEmojiSequences(xterm: Terminal): void {
  const waiting = xterm.onRender(() => {
    if (!characterWidthsOf(xterm).hasSeenEmojiSequence) return;
    waiting.dispose();
    xterm.registerCharacterJoiner((text) =>
      Array.from(text.matchAll(SEQUENCE), ({ 0: match, index }) => [index, index + match.length]),
    );
  });
}
