import { describe, expect, test } from 'vitest';
import { MoveHistory } from '../../src-main/journal/move-history';
import { moveEvent, parseMoveLine } from '../../src-main/journal/move-line';
import { placementOf } from '../../src-main/model/monitors';
import { describeMove, describeWindowMove } from '../../src-main/model/move-text';
import { placesAfter, placesOf, samePlace } from '../../src-main/model/moves';
import { LAPTOP, PORTRAIT, WIDE, movedTo, rect } from '../model/support/fixtures';
import { commands, faults, operatorMoves, play, startDrag } from '../model/support/moves';
import { Simulation, type Setup } from '../model/support/simulation';

const HOMES = [rect(2000, 100), rect(2900, 100), rect(3300, 800)];

function setUp(setup?: Setup, limit?: number) {
  const sim = new Simulation(setup);
  const history = new MoveHistory('run', limit);
  const apply = sim.model.apply.bind(sim.model);
  sim.model.apply = (action, now) => {
    const before = sim.state;
    const result = apply(action, now);
    history.add({ ...result, before, action, now }, new Date(now).toISOString(), now);
    return result;
  };
  const windows = HOMES.map((bounds) => sim.openWindow(bounds).window);
  /** What the history says of one thing that is done. */
  const told = (act: () => unknown) => {
    const known = history.all().length;
    act();
    sim.run(2000);
    return history.all().slice(known).map(describeMove);
  };
  return { sim, history, windows, told };
}

describe('one entry for each cause', () => {
  test.each([
    [[LAPTOP], 'Monitor 2 was unplugged: 3 windows moved'],
    [[LAPTOP, WIDE, PORTRAIT], 'Monitor 1 was plugged in'],
    [[LAPTOP, movedTo(WIDE, -2560, 0)], 'The monitors were rearranged: 3 windows moved'],
    [[LAPTOP, { ...WIDE, workArea: rect(1920, 48, 2560, 1300) }], 'A panel changed a work area'],
  ])('monitors %#', (monitors, text) => {
    const { sim, told } = setUp();
    expect(told(() => sim.os.setMonitors(monitors))).toEqual([text]);
  });

  test('an unplug and a replug are two, and one that went unobserved is one', () => {
    const { sim, told, history } = setUp();
    told(() => sim.os.setMonitors([LAPTOP]));
    expect(told(() => sim.os.setMonitors([LAPTOP, WIDE]))).toEqual([
      'Monitor 2 was plugged in: 3 windows moved',
    ]);
    const move = history.all().at(-1)!;
    expect(describeWindowMove(move, move.windows[0])).toMatch(
      /^From .* on monitor 1 to .* at 2000, 100 on monitor 2$/,
    );
    expect(told(() => [[LAPTOP], [LAPTOP, WIDE]].forEach((set) => sim.os.setMonitors(set)))).toEqual([
      'The monitors changed and changed back: 3 windows restored',
    ]);
  });

  test("Mullion's own moves", () => {
    const { sim, told, windows } = setUp();
    const [window] = windows;
    expect([
      ...told(() => sim.dispatch({ kind: 'arrange', shape: 'grid', monitor: 2 })),
      ...told(() => sim.dispatch({ kind: 'undoArrangement' })),
      ...told(() => sim.dispatch({ kind: 'sendWindow', window, to: 'left' })),
      ...told(() => [1, 2, 3].forEach((x) => sim.dispatch({ kind: 'moveWindow', window, bounds: { x } }))),
      ...told(() => sim.dispatch({ kind: 'closeWindow', window })),
      ...told(() => sim.dispatch({ kind: 'rendererLost' })),
    ]).toEqual([
      'Arranged in a grid: 3 windows moved',
      'An arrangement was undone: 3 windows moved',
      'Sent to the left half: 1 window moved',
      'Placed by a command or on the map: 1 window moved',
      'A window closed',
      'The renderer died: 3 windows restored',
    ]);
  });

  test('a kept tiling closes a hole within the entry of what closed, and lets go of a window that is put back', () => {
    const { sim, told, windows } = setUp();
    told(() => sim.dispatch({ kind: 'arrange', shape: 'columns', monitor: 2, keep: true }));
    expect(told(() => sim.dispatch({ kind: 'closeWindow', window: windows[2] }))).toEqual([
      'A window closed: 2 windows moved',
    ]);
    told(() =>
      sim.dispatch({
        kind: 'putBack',
        places: [{ window: windows[0], ...placementOf([LAPTOP, WIDE], HOMES[0]) }],
      }),
    );
    expect(sim.nativeOf(windows[0]).bounds).toEqual(HOMES[0]);
  });

  test('an attached window is in the same entries, and is put back', () => {
    const { sim, told, history } = setUp();
    const [task] = Object.keys(sim.state.tasks);
    told(() => [901, 902].forEach((id) => sim.foreign.open(id, rect(2100, 700))));
    expect([
      ...told(() => sim.dispatch({ kind: 'attachWindow', nativeId: 901, task })),
      ...told(() => sim.os.setMonitors([LAPTOP])),
      ...told(() => sim.os.setMonitors([LAPTOP, WIDE])),
      ...told(() => sim.foreign.change(901, { bounds: rect(2500, 300) })),
    ]).toEqual([
      "Another program's window was attached",
      'Monitor 2 was unplugged: 4 windows moved',
      'Monitor 2 was plugged in: 4 windows moved',
      'Moved by you or another program: 1 window moved',
    ]);
    const [{ window, from }] = history.all().at(-1)!.windows;
    told(() =>
      sim.dispatch({ kind: 'putBack', places: [{ window, ...placementOf([LAPTOP, WIDE], from!.bounds) }] }),
    );
    expect(sim.foreign.windows.get(901)!.bounds).toEqual(rect(2100, 700));
  });

  test('moves from outside, and their repairs', () => {
    const { sim, told, windows } = setUp();
    const frame = sim.frameOf(windows[0]);
    expect(told(() => sim.os.move(frame, rect(50, 50)))).toEqual([
      'Moved by you or another program: 1 window moved',
    ]);
    sim.dispatch({ kind: 'pinWindow', window: windows[0], pinned: true });
    expect(told(() => sim.os.move(frame, rect(90, 90)))).toEqual([
      expect.stringMatching(/pinned.*1 window restored/),
    ]);
    expect(told(() => sim.os.hide(frame))).toEqual(['Hidden by another program: 1 window restored']);
  });

  test('a drag is one, and none if it is cancelled', () => {
    const { sim, told, windows } = setUp();
    const drag = (end: 'dragCancelled' | 'dragReleased') => () => {
      startDrag(sim, sim.state.windows[windows[0]].activeTab);
      for (const x of [1500, 1400, 1300]) sim.dispatch({ kind: 'dragMoved', pointer: { x, y: 500 } });
      sim.dispatch({ kind: end, pointer: { x: 1300, y: 500 } });
    };
    expect(told(drag('dragCancelled'))).toEqual([]);
    expect(told(drag('dragReleased'))).toEqual(['Tabs or panes were moved: 1 window moved']);
  });
});

