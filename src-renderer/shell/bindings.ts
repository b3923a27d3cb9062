// The `bindings` setting: keys that run a command line.
import type { WindowId } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { showNotice } from '../host/notices';
import { sharedState } from '../host/shared-state';
import { activeContextOf } from '../palette/active-context';

export async function runBinding(line: string | string[], window: WindowId): Promise<void> {
  const result = await attempt('palette.run-line', {
    line,
    here: { ...activeContextOf(sharedState(), window) },
  });
  if (result?.text) showNotice(result.text);
}
