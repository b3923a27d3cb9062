// Other programs' windows. No call here sends a message and waits, so a program that hangs cannot hang us.
import { win32 as path } from 'node:path';
import { MAX_TEXT_LENGTH, type ForeignProbe, type NativeForeignWindow } from '../probe';
import { type Koffi, loadLibrary } from '../koffi';
import type { Win32 } from './api';
import { inspect } from './snapshot';

const MARK = 'MullionMark';
const GA_ROOTOWNER = 3;
const GW_OWNER = 4;
const GWL_STYLE = -16;
const GWL_EXSTYLE = -20;
const WS_THICKFRAME = 0x40000;
const WS_EX_TOOLWINDOW = 0x80;
const WS_EX_APPWINDOW = 0x40000;
const SW_MAXIMIZE = 3;
const SW_SHOWNOACTIVATE = 4;
const SW_RESTORE = 9;
const HWND_TOP = 0;
const SWP_NOSIZE_NOMOVE = 0x3;
const SWP_NOZORDER = 0x4;
const SWP_NOACTIVATE_ASYNC = 0x4010;
const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
const MAX_PATH_LENGTH = 1024;

type Call = (...args: unknown[]) => number;

const DECLARATIONS = {
  GetWindow: 'intptr (intptr, uint32)',
  GetWindowLongW: 'int32 (intptr, int)',
  InternalGetWindowText: 'int (intptr, void *, int)',
  GetPropW: 'intptr (intptr, str16)',
  SetPropW: 'int (intptr, str16, intptr)',
  RemovePropW: 'intptr (intptr, str16)',
  SetWindowPos: 'int (intptr, intptr, int, int, int, int, uint32)',
  ShowWindowAsync: 'int (intptr, int)',
  SetForegroundWindow: 'int (intptr)',
};
const KERNEL_DECLARATIONS = {
  OpenProcess: 'intptr (uint32, int, uint32)',
  QueryFullProcessImageNameW: 'int (intptr, uint32, void *, void *)',
  CloseHandle: 'int (intptr)',
};

function bind<Name extends string>(
  koffi: Koffi,
  file: string,
  all: Record<Name, string>,
): Record<Name, Call> {
  const library = loadLibrary(koffi, file);
  const calls = Object.entries<string>(all).map(([name, type]) => [
    name,
    library.func(type.replace('(', `__stdcall ${name}(`)),
  ]);
  return Object.fromEntries(calls) as Record<Name, Call>;
}

export function openWin32ForeignProbe(koffi: Koffi, win32: Win32): ForeignProbe {
  const user = bind(koffi, 'user32.dll', DECLARATIONS);
  const kernel = bind(koffi, 'kernel32.dll', KERNEL_DECLARATIONS);
  const text = Buffer.alloc(2 * MAX_PATH_LENGTH);
  let known = new Map<number, NativeForeignWindow>();

  const markOf = (id: number): number => Number(user.GetPropW(id, MARK));

  const appOf = (pid: number): string => {
    const process = kernel.OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
    if (!process) return '';
    const length = Uint32Array.of(MAX_PATH_LENGTH);
    const found = kernel.QueryFullProcessImageNameW(process, 0, text, length);
    kernel.CloseHandle(process);
    return found ? path.parse(text.toString('utf16le', 0, 2 * (length[0] ?? 0))).name : '';
  };

  const isOnTaskbar = (id: number): boolean => {
    if (!win32.IsWindowVisible(id)) return false;
    const style = user.GetWindowLongW(id, GWL_EXSTYLE);
    return (style & WS_EX_APPWINDOW) !== 0 || !(style & WS_EX_TOOLWINDOW || user.GetWindow(id, GW_OWNER));
  };

  const read = (id: number): NativeForeignWindow | [] => {
    const window = inspect(win32, id);
    const mark = markOf(id);
    const title = text.toString('utf16le', 0, 2 * user.InternalGetWindowText(id, text, MAX_TEXT_LENGTH + 1));
    if (!window || !(mark || (window.mapped && window.bounds.width > 1))) return [];
    const owner = new Uint32Array(1);
    win32.GetWindowThreadProcessId(id, owner);
    const [pid = 0] = owner;
    const earlier = known.get(id);
    // Asking for a window's limits would wait for its program. Windows applies them to each move itself.
    const { width, height } = window.bounds;
    const fixed = user.GetWindowLongW(id, GWL_STYLE) & WS_THICKFRAME ? null : { width, height };
    return {
      ...window,
      ...{ id, pid, title, mark },
      app: earlier?.pid === pid ? earlier.app : appOf(pid),
      minimum: fixed ?? { width: 0, height: 0 },
      maximum: fixed,
      step: { width: 1, height: 1 },
    };
  };

  return {
    list(except) {
      const ids = new Set<number>();
      win32.EnumWindows((id) => {
        if (!except.has(id) && isOnTaskbar(id)) ids.add(id);
        return 1;
      }, 0);
      for (const { id, mark } of known.values()) if (mark) ids.add(id);
      known = new Map([...ids].flatMap(read).map((window) => [window.id, window]));
      return [...known.values()];
    },
    ownerOf: (id) => (known.has(id) ? id : win32.GetAncestor(id, GA_ROOTOWNER) || id),
    mark: (id, mark) => void (mark ? user.SetPropW(id, MARK, mark) : user.RemovePropW(id, MARK)),
    move(id, mark, { x, y, width, height }, maximised) {
      const outer = new Int32Array(4);
      const window = inspect(win32, id);
      if (!window || markOf(id) !== mark || !win32.GetWindowRect(id, outer)) return;
      // SetWindowPos counts the invisible resize borders.
      const [left = 0, top = 0, right = 0, bottom = 0] = outer;
      const { bounds: drawn } = window;
      const corner = [x + left - drawn.x, y + top - drawn.y];
      const size = [width + right - left - drawn.width, height + bottom - top - drawn.height];
      if (window.maximised) user.ShowWindowAsync(id, SW_SHOWNOACTIVATE);
      user.SetWindowPos(id, 0, ...corner, ...size, SWP_NOZORDER | SWP_NOACTIVATE_ASYNC);
      if (maximised) user.ShowWindowAsync(id, SW_MAXIMIZE);
    },
    raise(id, mark) {
      if (markOf(id) === mark)
        user.SetWindowPos(id, HWND_TOP, 0, 0, 0, 0, SWP_NOSIZE_NOMOVE | SWP_NOACTIVATE_ASYNC);
    },
    activate(id) {
      if (win32.IsIconic(id)) user.ShowWindowAsync(id, SW_RESTORE);
      user.SetForegroundWindow(id);
    },
  };
}
