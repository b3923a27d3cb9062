import { setTimeout as sleep } from 'node:timers/promises';
import type { Point } from './geometry';
import { until } from './wait';

export type Button = 'left' | 'middle' | 'right';

/** What a platform must offer. Events go through the window system, as a real mouse's and keyboard's do. */
export interface Devices {
  pointer(): Point;
  moveTo(point: Point): void;
  button(button: Button, down: boolean): void;
  /** As programs see it, where that can lag behind the device. */
  isDown?(button: Button): boolean;
  /** One notch; 1 is down, -1 is up. */
  wheel(direction: 1 | -1): void;
  /** A character, or a name as in `KeyboardEvent.key`. */
  key(name: string, down: boolean): void;
  type(text: string): void;
}

// A mouse reports at 125 Hz.
const REPORT_MS = 8;
const DRAG_STEPS = 8;

/** The real pointer and keyboard, in screen pixels. */
export class Input {
  private readonly heldButtons = new Set<Button>();
  private readonly heldKeys = new Set<string>();

  constructor(private readonly devices: Devices) {}

  position(): Point {
    return this.devices.pointer();
  }

  /** Jumps there, or with `steps` moves gradually. */
  async move(to: Point, { steps = 1 } = {}): Promise<void> {
    const from = steps > 1 ? this.position() : to;
    for (let step = 1; step <= steps; step++) {
      const along = (start: number, end: number) => Math.round(start + ((end - start) * step) / steps);
      this.devices.moveTo({ x: along(from.x, to.x), y: along(from.y, to.y) });
      if (steps > 1) await sleep(REPORT_MS);
    }
  }

  async press(button: Button = 'left'): Promise<void> {
    this.heldButtons.add(button);
    this.devices.button(button, true);
  }

  async release(button: Button = 'left'): Promise<void> {
    this.heldButtons.delete(button);
    this.devices.button(button, false);
    // An X window manager freezes the pointer at each press until it has seen it, and keys would overtake the click.
    await until('the click to be delivered', () => !this.devices.isDown?.(button), { intervalMs: 1 });
  }

  async click(at: Point, { button = 'left' as Button, count = 1 } = {}): Promise<void> {
    await this.move(at);
    for (let clicks = 1; clicks < count; clicks++) {
      for (const down of [true, false]) this.devices.button(button, down);
      // Chromium takes two presses in one millisecond for the same one.
      await sleep(REPORT_MS);
    }
    await this.press(button);
    await this.release(button);
  }

  /** With `hold` the button stays down, so that a test can assert and then `release`. */
  async drag(from: Point, to: Point, { hold = false, steps = DRAG_STEPS } = {}): Promise<void> {
    await this.move(from);
    await this.press();
    await this.move(to, { steps });
    if (!hold) await this.release();
  }

  /** Positive notches scroll down. */
  async wheel(at: Point, notches: number): Promise<void> {
    await this.move(at);
    for (let turned = 0; turned < Math.abs(notches); turned++) this.devices.wheel(notches > 0 ? 1 : -1);
  }

  /** One key or chord, written as for Playwright: `Escape`, `Control+Shift+T`, `Alt+ArrowLeft`. */
  async key(chord: string): Promise<void> {
    const keys = chord.split(/\+(?!$)/);
    for (const key of keys) await this.keyDown(key);
    for (const key of keys.toReversed()) await this.keyUp(key);
  }

  async keyDown(key: string): Promise<void> {
    this.heldKeys.add(key);
    this.devices.key(key, true);
  }

  async keyUp(key: string): Promise<void> {
    this.heldKeys.delete(key);
    this.devices.key(key, false);
  }

  /** A newline presses Enter. */
  async type(text: string): Promise<void> {
    for (const [index, line] of text.split('\n').entries()) {
      if (index > 0) await this.key('Enter');
      if (line) this.devices.type(line);
    }
  }

  /** Releases whatever a failed test left pressed. */
  async releaseAll(): Promise<void> {
    for (const button of this.heldButtons) await this.release(button);
    for (const key of this.heldKeys) await this.keyUp(key);
  }
}
