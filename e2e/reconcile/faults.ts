// Every kind of drift, caused from outside on a real X server, with the way to tell from that server that it
// has been repaired. The tests and the benchmark share these.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DriftKind } from '../../src-main/model/drift';
import { sameRect } from '../../src-main/model/geometry';
import { contains, type Rect } from '../support/geometry';
import { until } from '../support/wait';
import type { Scene } from './scene';

/** A fault that is ready to be injected. */
export interface Fault {
  inject(): unknown;
  /** When the fault began, if that was part of the way through `inject`. */
  beganAt?(): number;
  /** Resolves once the window system shows the repair. */
  repaired(): Promise<unknown>;
  /** Restores the session to how it was. */
  restore?(): Promise<unknown>;
}

type PrepareFault = (scene: Scene, window: string) => Promise<Fault>;

async function nativeWindowOf(scene: Scene, window: string): Promise<{ id: number; bounds: Rect }> {
  const id = await scene.nativeId(window);
  return { id, bounds: scene.desktop.screen.window(id)!.bounds };
}

/** In another native window than `old`, which is gone. */
async function untilRebuilt(scene: Scene, window: string, old: { id: number; bounds: Rect }): Promise<void> {
  await until('another native window', async () => (await scene.nativeId(window)) !== old.id);
  await scene.untilAt(window, (bounds) => sameRect(bounds, old.bounds, 2));
  await until('the old native window to go', () => !scene.desktop.screen.window(old.id));
}

async function resizePool({ app }: Scene, size: number): Promise<void> {
  writeFileSync(join(app.home, 'settings.json'), JSON.stringify({ welcome: false, poolSize: size }));
  await app.until(`a pool of ${size}`, ({ pool }) => pool.size === size);
}

function openboxPid({ x }: Scene): number {
  return Number(/\d+/.exec(x('xprop', '-root', '_OPENBOX_PID')));
}

async function whileStopped<Result>(pid: number, work: () => Promise<Result>): Promise<Result> {
  process.kill(pid, 'SIGSTOP');
  try {
    return await work();
  } finally {
    process.kill(pid, 'SIGCONT');
  }
}

export const FAULTS: Record<DriftKind, PrepareFault> = {
  /**
   * Hides a new window before the app can observe it. Stopping Openbox and the app in turn makes that
   * deterministic.
   */
  async HiddenSinceOpen(scene) {
    const { app, desktop, x } = scene;
    const openbox = openboxPid(scene);
    const { size } = (await app.state()).pool;
    // A promoted window never raises this kind.
    await resizePool(scene, 0);
    const before = await app.state();
    const isNew = ({ id }: { id: string }) => !before.windows.some((window) => window.id === id);
    const isMapped = () => desktop.screen.window(hidden)?.mapped;
    let hidden: number;
    let shownAt: number;
    let opening: Promise<{ window: string }>;
    return {
      inject: () =>
        whileStopped(openbox, async () => {
          opening = app.run('tab.new', { newWindow: true });
          hidden = await app.until('a window to open', ({ windows }) => windows.find(isNew)?.nativeId);
          // It gets its native id in the same step that asks for it to be shown.
          shownAt = performance.now();
          await until('it to ask to be shown', () => /_NET_WM_USER_TIME/.test(x('xprop', '-id', hidden)));
          await whileStopped(before.pids.main, async () => {
            process.kill(openbox, 'SIGCONT');
            await until('Openbox to show it', isMapped);
            desktop.outside.unmap(hidden);
            await until('it to be hidden', () => !isMapped());
          });
        }),
      beganAt: () => shownAt,
      repaired: () => until('it to be shown again', isMapped),
      async restore() {
        await app.run('window.close', { id: (await opening).window });
        await resizePool(scene, size);
      },
    };
  },

  async HwndWithoutBrowser(scene, window) {
    const old = await nativeWindowOf(scene, window);
    return { inject: () => scene.app.kill('renderer'), repaired: () => untilRebuilt(scene, window, old) };
  },

  /** The window must be on the second monitor. */
  async MonitorChanged(scene, window) {
    const { bounds } = await nativeWindowOf(scene, window);
    const { monitors } = scene.desktop;
    const [first] = monitors.list();
    return {
      inject: () => monitors.unplug(1),
      repaired: () => scene.untilAt(window, (now) => contains(first!, now)),
      async restore() {
        monitors.plug(1);
        await scene.untilAt(window, (now) => sameRect(now, bounds, 2));
      },
    };
  },

  async BoundsDiverged(scene, window) {
    const { id, bounds } = await nativeWindowOf(scene, window);
    await scene.app.run('window.pin', { id: window });
    return {
      inject: () => scene.x('xdotool', 'windowmove', '--sync', id, 500, 400),
      repaired: () => scene.untilAt(window, (now) => sameRect(now, bounds, 2)),
      restore: () => scene.app.run('window.unpin', { id: window }),
    };
  },

  async OffMonitor(scene, window) {
    const { id, bounds } = await nativeWindowOf(scene, window);
    const screens = scene.desktop.monitors.list();
    const home = (await scene.app.window(window)).bounds;
    return {
      inject: () => scene.x('xdotool', 'windowmove', '--sync', '--', id, bounds.x, -200),
      repaired: () => scene.untilAt(window, (now) => screens.some((screen) => contains(screen, now))),
      restore: () => scene.app.run('window.move', { id: window, ...home }),
    };
  },

  async Unmapped(scene, window) {
    const { id, bounds } = await nativeWindowOf(scene, window);
    return {
      inject: () => scene.x('xdotool', 'windowunmap', '--sync', id),
      repaired: () => scene.untilAt(window, (now) => sameRect(now, bounds, 2)),
    };
  },

  async OrphanDestroy(scene, window) {
    const old = await nativeWindowOf(scene, window);
    return {
      inject: () => scene.desktop.outside.destroy(old.id),
      repaired: () => untilRebuilt(scene, window, old),
    };
  },

  /** Imitates a window manager that activates a window but leaves focus on its frame, with no event for Electron. */
  async FocusDiverged(scene, window) {
    const { app, x } = scene;
    const id = await scene.nativeId(window);
    const frame = Number(/Parent window id: (\w+)/.exec(x('xwininfo', '-children', '-id', id))![1]);
    const openbox = openboxPid(scene);
    return {
      inject: () =>
        whileStopped(openbox, async () => {
          x('xdotool', 'windowfocus', frame);
          x('xprop', '-root', '-f', '_NET_ACTIVE_WINDOW', '32x', '-set', '_NET_ACTIVE_WINDOW', id);
          await app.until('the model to follow', ({ focus }) => focus.window === window);
        }),
      repaired: () => until('it to have focus', () => Number(x('xdotool', 'getwindowfocus', '-f')) === id),
      restore: async () =>
        scene.activate((await app.state()).windows.find((other) => other.id !== window)!.id),
    };
  },

  async PoolStale(scene) {
    const { app, desktop } = scene;
    const [spare] = await scene.untilPoolIsFull();
    const isHidden = (id: number) => desktop.screen.window(id)?.mapped === false;
    return {
      inject: () => desktop.outside.destroy(spare!),
      repaired: () =>
        app.until('a new spare', ({ pool }) => {
          return (
            !pool.nativeIds.includes(spare!) && pool.ready === pool.size && pool.nativeIds.every(isHidden)
          );
        }),
    };
  },
};
