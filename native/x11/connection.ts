import type { Koffi, Pointer } from '../koffi';
import type { PixelRect } from '../probe';
import { bindXcb, type Xcb } from './xcb';

/**
 * A request in flight. Calling it waits for the reply, and returns null when the window has gone.
 * Send many before reading any, and they share one round trip. Read each exactly once, or XCB keeps it.
 */
type Pending<Reply> = () => Reply | null;

/** An event, reduced to what the probe needs. `atom` is set when a property changed. */
export interface XEvent {
  window: number;
  atom?: number;
  visibility?: { isObscured: boolean };
}

export const EventMask = {
  none: 0,
  visibility: 1 << 16,
  structure: 1 << 17,
  focus: 1 << 21,
  property: 1 << 22,
} as const;

/** EWMH: a pager acts for the user, so the window manager obeys its requests without question. */
export const FROM_PAGER = 2;

// Offsets and sizes are those of the X11 core protocol's replies and events.
const HEADER_BYTES = 32;
const ERROR = 0;
const VISIBILITY_NOTIFY = 15;
const FULLY_OBSCURED = 2;
const PROPERTY_NOTIFY = 28;
const CLIENT_MESSAGE = 33;
const SUBSTRUCTURE_EVENTS = (1 << 19) | (1 << 20);
const CARDINAL = 6;
const CONFIGURE_REQUEST = 23;
const CONFIG_STACK_MODE = 1 << 6;
const ABOVE = 0;
const VIEWABLE = 2;
const ANY_TYPE = 0;
const NONE = 0;
const CW_BACK_PIXMAP = 1 << 0;
const CW_EVENT_MASK = 1 << 11;
const MAX_PROPERTY_WORDS = 1 << 16;

/** The few core X11 requests that the probe needs, over XCB. Xlib would end the process on a bad window id. */
export class Connection {
  readonly root: number;
  private readonly koffi: Koffi;
  private readonly xcb: Xcb;
  private handle: Pointer | null;

  constructor(koffi: Koffi, display: string) {
    this.koffi = koffi;
    this.xcb = bindXcb(koffi);
    const screen: [number] = [0];
    this.handle = this.xcb.connect(display, screen);
    if (this.broken) {
      this.close();
      throw new Error(`Cannot connect to the X server at DISPLAY=${display}.`);
    }
    const screens = this.xcb.screens(this.xcb.setup(this.handle));
    for (let skipped = 0; skipped < screen[0]; skipped++) this.xcb.nextScreen(screens);
    this.root = koffi.decode.uint32(screens.data);
  }

  get broken(): boolean {
    return this.handle === null || this.xcb.hasError(this.handle) !== 0;
  }

  get descriptor(): number {
    return this.xcb.descriptor(this.open);
  }

  atom(name: string): Pending<number> {
    return this.reply(this.xcb.internAtom(this.open, 0, name.length, name), (reply) => reply.readUInt32LE(8));
  }

  /** A property made of 32-bit values. Null when it is not set. */
  numbers(window: number, atom: number): Pending<number[]> {
    return this.property(window, atom, words);
  }

  text(window: number, atom: number, encoding: BufferEncoding = 'utf8'): Pending<string> {
    return this.property(window, atom, (value) => value.toString(encoding));
  }

  /** Whether the window and all its ancestors are mapped. */
  viewable(window: number): Pending<boolean> {
    return this.reply(this.xcb.getAttributes(this.open, window), (reply) => reply[26] === VIEWABLE);
  }

  /** In root coordinates, whatever frames a window manager has put around it. */
  bounds(window: number): Pending<PixelRect> {
    const origin = this.reply(this.xcb.translate(this.open, window, this.root, 0, 0), (reply) => ({
      x: reply.readInt16LE(12),
      y: reply.readInt16LE(14),
    }));
    const size = this.reply(this.xcb.getGeometry(this.open, window), (reply) => ({
      width: reply.readUInt16LE(16),
      height: reply.readUInt16LE(18),
    }));
    return () => {
      const [at, extent] = [origin(), size()];
      return at && extent && { ...at, ...extent };
    };
  }

  /** Children are listed back to front. */
  tree(window: number): Pending<{ parent: number; children: number[] }> {
    return this.reply(this.xcb.queryTree(this.open, window), (reply) => ({
      parent: reply.readUInt32LE(12),
      children: words(reply.subarray(HEADER_BYTES)),
    }));
  }

