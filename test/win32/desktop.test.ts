// The probe and the tests' own pointer driver, each verifying the other on real windows of other processes.
import koffi from 'koffi';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { centre, offset } from '../../e2e/support/geometry';
import { until } from '../../e2e/support/wait';
import { openWin32Desktop } from '../../e2e/support/win32/desktop';
import { user32 } from '../../e2e/support/win32/user32';
import { openWin32Probe } from '../../native/win32/probe';
import { onWine } from './support';

const desktop = openWin32Desktop();
const { input, screen, outside } = desktop;
afterEach(() => desktop.reset());

const PeekMessageW = user32('PeekMessageW', 'iphiii');
const PM_REMOVE = 1;
const EVENT_SYSTEM_FOREGROUND = 3;

function openProbe() {
  const probe = openWin32Probe(koffi);
  onTestFinished(() => probe.close());
  return { probe, observe: (id: number) => probe.snapshot([id]).windows.get(id) };
}

test('the pointer lands on the exact pixel, on every monitor', async () => {
  for (const { x, y, width, height } of desktop.monitors.list()) {
    for (const [dx, dy] of [
      [0, 0],
      [333, 217],
      [width - 1, height - 1],
    ]) {
      await input.move({ x: x + dx, y: y + dy });
      await expect.poll(() => input.position()).toEqual({ x: x + dx, y: y + dy });
    }
  }
});

test('a click gives a window focus, and typing reaches it alone', async () => {
  const { probe } = openProbe();
  const first = await desktop.openOtherProgram({ x: 100, y: 100 });
  const second = await desktop.openOtherProgram({ x: 500, y: 100 });
  expect(probe.snapshot([]).foreground).toBe(second.id);

  await input.click(centre(screen.window(first.id)!.bounds));
  await expect.poll(() => probe.snapshot([]).foreground).toBe(first.id);
  await input.type('naïve x');
  for (const key of ['Backspace', 'Shift+a', 'ArrowLeft', '1', 'End', 'Enter']) await input.key(key);
  await expect.poll(first.typed).toBe('naïve 1A\n');
  expect(second.typed()).toBe('');
  const ours = (stack: number[]) => stack.filter((id) => id === first.id || id === second.id);
  expect(ours(screen.stacking())).toHaveLength(2);
  expect(ours(probe.snapshot([]).stacking)).toEqual(ours(screen.stacking()));
});

test('a drag holds the button down all the way, and the pixels show it', async () => {
  const { id, typed } = await desktop.openOtherProgram({ x: 100, y: 100 });
  const { bounds } = screen.window(id)!;
  await input.type(`${'wide '.repeat(4)}\n`.repeat(3));
  await expect.poll(() => typed().split('\n').length).toBe(4);
  const colours = () => screen.capture(bounds).colours();
  await expect.poll(() => colours().length).toBeGreaterThan(1);

  // Dragging from below the text to above the window selects all of it, so typing replaces it.
  await input.drag(offset(bounds, bounds.width - 40, bounds.height - 20), offset(bounds, -20, -20));
  await input.type('replaced\n');
  await expect.poll(typed).toBe('replaced\n');
});

test('the probe follows a window that is moved, hidden, minimised, maximised and closed', async () => {
  const { observe } = openProbe();
  const { id } = await desktop.openOtherProgram({ x: 100, y: 100 });
  const { bounds } = observe(id)!;
  expect(observe(id)).toMatchObject({ mapped: true, minimised: false, maximised: false, fullscreen: false });
  expect(screen.taskbar()).toContain(id);

  await until('the window to move', () => {
    outside.move(id, { x: 400, y: 250 });
    return observe(id)!.bounds.x === bounds.x + 300;
  });
  expect(observe(id)!.bounds).toEqual({ ...bounds, ...offset(bounds, 300, 150) });
  outside.minimise(id);
  await expect.poll(() => observe(id)!.minimised).toBe(true);
  outside.maximise(id);
  await expect
    .poll(() => observe(id))
    .toMatchObject({ maximised: true, minimised: false, fullscreen: false });
  outside.unmap(id);
  await expect.poll(() => observe(id)!.mapped).toBe(false);
  expect(screen.taskbar()).not.toContain(id);
  outside.close(id);
  await expect.poll(() => observe(id)).toBeUndefined();
});

test('the probe calls back when the foreground changes', async () => {
  const { probe } = openProbe();
  const first = await desktop.openOtherProgram({ x: 100, y: 100 });
  await desktop.openOtherProgram({ x: 500, y: 100 });
  let calls = 0;
  probe.watch([first.id], () => calls++);
  outside.activate(first.id);
  // Wine 8 delivers window events, but raises none of its own.
  if (onWine) user32('NotifyWinEvent', 'iihii')(EVENT_SYSTEM_FOREGROUND, first.id, 0, 0);
  await until('the probe to call back', () => {
    // Electron runs a message loop. Node does not.
    while (PeekMessageW(Buffer.alloc(64), 0, 0, 0, PM_REMOVE));
    return calls;
  });
  expect(probe.snapshot([]).foreground).toBe(first.id);
});
