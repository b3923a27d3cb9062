import { execFileSync } from 'node:child_process';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { type Desktop, startDesktop, type WindowManager } from '../../e2e/support/desktop';
import { openProbe, type Probe } from '../../native';

const eventually = (read: () => unknown) => expect.poll(read, { interval: 5, timeout: 10_000 });

describe.runIf(process.platform === 'linux')('the X11 probe', () => {
  let desktop: Desktop;
  let probe: Probe;

  function under(manager: WindowManager) {
    beforeAll(async () => {
      desktop = await startDesktop(manager);
      probe = openProbe(desktop.env.DISPLAY);
    });
    afterEach(() => desktop.reset());
    afterAll(async () => {
      probe.close();
      await desktop.stop();
    });
  }
  const run = (tool: string, ...args: unknown[]) =>
    execFileSync(tool, args.map(String), { env: { ...process.env, ...desktop.env } });
  const observed = (id: number) => probe.snapshot([id]).windows.get(id);
  const open = async () => (await desktop.openOtherProgram({ x: 300, y: 200 })).id;
  const WITHDRAWN = { mapped: false, minimised: false, onCurrentDesktop: true };

  describe('under Openbox', () => {
    under('openbox');

    test('ignores a stale active window while the focus is parked with the manager', async () => {
      const id = await open();
      const [parking] = /0x\w+/.exec(String(run('xprop', '-root', '_NET_SUPPORTING_WM_CHECK')))!;
      run('xdotool', 'windowfocus', Number(parking));
      const foreground = () => {
        run('xprop', '-root', '-f', '_NET_ACTIVE_WINDOW', '32x', '-set', '_NET_ACTIVE_WINDOW', id);
        return probe.snapshot([]).foreground;
      };
      await eventually(foreground).toBeNull();
    });

    test('gives the manager, bounds inside the frame, the foreground and the stacking', async () => {
      const [back, front] = [await open(), await open()];
      expect(probe.windowManager()).toBe('Openbox');
      expect(probe.snapshot([back])).toEqual({
        foreground: front,
        stacking: [front, back],
        windows: new Map([
          [
            back,
            {
              mapped: true,
              minimised: false,
              maximised: false,
              fullscreen: false,
              desktop: 0,
              onCurrentDesktop: true,
              bounds: desktop.screen.window(back)!.bounds,
            },
          ],
        ]),
      });
    });

    test('leaves out a shadow that the window draws itself', async () => {
      const id = await open();
      const { x, y, width, height } = observed(id)!.bounds;
      run('xprop', '-id', id, '-f', '_GTK_FRAME_EXTENTS', '32c', '-set', '_GTK_FRAME_EXTENTS', '1,2,3,4');
      expect(observed(id)!.bounds).toEqual({ x: x + 1, y: y + 3, width: width - 3, height: height - 7 });
    });

    test('tells minimised, on another desktop, withdrawn and destroyed apart', async () => {
      const id = await open();
      desktop.outside.minimise(id);
      await eventually(() => observed(id)).toMatchObject({
        mapped: false,
        minimised: true,
        onCurrentDesktop: true,
      });
      desktop.outside.activate(id);
      await eventually(() => observed(id)).toMatchObject({ mapped: true, minimised: false });

      desktop.outside.sendToDesktop(id, 2);
      await eventually(() => observed(id)).toMatchObject({
        mapped: false,
        minimised: false,
        desktop: 2,
        onCurrentDesktop: false,
      });
      desktop.outside.switchDesktop(2);
      await eventually(() => observed(id)).toMatchObject({ mapped: true, onCurrentDesktop: true });

      run('wmctrl', '-k', 'on');
      await eventually(() => observed(id)).toMatchObject({ mapped: false, minimised: true });
      run('wmctrl', '-k', 'off');
      await eventually(() => observed(id)).toMatchObject({ mapped: true, minimised: false });

      desktop.outside.unmap(id);
      await eventually(() => observed(id)).toMatchObject(WITHDRAWN);
      desktop.outside.destroy(id);
      await eventually(() => observed(id)).toBeUndefined();
    });

    test('ignores a manager that calls a hidden window active', async () => {
      const id = await open();
      desktop.outside.unmap(id);
      await eventually(() => probe.snapshot([]).stacking).toEqual([]);
      run('xprop', '-root', '-f', '_NET_ACTIVE_WINDOW', '32x', '-set', '_NET_ACTIVE_WINDOW', id);
      expect(probe.snapshot([]).foreground).toBeNull();
    });

    test('reports where the pointer is', async () => {
      await desktop.input.move({ x: 2345, y: 678 });
      expect(probe.pointer!()).toEqual({ x: 2345, y: 678 });
    });

    test('observes maximised and full screen', async () => {
      const id = await open();
      desktop.outside.maximise(id);
      await eventually(() => observed(id)).toMatchObject({ maximised: true, fullscreen: false });
      run('wmctrl', '-i', '-r', id, '-b', 'add,fullscreen');
      await eventually(() => observed(id)).toMatchObject({
        fullscreen: true,
        bounds: desktop.monitors.list()[0],
      });
    });

    test('calls back after each kind of change, without polling', async () => {
      const [other, id] = [await open(), await open()];
      let latest = probe.snapshot([id]);
      probe.watch([id], () => (latest = probe.snapshot([id])));

      desktop.outside.move(id, { x: 2200, y: 300 });
      await eventually(() => latest.windows.get(id)?.bounds.x).toBeGreaterThanOrEqual(2200);
      desktop.outside.activate(other);
      await eventually(() => latest.foreground).toBe(other);
      desktop.outside.unmap(id);
      await eventually(() => latest.windows.get(id)).toMatchObject(WITHDRAWN);
      desktop.outside.destroy(id);
      await eventually(() => latest.windows.size).toBe(0);
    });
  });

  describe('under i3', () => {
    under('i3');

    test('tells a hidden workspace and the scratchpad from a withdrawn window', async () => {
      const id = await open();
      expect(probe.windowManager()).toBe('i3');
      run('i3-msg', 'focus output right');
      await eventually(() => probe.snapshot([]).foreground).not.toBe(id);
      expect(observed(id)).toMatchObject({ mapped: true, onCurrentDesktop: true });

      run('i3-msg', `[id=${id}] move to workspace 7; workspace 7; workspace 8`);
      await eventually(() => observed(id)).toMatchObject({
        mapped: false,
        minimised: false,
        onCurrentDesktop: false,
      });
      run('i3-msg', `[id=${id}] move scratchpad`);
      await eventually(() => observed(id)).toMatchObject({ mapped: false, minimised: true });
      run('i3-msg', 'scratchpad show');
      await eventually(() => observed(id)).toMatchObject({ mapped: true, minimised: false });
      desktop.outside.unmap(id);
      await eventually(() => observed(id)).toMatchObject(WITHDRAWN);
    });
  });

  describe('with no window manager', () => {
    under('none');

    test('reads the server alone', async () => {
      const [back, front] = [await open(), await open()];
      run('xdotool', 'windowfocus', back);
      expect(probe.windowManager()).toBeNull();
      expect(probe.snapshot([])).toMatchObject({ foreground: back, stacking: [front, back] });
      desktop.outside.unmap(front);
      expect(observed(front)).toMatchObject(WITHDRAWN);
    });

    test('stays silent for a new title and for a window no longer watched', async () => {
      const [dropped, kept] = [await open(), await open()];
      const [first, second] = [vi.fn(), vi.fn()];
      const delivered = async () => {
        probe.snapshot([]);
        await new Promise(setImmediate);
      };
      probe.watch([dropped, kept], first);
      probe.watch([kept, 0xdead], second);
      desktop.outside.move(dropped, { x: 10, y: 10 });
      run('xdotool', 'set_window', '--name', 'busy', kept);
      await delivered();
      expect(second).not.toHaveBeenCalled();

      desktop.outside.move(kept, { x: 10, y: 10 });
      await delivered();
      expect([first.mock.calls.length, second.mock.calls.length]).toEqual([0, 1]);
    });
  });

  test('says why it cannot work', async () => {
    expect(() => openProbe('')).toThrow('DISPLAY is not set');
    expect(() => openProbe('nonsense')).toThrow('Cannot connect to the X server at DISPLAY=nonsense');

    desktop = await startDesktop('none');
    probe = openProbe(desktop.env.DISPLAY);
    await desktop.stop();
    expect(() => probe.snapshot([1])).toThrow('was lost');
    probe.close();
  });
});
