import { type ChildProcess, spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Desktop, OtherProgram } from '../desktop-types';
import { Input } from '../input';
import { endChild } from '../processes';
import { until } from '../wait';
import { win32Devices } from './devices';
import { cannot, listMonitors, textOf, win32Outside, win32Screen } from './screen';

const OTHER_PROGRAM = fileURLToPath(new URL('other-program.js', import.meta.url));

/** The signed-in user's own desktop: do not move the mouse while tests run. */
export function openWin32Desktop(): Desktop {
  const input = new Input(win32Devices);
  const others: ChildProcess[] = [];
  const changeMonitors = cannot('change the monitors');

  async function openOtherProgram({ x, y } = { x: 600, y: 500 }): Promise<OtherProgram> {
    const program = spawn(process.execPath, [OTHER_PROGRAM, `${x}`, `${y}`], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    others.push(program);
    let printed = '';
    program.stdout.on('data', (text) => (printed += text));
    const id = await until('the other program to open', () => Number(printed));
    await until('the other program to have focus', () => {
      if (win32Screen.foreground() !== id) win32Outside.activate(id);
      return win32Screen.foreground() === id;
    });
    return {
      id,
      typed: () =>
        textOf(id)
          .replaceAll('\r\n', '\n')
          .replace(/[^\n]+$/, ''),
      close: () => endChild(program),
    };
  }

  async function reset(): Promise<void> {
    await input.releaseAll();
    await Promise.all(others.splice(0).map(endChild));
  }

  return {
    env: {},
    input,
    screen: win32Screen,
    outside: win32Outside,
    monitors: { list: listMonitors, unplug: changeMonitors, plug: changeMonitors, arrange: changeMonitors },
    openOtherProgram,
    reset,
    stop: reset,
  };
}
