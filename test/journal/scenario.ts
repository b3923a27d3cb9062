import { Recording } from '../../src-main/journal/recording';
import { AGENT, LAPTOP, SHELL, paneStatus, rect } from '../model/support/fixtures';
import { Simulation } from '../model/support/simulation';

/**
 * A short session that uses every key in `stored-names.ts`. The code of 0.1.0 ran the same steps to write
 * `fixtures/drift-export-0.1.0.json`.
 */
export function recordScenario() {
  const sim = new Simulation({ poolSize: 0, monitors: [LAPTOP] });
  const frame = sim.frameOf(sim.first);
  const [pane] = sim.openTab({ splits: { leaf: AGENT }, task: 'api' }).panes;
  sim.dispatch({ kind: 'closeTab', tab: sim.openTab().tab });
  // The recording starts with one repaired drift and one unconfirmed one in the state.
  sim.os.hide(frame);
  sim.run(1000);
  sim.os.move(frame, rect(40, 50));
  sim.run(50);

  const recording = new Recording();
  const apply = sim.model.apply.bind(sim.model);
  sim.model.apply = (action, now) => {
    const before = sim.state;
    const result = apply(action, now);
    recording.add({ ...result, before, action, now });
    return result;
  };

  const report = (more: object) => sim.dispatch({ kind: 'paneReported', paneStatus: paneStatus(pane, more) });
  report({ attention: { at: 5, message: 'Done' } });
  report({ pid: null, exitCode: 1 });
  sim.dispatch({ kind: 'restartPane', pane, fresh: true });
  sim.openTab({ focusRequest: 'operator' });
  sim.run(300);
  sim.os.hide(frame);
  sim.run(1000);

  const splits = {
    direction: 'right',
    ratio: 0.5,
    first: { leaf: { pane } },
    second: { leaf: SHELL },
  } as const;
  const tabs = [{ title: null, task: null, splits }];
  const window = { monitor: 0, bounds: rect(900, 0), maximised: false, pinned: false, tabs, active: 0 };
  const windows = [
    window,
    { ...window, bounds: rect(0, 0), tabs: [{ title: null, view: 'drift' as const }] },
  ];
  sim.dispatch({ kind: 'applyLayout', namedLayout: { monitors: [], windows }, focusRequest: { pane } });
  const kept = [{ paneStatus: paneStatus('p-unknown'), recoveryInfo: { ...SHELL, name: 'brisk-otter' } }];
  sim.dispatch({ kind: 'keeperConnected', kept });
  sim.run(500);

  // This drift names a window whose id depends on every id generated before it.
  sim.lost.add('focusChanged');
  sim.os.focus(sim.frameOf(Object.keys(sim.state.windows)[1]));
  sim.os.layOut();
  sim.run(1000);
  return recording.snapshot(sim.state);
}
