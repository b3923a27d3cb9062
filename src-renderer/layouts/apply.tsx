import { createRoot } from 'react-dom/client';
import type { LayoutSummary } from '../../src-main/commands/windows/layout';
import { messageOf } from '../../src-main/shared/errors';
import { run } from '../host/commands';
import type { FrameInfo } from '../host/frame';
import { showNotice } from '../host/notices';
import { ConsentDialog } from './ConsentDialog';

/** Applies a layout, asking first if it is from elsewhere. False if it was declined. */
export async function askAndApply(frame: FrameInfo, name: string): Promise<boolean> {
  const layout = await run('layout.show', { name });
  if (!layout.trusted && !(await askConsent(frame, layout))) return false;
  // The fingerprint holds the consent to what was shown, even if the file has changed since.
  await run('layout.apply', { name, trust: true, fingerprint: layout.fingerprint, focus: true });
  return true;
}

/** The same, for a window that can show a failure as a notice. */
export function applyLayout(frame: FrameInfo, name: string): void {
  askAndApply(frame, name).catch((error: unknown) => showNotice(messageOf(error), 'error'));
}

/** It has a root of its own, so that it works in the quick launcher too, which has no shell. */
async function askConsent({ view }: FrameInfo, layout: LayoutSummary): Promise<boolean> {
  const holder = view.document.body.appendChild(view.document.createElement('section'));
  const root = createRoot(holder);
  const agreed = await new Promise<boolean>((answer) => {
    view.addEventListener('pagehide', () => answer(false), { once: true });
    root.render(<ConsentDialog layout={layout} onAnswer={answer} />);
  });
  root.unmount();
  holder.remove();
  return agreed;
}
