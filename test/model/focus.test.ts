import { describe, expect, test } from 'vitest';
import { focusedWindowBelongsToTask, terminalTabOf, waitingPanes } from '../../src-main/model/queries';
import { paneStatus, rect } from './support/fixtures';
import { Simulation } from './support/simulation';

function twoTasks() {
  const sim = new Simulation();
  const [own, other] = ['own', 'other'].map((name, index) => {
    const { window, tab, panes } = sim.openWindow(rect(900 * index, 0), { task: name });
    return { window, tab, pane: panes[0], task: terminalTabOf(sim.state, tab).task };
  });
  const focus = (window: string | null) => {
    sim.os.focus(window && sim.frameOf(window));
    sim.run();
  };
  const belongs = () => focusedWindowBelongsToTask(sim.state, own.task);
  const ring = (pane: string, at: number) =>
    sim.dispatch({
      kind: 'paneReported',
      paneStatus: paneStatus(pane, { attention: { at, message: `At ${at}` } }),
    });
  return { sim, own, other, focus, belongs, ring };
}

describe('the focused window belongs to a task', () => {
  test('not when another program has focus', () => {
    const { own, focus, belongs } = twoTasks();
    focus(own.window);
    focus(null);
    expect(belongs()).toBe(false);
  });

  test('when that task owns it', () => {
    const { own, focus, belongs } = twoTasks();
    focus(own.window);
    expect(belongs()).toBe(true);
  });

  test('not when another task owns it', () => {
    const { other, focus, belongs } = twoTasks();
    focus(other.window);
    expect(belongs()).toBe(false);
  });

  test('not when it is a hub, though a tab of the task is behind the view', () => {
    const { sim, own, focus, belongs } = twoTasks();
    focus(own.window);
    sim.dispatch({ kind: 'openView', view: 'drift', window: own.window, focusRequest: 'operator' });
    expect(sim.state.focus.window).toBe(own.window);
    expect(belongs()).toBe(false);
  });

  test('not when it is the overlay', () => {
    const { sim, own, focus, belongs } = twoTasks();
    focus(own.window);
    const overlay = sim.dispatch({ kind: 'openOverlay', near: { x: 0, y: 0 } });
    sim.run();
    expect(sim.state.focus.window).toBe(overlay);
    expect(belongs()).toBe(false);
  });

  test('not once it has been removed, even if a stale id or a late report names it', () => {
    const { sim, own, focus, belongs } = twoTasks();
    focus(own.window);
    const frame = sim.frameOf(own.window);
    sim.dispatch({ kind: 'closeWindow', window: own.window });
    sim.dispatch({ kind: 'focusChanged', frame });
    expect(belongs()).toBe(false);
    const stale = { ...sim.state, focus: { ...sim.state.focus, window: own.window } };
    expect(focusedWindowBelongsToTask(stale, own.task)).toBe(false);
  });
});

describe('a pane that asks for focus', () => {
  test('gets it while its task has focus', () => {
    const { sim, own, other, focus } = twoTasks();
    focus(own.window);
    expect(
      sim.dispatch({ kind: 'focusWindow', window: other.window, focusRequest: { pane: own.pane } }),
    ).toBe(true);
    sim.run();
    expect(sim.os.foreground).toBe(sim.frameOf(other.window));
  });

  test.each(['another task', 'another program'])('is marked for attention while %s has focus', (holder) => {
    const { sim, own, other, focus } = twoTasks();
    const focused = holder === 'another task' ? other.window : null;
    focus(focused);
    const focusRequest = { pane: own.pane };
    expect(sim.dispatch({ kind: 'focusWindow', window: own.window, focusRequest })).toBe(false);
    sim.openTab({ window: other.window, focusRequest });
    sim.openTab({ newWindow: true, focusRequest });
    sim.run();
    expect(sim.state.focus.window).toBe(focused);
    expect(sim.state.windows[other.window].activeTab).toBe(other.tab);
    expect(waitingPanes(sim.state)).toMatchObject([{ id: own.pane }]);
    expect(sim.emitted('notify')).toHaveLength(1);
  });

  test('cannot switch the tab that the operator is typing in', () => {
    const { sim, own, other, focus } = twoTasks();
    const { tab } = sim.openTab({ window: other.window });
    focus(other.window);
    expect(sim.dispatch({ kind: 'select', tab, focusRequest: { pane: own.pane }, raise: false })).toBe(false);
    expect(sim.state.windows[other.window].activeTab).toBe(other.tab);
  });
});

describe('attention', () => {
  test('queues the longest-waiting first, and a second bell keeps its place', () => {
    const { sim, own, other, ring } = twoTasks();
    ring(other.pane, 1);
    ring(own.pane, 2);
    ring(other.pane, 3);
    expect(waitingPanes(sim.state).map(({ attention }) => attention?.message)).toEqual(['At 3', 'At 2']);
    expect(sim.emitted('notify').map(({ pane }) => pane)).toEqual([other.pane, own.pane]);
  });

  test('clears when the pane is focused, and a repeated report does not bring it back', () => {
    const { sim, own, focus, ring } = twoTasks();
    ring(own.pane, 1);
    focus(own.window);
    focus(null);
    ring(own.pane, 1);
    expect(waitingPanes(sim.state)).toEqual([]);
  });

  test('is not raised for the focused pane', () => {
    const { sim, own, focus, ring } = twoTasks();
    focus(own.window);
    ring(own.pane, 1);
    expect(waitingPanes(sim.state)).toEqual([]);
    expect(sim.emitted('notify')).toEqual([]);
  });
});

describe('a window that is rebuilt', () => {
  test('gets focus back if it had it', () => {
    const { sim, own, focus } = twoTasks();
    focus(own.window);
    sim.dispatch({ kind: 'rendererLost' });
    sim.run();
    expect(sim.os.foreground).toBe(sim.frameOf(own.window));
  });

  test('drops its pending focus request once the operator has gone to another program', () => {
    const sim = new Simulation();
    sim.os.ignoredShows = 1;
    const { window } = sim.openTab({ newWindow: true, focusRequest: 'operator' });
    sim.run(500);
    sim.os.focus(null);
    sim.run(3000);
    expect(sim.nativeOf(window).mapped).toBe(true);
    expect(sim.os.foreground).toBeNull();
  });
});

test('the overlay closes when it loses focus', () => {
  const { sim, focus } = twoTasks();
  const overlay = sim.dispatch({ kind: 'openOverlay', near: { x: 0, y: 0 } });
  sim.run();
  focus(null);
  expect(sim.state.windows[overlay]).toBeUndefined();
});
