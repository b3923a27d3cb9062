import type { ChildProcess } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Desktop, OtherProgram, WindowManager } from '../desktop-types';
import { Input } from '../input';
import { endChild, killAll, processTree } from '../processes';
import { until } from '../wait';
import { x11Devices } from './devices';
import { X11Monitors } from './monitors';
import { x11Outside, x11Screen } from './screen';
import { startWindowManager, startXorg } from './server';
import { spawnTied, toolsFor } from './tools';
import { Xlib } from './xlib';

const POINTER_AT_REST = { x: 2, y: 1070 };

export async function startX11Desktop(windowManager: WindowManager): Promise<Desktop> {
  const folder = mkdtempSync(join(tmpdir(), 'mullion-desktop-'));
  const { display, server } = await startXorg(folder);
  const run = toolsFor(display);
  const monitors = new X11Monitors(run);
  monitors.reset();
  const manager =
    windowManager === 'none' ? null : await startWindowManager(windowManager, { folder, display, run });

  const xlib = new Xlib(display);
  const input = new Input(x11Devices(xlib, run));
  const screen = x11Screen(xlib, run);
  const outside = x11Outside(run);
  const others: ChildProcess[] = [];
  const endOthers = () => Promise.all(others.splice(0).map(endChild));
  await input.move(POINTER_AT_REST);

  async function openOtherProgram({ x, y } = { x: 1500, y: 850 }): Promise<OtherProgram> {
    const cwd = mkdtempSync(join(folder, 'other-'));
    const script = 'echo $WINDOWID > id; exec cat > typed';
    const xterm = spawnTied(['xterm', '-geometry', `40x8+${x}+${y}`, '-e', 'sh', '-c', script], {
      cwd,
      env: { PATH: process.env.PATH, DISPLAY: display, LC_ALL: 'C.UTF-8' },
    });
    others.push(xterm);
    const id = await until('xterm to open', () => Number(readFileSync(join(cwd, 'id'), 'utf8')));
    await until('xterm to show', () => screen.window(id)?.mapped);
    if (manager) {
      await until('xterm to have focus', () => {
        if (screen.foreground() !== id) outside.activate(id);
        return screen.foreground() === id;
      });
    }
    return { id, typed: () => readFileSync(join(cwd, 'typed'), 'utf8'), close: () => endChild(xterm) };
  }

  return {
    env: { DISPLAY: display, XDG_SESSION_TYPE: 'x11' },
    serverPid: server.pid,
    input,
    screen,
    outside,
    monitors,
    openOtherProgram,
    async reset() {
      await input.releaseAll();
      await endOthers();
      monitors.reset();
      if (manager) outside.switchDesktop(0);
      await input.move(POINTER_AT_REST);
    },
    async stop() {
      xlib.close();
      await endOthers();
      // With its descendants, or the message bus that xfwm4 runs on would stay.
      if (manager) await killAll(processTree(manager.pid!));
      await endChild(server);
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
