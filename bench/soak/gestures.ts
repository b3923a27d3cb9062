// Drags with the real pointer. Each waits for the app rather than for a time, and leaves the button down.
import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import type { App } from '../../e2e/support/app';
import type { Desktop } from '../../e2e/support/desktop';
import { centre, contains, offset, type Point, until } from '../support';

export async function raiseWindow({ screen, outside }: Desktop, app: App, tab: string): Promise<void> {
  const { nativeId } = await app.windowOf(tab);
  const isInFront = () => screen.foreground() === nativeId && screen.stacking()[0] === nativeId;
  if (isInFront()) return;
  outside.activate(nativeId!);
  await until('its window to be in front', isInFront);
}

export async function grab(desktop: Desktop, app: App, tab: string): Promise<void> {
  await raiseWindow(desktop, app, tab);
  const from = centre((await app.tab(tab)).rect);
  await desktop.input.drag(from, offset(from, 0, 14), { hold: true, steps: 2 });
  const drag = await app.until('the drag to start', (state) => state.drag);
  if (drag.tab !== tab)
    throw new Error(`The pointer took tab ${drag.tab}, which was drawn where ${tab} belongs.`);
}

export async function dragOut(desktop: Desktop, app: App, tab: string, to: Point): Promise<void> {
  const source = await app.windowOf(tab);
  await grab(desktop, app, tab);
  await desktop.input.move(to, { steps: 3 });
  await until('the tab to be in a window of its own', async () => (await app.windowOf(tab)).id !== source.id);
  await assertUnderPointer(app, tab, to);
}

/** The tab was grabbed near its middle, and must still be under the pointer. */
export async function assertUnderPointer(app: App, tab: string, pointer: Point): Promise<void> {
  await until('the tab to be under the pointer', async () => {
    const { rect } = await app.tab(tab);
    assert(contains(rect, pointer), `it is at ${inspect(rect)}, and the pointer at ${inspect(pointer)}`);
    return true;
  });
}

export async function dragOver({ input }: Desktop, app: App, window: string, along: number): Promise<void> {
  await input.move(offset((await app.window(window)).bounds, along, 18), { steps: 3 });
  await app.until('the strip to mark a place', ({ drag }) => drag?.target?.window === window);
}

export async function drop({ input }: Desktop, app: App): Promise<void> {
  await input.release();
  await app.until('the drag to end', ({ drag }) => !drag);
}
