import type { LayoutSummary } from '../../src-main/commands/windows/layout';
import { describeMissing } from '../../src-main/model/named-layout';
import { messageOf } from '../../src-main/shared/errors';
import { run } from '../host/commands';
import type { FrameInfo } from '../host/frame';
import { showNotice } from '../host/notices';
import { ask } from '../ui/ask';
import { ConsentDialog } from './ConsentDialog';

/** Applies a named layout, asking first if it is untrusted. Returns false if the operator declines. */
export async function askAndApply(frame: FrameInfo, name: string): Promise<boolean> {
  const layout = await run('layout.show', { name });
  if (!layout.trusted && !(await askConsent(frame, layout))) return false;
  // The fingerprint ties the consent to what was shown, even if the file has changed since.
  const { missing } = await run('layout.apply', {
    name,
    trust: true,
    fingerprint: layout.fingerprint,
    focus: true,
  });
  if (missing.length > 0)
    showNotice([`${layout.name} was applied in part.`, ...describeMissing(missing)].join(' '), 'error');
  return true;
}

/** Like `askAndApply`, but shows a failure as a notice. */
export function applyLayout(frame: FrameInfo, name: string): void {
  askAndApply(frame, name).catch((error: unknown) => showNotice(messageOf(error), 'error'));
}

function askConsent({ view }: FrameInfo, layout: LayoutSummary): Promise<boolean> {
  return ask(view, false, (answer) => <ConsentDialog layout={layout} onAnswer={answer} />);
}
