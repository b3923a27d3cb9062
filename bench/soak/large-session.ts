// A usual session, 20 panes in 2 windows, against one ten times its size.
import assert from 'node:assert/strict';
import type { App } from '../../e2e/support/app';
import { panesOf } from '../../e2e/support/state';
import {
  atMostTimes,
  type Figure,
  median,
  openMagentaTab,
  allocatedMb,
  repeat,
  settle,
  timeMs,
  timeMullionTearOff,
} from '../support';
import { assertPanesKept, count, type Soak, type Scenario } from './scenario';

const USUAL_WINDOWS = 2;
const SPLIT_TABS_IN_A_WINDOW = 5;
const TEAR_OFFS = 7;

async function fillWindow(app: App, index: number): Promise<void> {
  let window: string | undefined;
  for (let tabs = 0; tabs < SPLIT_TABS_IN_A_WINDOW; tabs++) {
    const opened = await app.run('tab.new', window ? { window } : { newWindow: true });
    const { pane } = await app.run('pane.split', { id: opened.pane });
    await app.waitForText(pane);
    window = opened.window;
  }
  await app.run('window.move', {
    id: window,
    x: 20 + index * 45,
    y: 40 + index * 15,
    width: 900,
    height: 600,
  });
}

async function openSession({ startApp, desktop }: Soak, windows: number) {
  const app = await startApp();
  const first = await app.window();
  const opening = await timeMs(() => repeat(windows, (index) => fillWindow(app, index)));
  await app.run('window.close', { id: first.id });
  const before = await app.state();
  assert.equal(before.windows.length, windows);

  await settle(app.processes());
  const memory = allocatedMb(app.processes());
  const listing = median(await repeat(21, () => timeMs(() => app.state())));
  await app.quit();
  const restart = await timeMs(() => app.start());
  await assertPanesKept(app, before);

  const { tab } = await openMagentaTab(app, before.windows[0].id);
  const tearOff = median(await repeat(TEAR_OFFS, () => timeMullionTearOff(desktop, app, tab)));
  await app.dispose();
  return { panes: panesOf(before).length, opening, memory, listing, restart, tearOff };
}

export const largeSession: Scenario = async (soak) => {
  const times = Math.max(2, soak.scaled(10));
  const usual = await openSession(soak, USUAL_WINDOWS);
  const large = await openSession(soak, USUAL_WINDOWS * times);
  const figure = (name: string, key: keyof typeof usual, unit: string, allowed = times): Figure => ({
    name: `  ${name}`,
    value: large[key],
    unit,
    baseline: { name: `${usual.panes} panes`, value: usual[key] },
    target: atMostTimes(allowed),
  });
  return [
    count(`Panes in ${USUAL_WINDOWS * times} windows`, large.panes),
    figure('opening them', 'opening', 'ms'),
    figure('starting again', 'restart', 'ms'),
    figure('listing them', 'listing', 'ms'),
    figure('memory', 'memory', 'MB'),
    figure('tear-off', 'tearOff', 'ms', 2),
  ];
};
