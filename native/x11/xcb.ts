// The functions of libxcb that the probe calls.
import { type Koffi, loadLibrary, type Pointer } from '../koffi';

type Call<Result> = (...args: unknown[]) => Result;

/** Each takes the connection and then the fields of its X11 request, and returns a cookie for the reply. */
type Request =
  | 'internAtom'
  | 'getProperty'
  | 'getAttributes'
  | 'getGeometry'
  | 'translate'
  | 'queryTree'
  | 'queryPointer'
  | 'getInputFocus'
  | 'changeProperty'
  | 'sendEvent'
  | 'changeAttributes';

export interface Xcb extends Record<Request | 'hasError' | 'descriptor' | 'flush', Call<number>> {
  connect: Call<Pointer>;
  disconnect: Call<void>;
  setup: Call<Pointer>;
  screens: (setup: Pointer) => { data: Pointer };
  nextScreen: (iterator: unknown) => void;
  waitForReply: Call<Pointer | null>;
  pollForEvent: Call<Pointer | null>;
  free: (pointer: Pointer) => void;
  copy: (to: Buffer, from: Pointer, bytes: number) => void;
}

export function bindXcb(koffi: Koffi): Xcb {
  const xcb = loadLibrary(koffi, 'libxcb.so.1');
  // A cookie is a struct of one integer, which every Linux ABI we run on returns like the integer.
  const request = (name: string, ...parameters: string[]) =>
    xcb.func(`xcb_${name}`, 'uint32', ['void *', ...parameters]) as Call<number>;
  const call = <Result>(declaration: string) => xcb.func(declaration) as Call<Result>;
  const screens = koffi.struct({ data: 'void *', remaining: 'int', index: 'int' });
  return {
    connect: call<Pointer>('void *xcb_connect(const char *display, _Out_ int *screen)'),
    disconnect: call<void>('void xcb_disconnect(void *c)'),
    hasError: call<number>('int xcb_connection_has_error(void *c)'),
    descriptor: call<number>('int xcb_get_file_descriptor(void *c)'),
    flush: call<number>('int xcb_flush(void *c)'),
    setup: call<Pointer>('void *xcb_get_setup(void *c)'),
    screens: xcb.func('xcb_setup_roots_iterator', screens, ['void *']) as Xcb['screens'],
    nextScreen: xcb.func('xcb_screen_next', 'void', [
      koffi.inout(koffi.pointer(screens)),
    ]) as Xcb['nextScreen'],
    waitForReply: call<Pointer | null>('void *xcb_wait_for_reply(void *c, uint32 cookie, void *error)'),
    pollForEvent: call<Pointer | null>('void *xcb_poll_for_event(void *c)'),
    internAtom: request('intern_atom', 'uint8', 'uint16', 'const char *'),
    getProperty: request('get_property', 'uint8', 'uint32', 'uint32', 'uint32', 'uint32', 'uint32'),
    getAttributes: request('get_window_attributes', 'uint32'),
    getGeometry: request('get_geometry', 'uint32'),
    translate: request('translate_coordinates', 'uint32', 'uint32', 'int16', 'int16'),
    queryTree: request('query_tree', 'uint32'),
    queryPointer: request('query_pointer', 'uint32'),
    getInputFocus: request('get_input_focus'),
    changeAttributes: request('change_window_attributes', 'uint32', 'uint32', 'const uint32 *'),
    changeProperty: request(
      'change_property',
      'uint8',
      'uint32',
      'uint32',
      'uint32',
      'uint8',
      'uint32',
      'const uint32 *',
    ),
    sendEvent: request('send_event', 'uint8', 'uint32', 'uint32', 'void *'),
    // Electron replaces malloc, so these must be the process's own and not those of libc.so.
    free: koffi.load(null).func('void free(void *pointer)') as Xcb['free'],
    copy: koffi.load(null).func('void *memcpy(void *to, void *from, size_t bytes)') as Xcb['copy'],
  };
}
