import koffi from 'koffi';
import type { ExternalActions, Screen } from '../desktop-types';
import type { Rect } from '../geometry';
import { Picture } from '../picture';
import { win32Devices } from './devices';
import { dwmapi, fromEdges, gdi32, user32, virtualScreen } from './user32';

const IsWindow = user32('IsWindow', 'ih');
const IsWindowVisible = user32('IsWindowVisible', 'ih');
const GetWindowLongW = user32('GetWindowLongW', 'ihi');
const GetWindowRect = user32('GetWindowRect', 'ihp');
const GetForegroundWindow = user32('GetForegroundWindow', 'h');
const SetForegroundWindow = user32('SetForegroundWindow', 'ih');
const GetTopWindow = user32('GetTopWindow', 'hh');
const GetWindow = user32('GetWindow', 'hhi');
const ShowWindow = user32('ShowWindow', 'ihi');
const SetWindowPos = user32('SetWindowPos', 'ihhiiiii');
const PostMessageW = user32('PostMessageW', 'ihihh');
const SendMessageW = user32('SendMessageW', 'hhihp');
const EnumDisplayMonitors = user32('EnumDisplayMonitors', 'ihpph');
const GetDC = user32('GetDC', 'hh');
const ReleaseDC = user32('ReleaseDC', 'ihh');
const DwmGetWindowAttribute = dwmapi('DwmGetWindowAttribute', 'ihipi');
const CreateCompatibleDC = gdi32('CreateCompatibleDC', 'hh');
const CreateCompatibleBitmap = gdi32('CreateCompatibleBitmap', 'hhii');
const SelectObject = gdi32('SelectObject', 'hhh');
const BitBlt = gdi32('BitBlt', 'ihiiiihiii');
const GetDIBits = gdi32('GetDIBits', 'ihhiippi');
const DeleteObject = gdi32('DeleteObject', 'ih');
const DeleteDC = gdi32('DeleteDC', 'ih');

const MonitorVisitor = koffi.pointer(
  koffi.proto('__stdcall', null, 'int', ['intptr', 'intptr', 'void *', 'intptr']),
);

const [GWL_STYLE, GWL_EXSTYLE] = [-16, -20];
const [WS_MAXIMIZE, WS_MINIMIZE] = [0x1000000, 0x20000000];
const [WS_EX_TOOLWINDOW, WS_EX_APPWINDOW] = [0x80, 0x40000];
const [GW_HWNDNEXT, GW_OWNER] = [2, 4];
const [SW_HIDE, SW_MAXIMIZE, SW_MINIMIZE, SW_RESTORE] = [0, 3, 6, 9];
const [SWP_NOSIZE, SWP_NOMOVE, SWP_NOZORDER, SWP_NOACTIVATE] = [0x1, 0x2, 0x4, 0x10];
const [WM_GETTEXT, WM_CLOSE] = [0x0d, 0x10];
const DWMWA_EXTENDED_FRAME_BOUNDS = 9;
const SRCCOPY = 0xcc0020;

export function textOf(id: number): string {
  const text = Buffer.alloc(64 * 1024);
  return text.toString('utf16le', 0, SendMessageW(id, WM_GETTEXT, text.length / 2, text) * 2);
}

export function listMonitors(): Rect[] {
  const monitors: Rect[] = [];
  const visit = koffi.register(
    (_monitor: number, _context: number, edges: bigint) =>
      monitors.push(fromEdges(koffi.decode(edges, 'int32', 4))),
    MonitorVisitor,
  );
  EnumDisplayMonitors(0, null, visit, 0);
  koffi.unregister(visit);
  return monitors;
}

export function cannot(what: string): () => never {
  return () => {
    throw new Error(`On Windows a test cannot ${what}.`);
  };
}

function stacking(): number[] {
  const windows: number[] = [];
  for (let id = GetTopWindow(0); id; id = GetWindow(id, GW_HWNDNEXT))
    if (IsWindowVisible(id)) windows.push(id);
  return windows;
}

/** The shell's rule for which visible windows get a button. */
function hasTaskbarButton(id: number): boolean {
  const style = GetWindowLongW(id, GWL_EXSTYLE);
  return Boolean(style & WS_EX_APPWINDOW) || (!(style & WS_EX_TOOLWINDOW) && !GetWindow(id, GW_OWNER));
}

function capture({ x, y, width, height }: Rect = virtualScreen()): Picture {
  const screen = GetDC(0);
  const memory = CreateCompatibleDC(screen);
  const bitmap = CreateCompatibleBitmap(screen, width, height);
  const previous = SelectObject(memory, bitmap);
  BitBlt(memory, 0, 0, width, height, screen, x, y, SRCCOPY);
  SelectObject(memory, previous);

  // BITMAPINFOHEADER: its size, the width, a negative height for top-down rows, then one plane of 32 bits.
  const header = new Int32Array(11);
  header.set([40, width, -height, 1 | (32 << 16)]);
  const bytes = Buffer.alloc(width * height * 4);
  const rows = GetDIBits(memory, bitmap, 0, height, bytes, header, 0);
  DeleteObject(bitmap);
  DeleteDC(memory);
  ReleaseDC(0, screen);
  if (rows !== height) throw new Error('Windows gave no picture of the screen.');
  return new Picture(width, height, bytes);
}

export const win32Screen: Screen = {
  window(id) {
    if (!IsWindow(id)) return null;
    const edges = new Int32Array(4);
    if (DwmGetWindowAttribute(id, DWMWA_EXTENDED_FRAME_BOUNDS, edges, edges.byteLength) !== 0)
      GetWindowRect(id, edges);
    const style = GetWindowLongW(id, GWL_STYLE);
    const minimised = Boolean(style & WS_MINIMIZE);
    return {
      mapped: Boolean(IsWindowVisible(id)) && !minimised,
      minimised,
      maximised: Boolean(style & WS_MAXIMIZE),
      bounds: fromEdges(edges),
      title: textOf(id),
    };
  },
  foreground: () => GetForegroundWindow() || null,
  stacking,
  taskbar: () => stacking().filter(hasTaskbarButton),
  pixel: (at) => capture({ ...at, width: 1, height: 1 }).colourAt(0, 0),
  capture,
};

const QUIETLY = SWP_NOZORDER | SWP_NOACTIVATE;

export const win32Outside: ExternalActions = {
  move: (id, { x, y }) => SetWindowPos(id, 0, x, y, 0, 0, QUIETLY | SWP_NOSIZE),
  resize: (id, { width, height }) => SetWindowPos(id, 0, 0, 0, width, height, QUIETLY | SWP_NOMOVE),
  activate(id) {
    if (GetWindowLongW(id, GWL_STYLE) & WS_MINIMIZE) ShowWindow(id, SW_RESTORE);
    // The foreground lock yields to the process that sent the last input.
    win32Devices.moveTo(win32Devices.pointer());
    SetForegroundWindow(id);
  },
  minimise: (id) => ShowWindow(id, SW_MINIMIZE),
  maximise: (id) => ShowWindow(id, SW_MAXIMIZE),
  unmap: (id) => ShowWindow(id, SW_HIDE),
  close: (id) => PostMessageW(id, WM_CLOSE, 0, 0),
  destroy: cannot("destroy another process's window"),
  sendToDesktop: cannot("move another process's window to a virtual desktop"),
  switchDesktop: cannot('choose a virtual desktop'),
};
