// What scripts type into a pane, as pieces for its input queue.
import type { IModes } from '@xterm/headless';
import { MullionError } from '../../shared/errors';
import { safeToPaste } from '../../shared/paste';
import type { Piece } from '../pty/input-queue';

/** Agents take an Enter that arrives together with text for part of a paste. */
const ENTER_PAUSE_MS = 30;
/** Longer than programs wait to tell Escape from the start of a sequence, and Enter from part of a paste. */
const KEY_PAUSE_MS = 100;
const CURSOR_KEY = /^\x1b\[([A-DFH])$/;

const piece = (text: string, pauseMs = 0): Piece => ({ bytes: Buffer.from(text), pauseMs });

export function typed(text: string, enter: boolean): Piece[] {
  return enter ? [piece(text), piece('\r', text ? ENTER_PAUSE_MS : 0)] : [piece(text)];
}

export function pressed(key: string, { applicationCursorKeysMode }: IModes): Piece[] {
  return [piece(applicationCursorKeysMode ? key.replace(CURSOR_KEY, '\x1bO$1') : key, KEY_PAUSE_MS)];
}

export function pasted(text: string, { bracketedPasteMode }: IModes): Piece[] {
  const lines = safeToPaste(text).replace(/\r?\n/g, '\r');
  if (bracketedPasteMode) return [piece(`\x1b[200~${lines}\x1b[201~`)];
  if (!lines.includes('\r')) return [piece(lines)];
  throw new MullionError(
    'no-bracketed-paste',
    'The program would take each line for a prompt of its own. Send one line.',
  );
}
