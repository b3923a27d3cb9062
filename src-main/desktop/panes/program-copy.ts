import type { App } from '../../commands/app-context';
import type { ProgramCopy } from '../../keeper/port';
import { focusedPane } from '../../model/queries';
import { counted } from '../../shared/counted';
import { MAX_COPY_BYTES, safeToPaste } from '../../shared/paste';

/** Sets the clipboard for a program, if it may. Returns what to tell the operator. */
export async function copyForProgram(
  { store, settings, electron }: App,
  copy: ProgramCopy,
): Promise<string | undefined> {
  // Focus may have moved since the keeper checked it.
  if (focusedPane(store.state)?.id !== copy.pane) return undefined;
  if (!settings.current.programsMayCopy)
    return 'A program tried to copy. The setting programsMayCopy is off.';
  if (copy.text === null)
    return `A program tried to copy over ${MAX_COPY_BYTES / 2 ** 20} MiB. Nothing was copied.`;
  // It may be pasted into a terminal that does not filter it.
  const text = safeToPaste(copy.text);
  if (!text) return undefined;
  await electron.writeClipboard(text);
  return `The program copied ${counted([...text].length, 'character')}.`;
}
