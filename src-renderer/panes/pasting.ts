// What a pane gets when something is pasted into it or dropped on it.
import { paneOf } from '../../src-main/model/queries';
import type { PaneId } from '../../src-main/model/state';
import { isRemote } from '../../src-main/shared/is-remote';
import { IMAGE_TYPES, MAX_IMAGE_BYTES } from '../../src-main/shared/paste';
import { quotePath } from '../../src-main/shared/shell-words';
import { attempt } from '../host/commands';
import { showNotice } from '../host/notices';
import { sharedState } from '../host/shared-state';
import { terminals } from '../terminal';

/** From the preload script. It gives an empty path for an image that is only on the clipboard. */
const { pathOfFile } = globalThis as unknown as { pathOfFile: (file: File) => string };

/** Files come before text, since a file manager offers both. Text comes before an image, since a spreadsheet does. */
export function receiveTransfer(pane: PaneId, data: DataTransfer, isDrop: boolean): void {
  if (isDrop) void attempt('pane.select', { id: pane });
  const files = [...data.files];
  const paths = files.map((file) => pathOfFile(file)).filter(Boolean);
  const text = data.getData('text/plain');
  const [image] = files;
  if (!image || (paths.length === 0 && text && !isDrop)) return terminals.paste(pane, text);
  if (isRemote(paneOf(sharedState(), pane).cwd))
    return showNotice('This pane is on another host, which cannot read the files of this machine.', 'error');
  if (paths.length > 0) pastePaths(pane, paths);
  else void pasteImage(pane, image);
}

function pastePaths(pane: PaneId, paths: string[]): void {
  if (paths.some((path) => /\p{Cc}/u.test(path)))
    return showNotice('A path that holds a control character cannot be pasted.', 'error');
  const program = sharedState().panes[pane]?.program ?? '';
  terminals.paste(pane, paths.map((path) => `${quotePath(path, program)} `).join(''));
}

async function pasteImage(pane: PaneId, image: File): Promise<void> {
  const type = IMAGE_TYPES.find((name) => image.type === `image/${name}`);
  if (!type) return showNotice(`"${image.name}" is not a file on this machine. Save it first.`, 'error');
  if (image.size > MAX_IMAGE_BYTES)
    return showNotice(`An image over ${MAX_IMAGE_BYTES / 2 ** 20} MiB cannot be pasted.`, 'error');
  const bytes = new Uint8Array(await image.arrayBuffer()) as Uint8Array & { toBase64(): string };
  const saved = await attempt('ui.save-image', { type, base64: bytes.toBase64() });
  if (saved) pastePaths(pane, [saved.path]);
}
