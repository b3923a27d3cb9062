import koffi from 'koffi';
import type { Point, Rect } from '../geometry';
import { Picture } from '../picture';

const x11 = koffi.load('libX11.so.6');
const xtest = koffi.load('libXtst.so.6');

const XOpenDisplay = x11.func('void *XOpenDisplay(const char *name)');
const XCloseDisplay = x11.func('int XCloseDisplay(void *display)');
const XDefaultRootWindow = x11.func('ulong XDefaultRootWindow(void *display)');
const XSync = x11.func('int XSync(void *display, int discard)');
const XSetErrorHandler = x11.func('void *XSetErrorHandler(void *handler)');
const XStringToKeysym = x11.func('ulong XStringToKeysym(const char *name)');
const XKeysymToKeycode = x11.func('uint8 XKeysymToKeycode(void *display, ulong keysym)');
const XQueryPointer = x11.func(
  'int XQueryPointer(void *display, ulong window, void *, void *, _Out_ int *x, _Out_ int *y, void *, void *, _Out_ uint *mask)',
);
const XGetImage = x11.func(
  'void *XGetImage(void *display, ulong window, int x, int y, uint width, uint height, long planes, int format)',
);
const XDestroyImage = x11.func('int XDestroyImage(void *image)');
const XTestFakeMotionEvent = xtest.func(
  'int XTestFakeMotionEvent(void *, int screen, int x, int y, ulong delay)',
);
const XTestFakeButtonEvent = xtest.func(
  'int XTestFakeButtonEvent(void *, uint button, int down, ulong delay)',
);
const XTestFakeKeyEvent = xtest.func('int XTestFakeKeyEvent(void *, uint keycode, int down, ulong delay)');
const memcpy = koffi.load(null).func('void *memcpy(void *to, void *from, size_t bytes)');

const ImageHead = koffi.struct({
  width: 'int',
  height: 'int',
  xOffset: 'int',
  format: 'int',
  data: 'void *',
});
const ALL_PLANES = -1;
const Z_PIXMAP = 2;

// The default handler ends the process. With this one a failed call just returns null.
XSetErrorHandler(koffi.register(() => 0, koffi.pointer(koffi.proto('int', ['void *', 'void *']))));

/** Input and pixels over one connection, because starting a tool for each would take longer than a frame. */
export class Xlib {
  private readonly display: bigint;
  private readonly root: number;

  constructor(name: string) {
    this.display = XOpenDisplay(name);
    if (!this.display) throw new Error(`Cannot open display ${name}.`);
    this.root = XDefaultRootWindow(this.display);
  }

  /** As clients see it. `mask` has bit 7 + N set while button N is down. */
  pointer(): Point & { mask: number } {
    const [x, y, mask, unused] = [[0], [0], [0], Buffer.alloc(8)] as const;
    XQueryPointer(this.display, this.root, unused, unused, x, y, unused, unused, mask);
    return { x: x[0], y: y[0], mask: mask[0] };
  }

  moveTo({ x, y }: Point): void {
    XTestFakeMotionEvent(this.display, -1, x, y, 0);
    XSync(this.display, 0);
  }

  button(number: number, down: boolean): void {
    XTestFakeButtonEvent(this.display, number, Number(down), 0);
    XSync(this.display, 0);
  }

  /** Presses the key that bears this keysym, whatever shift level it is on. */
  key(keysym: string | number, down: boolean): void {
    const keycode = XKeysymToKeycode(
      this.display,
      typeof keysym === 'number' ? keysym : XStringToKeysym(keysym),
    );
    if (!keycode) throw new Error(`The keyboard has no key ${keysym}.`);
    XTestFakeKeyEvent(this.display, keycode, Number(down), 0);
    XSync(this.display, 0);
  }

  capture(region: Rect): Picture {
    const [x, y, width, height] = [region.x, region.y, region.width, region.height].map(Math.round) as Quad;
    const image = XGetImage(this.display, this.root, x, y, width, height, ALL_PLANES, Z_PIXMAP);
    if (!image) throw new Error(`${JSON.stringify(region)} is not wholly on the screen.`);
    const bytes = Buffer.allocUnsafe(width * height * 4);
    memcpy(bytes, koffi.decode(image, ImageHead).data, bytes.length);
    XDestroyImage(image);
    return new Picture(width, height, bytes);
  }

  close(): void {
    XCloseDisplay(this.display);
  }
}

type Quad = [number, number, number, number];