test('whatever happens, the history replays to the present, stays bounded, and reads back from its lines', () => {
  for (let seed = 1; seed <= 6; seed++) {
    const { sim, history } = setUp({ seed, tiles: seed % 3 === 0 }, 12);
    play(sim, [...commands, ...operatorMoves, ...faults], 40, { pauseMs: [0, 1500] });
    const moves = history.all();
    const [replayed, present] = [placesAfter(moves, moves.length - 1), placesOf(sim.state)];
    expect(moves.length).toBeLessThanOrEqual(12);
    expect([...replayed.keys()].sort()).toEqual([...present.keys()].sort());
    for (const [id, { place }] of present)
      expect(samePlace(replayed.get(id)!.place, place), `seed ${seed}`).toBe(true);
    for (const move of moves) {
      const line = JSON.stringify({ at: move.at, conn_id: move.conn_id, ...moveEvent(move) });
      expect(parseMoveLine(JSON.parse(line))).toEqual(move);
    }
  }
});

describe('putting back', () => {
  const formerly = (window: string, more = {}) => ({
    kind: 'putBack' as const,
    places: [{ window, ...placementOf([LAPTOP, WIDE], HOMES[0]), ...more }],
  });

  test('follows a monitor that was rearranged, leaves full screen, and can be undone', () => {
    const { sim, told, windows } = setUp();
    const [window] = windows;
    told(() => sim.os.move(sim.frameOf(window), rect(50, 50)));
    told(() => sim.os.change(sim.frameOf(window), { fullscreen: true }));
    told(() => sim.os.setMonitors([LAPTOP, movedTo(WIDE, -2560, 0)]));
    expect(told(() => sim.dispatch(formerly(window)))).toEqual(['Put back: 1 window moved']);
    expect(sim.nativeOf(window)).toMatchObject({ bounds: rect(-2480, 100), fullscreen: false });
    told(() => sim.dispatch({ kind: 'undoArrangement' }));
    expect(sim.nativeOf(window).bounds).toEqual(rect(50, 50));
  });

  test('restores a desktop and full screen', () => {
    const { sim, told, windows } = setUp();
    told(() => sim.dispatch(formerly(windows[1], { fills: 'fullscreen', desktop: 3 })));
    expect(sim.nativeOf(windows[1])).toMatchObject({ normal: HOMES[0], fullscreen: true, desktop: 3 });
  });

  test('is refused while that monitor is unplugged', () => {
    const { sim, told, windows } = setUp();
    told(() => sim.os.setMonitors([LAPTOP]));
    expect(() => sim.dispatch(formerly(windows[0]))).toThrow('a monitor that is not connected');
  });
});