  inputFocus(): Pending<number> {
    return this.reply(this.xcb.getInputFocus(this.open), (reply) => reply.readUInt32LE(8));
  }

  pointer(): Pending<{ x: number; y: number }> {
    return this.reply(this.xcb.queryPointer(this.open, this.root), (reply) => ({
      x: reply.readInt16LE(16),
      y: reply.readInt16LE(18),
    }));
  }

  /** Each client has its own mask, so this affects no other client. */
  selectEvents(window: number, mask: number): void {
    this.xcb.changeAttributes(this.open, window, CW_EVENT_MASK, [mask]);
  }

  removeBackground(window: number): void {
    this.xcb.changeAttributes(this.open, window, CW_BACK_PIXMAP, [NONE]);
  }

  setNumber(window: number, atom: number, value: number): void {
    this.xcb.changeProperty(this.open, 0, window, atom, CARDINAL, 32, 1, [value]);
  }

  /** ICCCM's synthetic ConfigureRequest. It names the root as sibling, but outside its mask, so the window goes above all others. */
  requestRaise(window: number): void {
    this.sendToRoot([
      CONFIGURE_REQUEST | (ABOVE << 8),
      this.root,
      window,
      this.root,
      0,
      0,
      CONFIG_STACK_MODE << 16,
    ]);
  }

  /** An EWMH request about a window, with up to five values. It is sent with the next read or `takeEvents`. */
  sendToManager(window: number, atom: number, values: number[]): void {
    this.sendToRoot([CLIENT_MESSAGE | (32 << 8), window, atom, ...values]);
  }

  private sendToRoot(words: number[]): void {
    const event = new Uint32Array(HEADER_BYTES / 4);
    event.set(words);
    this.xcb.sendEvent(this.open, 0, this.root, SUBSTRUCTURE_EVENTS, event);
  }

  /** Sends what is waiting and takes the events that have arrived, without blocking. */
  takeEvents(): XEvent[] {
    this.xcb.flush(this.open);
    const events: XEvent[] = [];
    for (let next; (next = this.xcb.pollForEvent(this.open));) {
      const event = this.take(next, HEADER_BYTES);
      const type = event.readUInt8(0) & 0x7f;
      const window = event.readUInt32LE(4);
      if (type === PROPERTY_NOTIFY) events.push({ window, atom: event.readUInt32LE(8) });
      else if (type === VISIBILITY_NOTIFY)
        events.push({ window, visibility: { isObscured: event[8] === FULLY_OBSCURED } });
      else if (type !== ERROR) events.push({ window });
    }
    return events;
  }

  close(): void {
    if (this.handle !== null) this.xcb.disconnect(this.handle);
    this.handle = null;
  }

  private get open(): Pointer {
    if (this.handle === null) throw new Error('The probe is closed.');
    return this.handle;
  }

  private property<Value>(window: number, atom: number, decode: (value: Buffer) => Value): Pending<Value> {
    const cookie = this.xcb.getProperty(this.open, 0, window, atom, ANY_TYPE, 0, MAX_PROPERTY_WORDS);
    return this.reply(cookie, (reply) => {
      const itemBytes = reply.readUInt8(1) / 8;
      if (itemBytes === 0) return null;
      return decode(reply.subarray(HEADER_BYTES, HEADER_BYTES + reply.readUInt32LE(16) * itemBytes));
    });
  }

  private reply<Reply>(cookie: number, decode: (reply: Buffer) => Reply | null): Pending<Reply> {
    return () => {
      const reply = this.xcb.waitForReply(this.open, cookie, null);
      if (!reply) return null;
      return decode(this.take(reply, HEADER_BYTES + this.koffi.decode.uint32(reply + 4n) * 4));
    };
  }

  /** Copies, because Electron forbids buffers over foreign memory. */
  private take(pointer: Pointer, bytes: number): Buffer {
    const copy = Buffer.allocUnsafe(bytes);
    this.xcb.copy(copy, pointer, bytes);
    this.xcb.free(pointer);
    return copy;
  }
}

function words(bytes: Buffer): number[] {
  return Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readUInt32LE(index * 4));
}
