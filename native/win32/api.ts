import { type Koffi, loadLibrary, type Pointer } from '../koffi';

/** A RECT: left, top, right, bottom. */
export type Rect = Int32Array;

type WinEventListener = (hook: number, event: number, window: number, object: number) => void;

/** The Win32 calls that the probe makes. Handles fit in 32 bits even on 64-bit Windows, so they are numbers. */
export interface Win32 {
  IsWindow(window: number): number;
  IsWindowVisible(window: number): number;
  IsIconic(window: number): number;
  IsZoomed(window: number): number;
  GetWindowRect(window: number, rect: Rect): number;
  GetForegroundWindow(): number;
  GetAncestor(window: number, which: number): number;
  EnumWindows(visit: (window: number) => number, unused: 0): number;
  GetWindowThreadProcessId(window: number, pid: Uint32Array): number;
  MonitorFromWindow(window: number, fallback: number): number | bigint;
  GetMonitorInfoW(monitor: number | bigint, info: Int32Array): number;
  DwmGetWindowAttribute(window: number, attribute: number, value: Int32Array, bytes: number): number;
  SetWinEventHook(
    first: number,
    last: number,
    module: null,
    listener: Pointer,
    pid: number,
    thread: 0,
    flags: number,
  ): Pointer | null;
  UnhookWinEvent(hook: Pointer): number;
  /** Makes a function that Windows can call until `koffi.unregister`. */
  registerListener(listener: WinEventListener): Pointer;
}

export function bindWin32(koffi: Koffi): Win32 {
  const user32 = loadLibrary(koffi, 'user32.dll');
  const dwmapi = loadLibrary(koffi, 'dwmapi.dll');
  const HANDLE = 'intptr';
  const callback = (result: string, parameters: string[]) =>
    koffi.pointer(koffi.proto('__stdcall', null, result, parameters));
  const visitor = callback('int', [HANDLE, 'intptr']);
  const listener = callback('void', [HANDLE, 'uint32', HANDLE, 'int32', 'int32', 'uint32', 'uint32']);
  const user = (name: string, result: string, ...parameters: (string | typeof visitor)[]) =>
    user32.func('__stdcall', name, result, parameters);

  return {
    IsWindow: user('IsWindow', 'int', HANDLE),
    IsWindowVisible: user('IsWindowVisible', 'int', HANDLE),
    IsIconic: user('IsIconic', 'int', HANDLE),
    IsZoomed: user('IsZoomed', 'int', HANDLE),
    GetWindowRect: user('GetWindowRect', 'int', HANDLE, 'void *'),
    GetForegroundWindow: user('GetForegroundWindow', HANDLE),
    GetAncestor: user('GetAncestor', HANDLE, HANDLE, 'uint32'),
    EnumWindows: user('EnumWindows', 'int', visitor, 'intptr'),
    GetWindowThreadProcessId: user('GetWindowThreadProcessId', 'uint32', HANDLE, 'void *'),
    MonitorFromWindow: user('MonitorFromWindow', HANDLE, HANDLE, 'uint32'),
    GetMonitorInfoW: user('GetMonitorInfoW', 'int', HANDLE, 'void *'),
    DwmGetWindowAttribute: dwmapi.func('__stdcall', 'DwmGetWindowAttribute', 'int32', [
      HANDLE,
      'uint32',
      'void *',
      'uint32',
    ]),
    SetWinEventHook: user(
      'SetWinEventHook',
      'void *',
      'uint32',
      'uint32',
      'void *',
      listener,
      'uint32',
      'uint32',
      'uint32',
    ),
    UnhookWinEvent: user('UnhookWinEvent', 'int', 'void *'),
    registerListener: (onEvent) => koffi.register(onEvent, listener),
  };
}
