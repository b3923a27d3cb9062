import { expect, test } from 'vitest';
import { FrameInsets } from '../../src-main/desktop/observing/insets';

const BOUNDS = { x: 200, y: 150, width: 900, height: 600 };
const PADDED = { x: 196, y: 150, width: 908, height: 604 };

test('measured insets come off a rectangle that Electron does not know of yet', () => {
  const insets = new FrameInsets();
  expect(insets.removeFrom(PADDED, BOUNDS)).toEqual(BOUNDS);
  expect(insets.removeFrom({ ...PADDED, height: 614 }, BOUNDS)).toEqual({ ...BOUNDS, height: 610 });
});

test.for([{ x: 195 }, { width: 910 }, { height: 700 }, { x: 199, width: 901 }])(
  'a move, a resize or rounding is not taken for insets: %o',
  (change) => {
    const native = { ...BOUNDS, ...change };
    expect(new FrameInsets().removeFrom(native, BOUNDS)).toEqual(native);
  },
);

test('insets are not taken off twice, once the probe reads them from the window', () => {
  const insets = new FrameInsets();
  insets.removeFrom(PADDED, BOUNDS);
  expect(insets.removeFrom(BOUNDS, BOUNDS)).toEqual(BOUNDS);
});
