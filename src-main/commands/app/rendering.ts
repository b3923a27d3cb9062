// Which renderer draws the terminals, for `doctor` and `pane inspect`.
import { paneOf, windowOfTab } from '../../model/queries';
import type { PaneId } from '../../model/state';
import { runsOnCondaCopy } from '../../runtime/version';
import type { Settings } from '../../settings/schema';
import { counted } from '../../shared/counted';
import type { RenderingReport } from '../../shared/rendering';
import type { App } from '../app-context';
import type { Check } from './doctor-agents';

/** Null for a pane in a tab that is not selected, which nothing draws. */
export function rendererOf({ electron, store }: App, pane: PaneId): 'webgl' | 'dom' | null {
  const { tab } = paneOf(store.state, pane);
  if (windowOfTab(store.state, tab).activeTab !== tab) return null;
  return electron.rendering().webgl.includes(pane) ? 'webgl' : 'dom';
}

export function checkRenderer(report: RenderingReport, setting: Settings['renderer']): Check {
  const { domReason, device, overLimit } = report;
  const check = (status: Check['status'], detail: string): Check => ({ name: 'renderer', status, detail });
  if (setting === 'dom') return check('ok', 'dom, because the setting "renderer" says so');
  switch (domReason) {
    case null: {
      const why = setting === 'webgl' ? 'the setting "renderer" says so' : 'there is a GPU';
      const rest = overLimit > 0 ? `; dom in ${counted(overLimit, 'pane')} past the limit of contexts` : '';
      return check('ok', `webgl, because ${why}: ${device}${rest}`);
    }
    case 'starting':
      return check('ok', 'dom for now, because the app has only just started');
    case 'software':
      return check('ok', `dom, because WebGL would run in software here: ${device}`);
    case 'lost':
      return check('limited', 'dom for now, because a WebGL context was lost. It will be tried again.');
    case 'unavailable': {
      const why = runsOnCondaCopy()
        ? 'this Electron is the copy from conda-forge, which has no graphics libraries'
        : 'Chromium found no GPU that it can use';
      return setting === 'auto'
        ? check('ok', `dom, because ${why}`)
        : check('limited', `dom, because ${why}. If the setting "renderer" has just changed, restart.`);
    }
  }
}
