import { expect, test } from 'vitest';
import { exportOf } from '../../src-main/journal/export';
import { attachedWindows, attachmentOf } from '../../src-main/model/foreign/queries';
import { sameRect } from '../../src-main/model/geometry';
import { isReachable } from '../../src-main/model/monitors';
import { QUIET_MS } from '../../src-main/model/reconcile/incidents';
import { LAPTOP, MONITOR_SETS, WIDE, rect } from './support/fixtures';
import { commands, faults, play } from './support/moves';
import { RELIABLE, Simulation } from './support/simulation';

const [EDITOR, STRANGER] = [901, 902];
const FAR = { x: WIDE.bounds.x + 200, y: WIDE.bounds.y + 100, width: 700, height: 500 };
const RUNS = Number(process.env.MULLION_SIM_RUNS ?? 8);

function withEditor(more = {}, seed = 1) {
  const sim = new Simulation({ seed });
  const { tab } = sim.openTab({ task: 'web' });
  const task = Object.values(sim.state.tasks).find(({ name }) => name === 'web')!.id;
  sim.foreign.open(EDITOR, FAR, more);
  sim.foreign.open(STRANGER, FAR);
  sim.run();
  sim.dispatch({ kind: 'attachWindow', nativeId: EDITOR, task });
  sim.run();
  return { sim, task, tab, editor: () => sim.foreign.windows.get(EDITOR)! };
}

test('an attached window is rescued and returned, and no other is moved', () => {
  const { sim, editor } = withEditor();
  sim.os.setMonitors([LAPTOP]);
  sim.run();
  expect(isReachable([LAPTOP], editor().bounds)).toBe(true);
  expect(sim.alarms).toMatchObject([{ kind: 'MonitorChanged', nativeId: EDITOR, outcome: 'repaired' }]);
  sim.os.setMonitors([LAPTOP, WIDE]);
  sim.run();
  expect(editor().bounds).toEqual(FAR);
  expect(sim.foreign.moved).toEqual([EDITOR, EDITOR]);
});

test('a window that was minimised during an unplug is rescued when it is restored', () => {
  const { sim, editor } = withEditor({ shown: false });
  sim.os.setMonitors([LAPTOP]);
  sim.run();
  expect(sim.foreign.moved).toEqual([]);
  sim.foreign.change(EDITOR, { shown: true });
  sim.run();
  expect(isReachable([LAPTOP], editor().bounds)).toBe(true);
});

test("the operator's move is adopted and logged, and is where the window returns to", () => {
  const { sim, editor } = withEditor();
  const moved = { ...FAR, x: FAR.x + 300 };
  sim.foreign.change(EDITOR, { bounds: moved });
  sim.run();
  expect(sim.drifts).toMatchObject([{ kind: 'BoundsDiverged', nativeId: EDITOR, outcome: 'adopted' }]);
  for (const monitors of [[LAPTOP], [LAPTOP, WIDE]]) {
    sim.os.setMonitors(monitors);
    sim.run();
  }
  expect(editor().bounds).toEqual(moved);
});

test('a window that refuses wins', () => {
  const { sim } = withEditor();
  sim.foreign.stubborn.add(EDITOR);
  sim.dispatch({ kind: 'moveAttachedWindow', nativeId: EDITOR, bounds: { x: 10 } });
  sim.run(60_000);
  expect(sim.foreign.moved).toHaveLength(2);
  expect(attachmentOf(sim.state, EDITOR)?.bounds).toEqual(FAR);

  sim.os.setMonitors([LAPTOP]);
  sim.run(60_000);
  expect(sim.alarms).toContainEqual(expect.objectContaining({ kind: 'OffMonitor', outcome: 'gave-up' }));
  sim.effects = [];
  sim.run(60_000);
  expect(sim.emitted('placeForeign')).toEqual([]);
});

test('size limits and steps are respected, and are no drift', () => {
  const { sim, editor } = withEditor({ minimum: { width: 600, height: 20 }, step: { width: 6, height: 13 } });
  const { x, width } = LAPTOP.workArea;
  const bounds = { x: x + width - 300, y: 100, width: 300, height: 400 };
  sim.dispatch({ kind: 'moveAttachedWindow', nativeId: EDITOR, bounds });
  sim.run();
  expect(editor().bounds).toEqual({ x: x + width - 600, y: 100, width: 600, height: 390 });
  expect([sim.drifts, sim.foreign.moved]).toEqual([[], [EDITOR]]);
});

