import { counted } from '../../src-main/shared/counted';
import { attempt } from '../host/commands';
import { showNotice } from '../host/notices';

export async function resumeAll(): Promise<void> {
  const { paused = [] } = (await attempt('pane.resume-all', {})) ?? {};
  if (paused.length > 0)
    showNotice(`${counted(paused.length, 'pane')} cannot resume. Go to each to choose how it starts.`);
}
