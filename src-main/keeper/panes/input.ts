// Encodes the text and keys that scripts send to a pane, as chunks for its input queue.
import type { IModes } from '@xterm/headless';
import { MullionError } from '../../shared/errors';
import { safeToPaste } from '../../shared/paste';
import type { Chunk } from '../pty/input-queue';

/** Agents treat an Enter that arrives together with text as part of a paste. */
const ENTER_PAUSE_MS = 30;
/** Longer than programs wait to tell Escape from the start of a sequence, and Enter from part of a paste. */
const KEY_PAUSE_MS = 100;
const CURSOR_KEY = /^\x1b\[([A-DFH])$/;

const chunk = (text: string, pauseMs = 0): Chunk => ({ bytes: Buffer.from(text), pauseMs });

export function typeChunks(text: string, enter: boolean): Chunk[] {
  return enter ? [chunk(text), chunk('\r', text ? ENTER_PAUSE_MS : 0)] : [chunk(text)];
}

export function keyChunks(key: string, { applicationCursorKeysMode }: IModes): Chunk[] {
  return [chunk(applicationCursorKeysMode ? key.replace(CURSOR_KEY, '\x1bO$1') : key, KEY_PAUSE_MS)];
}

export function pasteChunks(text: string, { bracketedPasteMode }: IModes): Chunk[] {
  const lines = safeToPaste(text).replace(/\r?\n/g, '\r');
  if (bracketedPasteMode) return [chunk(`\x1b[200~${lines}\x1b[201~`)];
  if (!lines.includes('\r')) return [chunk(lines)];
  throw new MullionError(
    'no-bracketed-paste',
    'The program would take each line for a prompt of its own. Send one line.',
  );
}