test('a new window of the same process with the same native id is not the old one', () => {
  const { sim } = withEditor();
  sim.foreign.open(EDITOR, FAR);
  sim.dispatch({ kind: 'moveAttachedWindow', nativeId: EDITOR, bounds: { x: 10 } });
  sim.run();
  expect([attachedWindows(sim.state), sim.foreign.moved]).toEqual([[], []]);
});

test('attached windows come forward when focus enters their task', () => {
  const { sim, tab } = withEditor();
  expect(sim.emitted('raiseForeign')).toEqual([]);
  sim.dispatch({ kind: 'select', tab, focusRequest: 'operator', raise: true });
  sim.run();
  const raised = sim.effects.filter(({ kind }) => kind.startsWith('raise'));
  expect(raised).toMatchObject([{ kind: 'raiseForeign', nativeId: EDITOR }, { kind: 'raiseFrame' }]);
});

test('an attached window joins the kept tiling, floats when it is dragged out, and leaves no hole', () => {
  const { sim, editor } = withEditor({ minimum: { width: 20, height: 5000 } });
  const { window } = sim.openWindow(FAR);
  sim.dispatch({ kind: 'arrange', shape: 'columns', keep: true });
  sim.run(10_000);
  const half = WIDE.workArea.width / 2;
  expect([editor().bounds.width, sim.nativeOf(window).bounds.width]).toEqual([half, half]);
  expect(sim.foreign.moved).toEqual([EDITOR]);

  sim.foreign.change(EDITOR, { bounds: FAR });
  sim.run();
  expect([editor().bounds, sim.nativeOf(window).bounds]).toEqual([FAR, WIDE.workArea]);
});

test('an export holds no title and no name of an application', () => {
  const { sim } = withEditor();
  const text = JSON.stringify(exportOf({ start: sim.state, actions: [], drifts: [] }));
  expect(text).toContain(String(EDITOR));
  expect(text).not.toMatch(/secret|Editor/);
});

test(
  'attached windows converge once faults stop, and others are never moved',
  { timeout: RUNS * 10_000 },
  () => {
    for (let seed = 1; seed <= RUNS; seed++) {
      const { sim, editor } = withEditor({}, seed);
      const { clock, foreign } = sim;
      const anyPlace = () => rect(clock.between(0, 3000), clock.between(0, 600));
      const moves = [
        () => sim.dispatch({ kind: 'moveAttachedWindow', nativeId: EDITOR, bounds: anyPlace() }),
        () => sim.dispatch({ kind: 'arrange', shape: 'grid', monitor: 'all' }),
        () => foreign.change(EDITOR, { bounds: anyPlace() }),
        () => foreign.change(EDITOR, { shown: clock.chance(0.7) }),
        () => sim.dispatch({ kind: 'arrange', shape: 'columns', keep: true }),
        () => foreign.open(STRANGER, anyPlace()),
        () => sim.os.setMonitors(clock.pick(MONITOR_SETS)),
      ];
      sim.link = { drop: 0.2, repeat: 0.2, delayMs: 400 };
      play(sim, [...commands, ...faults, ...moves, ...moves], 40, { pauseMs: [0, 900] });
      sim.link = RELIABLE;
      sim.os.ignoredShows = 0;
      if (sim.os.monitors.length === 0) sim.os.setMonitors([LAPTOP]);
      foreign.change(EDITOR, { shown: true });
      sim.run(45_000);

      expect(sameRect(attachmentOf(sim.state, EDITOR)!.bounds, editor().bounds, 2), `seed ${seed}`).toBe(
        true,
      );
      expect(foreign.moved).not.toContain(STRANGER);
      expect(sim.drifts.filter(({ outcome }) => outcome === 'pending')).toEqual([]);
      sim.model.assertMirrored();
      sim.effects = [];
      sim.run(QUIET_MS);
      expect(sim.effects).toEqual([]);
    }
  },
);
