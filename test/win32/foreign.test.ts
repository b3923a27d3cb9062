// The probe's calls for other programs' windows, on real windows of other processes.
import koffi from 'koffi';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { openWin32Desktop } from '../../e2e/support/win32/desktop';
import { openWin32Probe } from '../../native/win32/probe';

const desktop = openWin32Desktop();
const { screen, outside } = desktop;
afterEach(() => desktop.reset());

const PLACE = { x: 300, y: 240, width: 640, height: 400 };

async function twoWindows() {
  const probe = openWin32Probe(koffi);
  onTestFinished(() => probe.close());
  const first = await desktop.openOtherProgram({ x: 100, y: 100 });
  const second = await desktop.openOtherProgram({ x: 500, y: 100 });
  const list = (except: number[] = []) =>
    probe.foreign.list(new Set(except)).filter(({ id }) => id === first.id || id === second.id);
  return { foreign: probe.foreign, first, second, list };
}

test('windows are listed front first, with their program, until they close', async () => {
  const { first, second, list } = await twoWindows();
  expect(list()).toMatchObject([
    { id: second.id, app: 'node', mark: 0, mapped: true, maximum: null },
    { id: first.id, bounds: { x: 100, y: 100, width: 320, height: 160 } },
  ]);
  expect(list([second.id])).toHaveLength(1);
  await first.close();
  await expect.poll(() => list().map(({ id }) => id)).toEqual([second.id]);
});

test('only a marked window is moved, and it does not take focus', async () => {
  const { foreign, first, second, list } = await twoWindows();
  foreign.mark(first.id, 2 ** 31 - 1);
  foreign.move(second.id, 2 ** 31 - 1, PLACE, false);
  foreign.move(first.id, 2 ** 31 - 1, PLACE, false);
  await expect.poll(list).toMatchObject([{ bounds: { x: 500 } }, { bounds: PLACE, mark: 2 ** 31 - 1 }]);
  expect(screen.foreground()).toBe(second.id);
  foreign.mark(first.id, 0);
  expect(list().map(({ mark }) => mark)).toEqual([0, 0]);
});

test('switching to a minimised window restores it', async () => {
  const { foreign, first, list } = await twoWindows();
  const isMinimised = () => list().find(({ id }) => id === first.id)?.minimised;
  outside.minimise(first.id);
  await expect.poll(isMinimised).toBe(true);
  foreign.activate(first.id);
  await expect.poll(isMinimised).toBe(false);
  await expect.poll(() => screen.foreground()).toBe(first.id);
});
