import type { Koffi, Pointer } from '../koffi';
import { Notifier } from '../notifier';
import type { Probe } from '../probe';
import { bindWin32 } from './api';
import { openWin32ForeignProbe } from './foreign';
import { snapshotWindows } from './snapshot';

type EventRange = readonly [first: number, last: number];

const FOREGROUND: EventRange = [0x0003, 0x0003];
const WINDOW_EVENTS: EventRange[] = [
  [0x0016, 0x0017], // minimised, restored
  [0x8001, 0x8003], // destroyed, shown, hidden
  [0x800b, 0x800b], // moved or resized
  [0x8017, 0x8018], // cloaked, uncloaked: a change of virtual desktop
];
const EVERY_PROCESS = 0;
const OBJID_WINDOW = 0;
const WINEVENT_OUTOFCONTEXT = 0;

/** Windows delivers the hooks through this thread's message loop, which Electron's main process runs. */
export function openWin32Probe(koffi: Koffi): Probe {
  const win32 = bindWin32(koffi);
  const notifier = new Notifier();
  const hooksByProcess = new Map<number, Pointer[]>();
  let watched = new Set<number>();
  let closed = false;

  const listener = win32.registerListener((_hook, event, window, object) => {
    if (event === FOREGROUND[0] || (object === OBJID_WINDOW && watched.has(window))) notifier.notify();
  });

  // Hooking only the processes that own our windows avoids events from every other program's carets and tooltips.
  const hookOnly = (pids: Set<number>): void => {
    for (const [pid, hooks] of hooksByProcess) {
      if (pids.has(pid)) continue;
      for (const hook of hooks) win32.UnhookWinEvent(hook);
      hooksByProcess.delete(pid);
    }
    for (const pid of pids) {
      if (hooksByProcess.has(pid)) continue;
      const hooks = (pid === EVERY_PROCESS ? [FOREGROUND] : WINDOW_EVENTS).flatMap(
        ([first, last]) =>
          win32.SetWinEventHook(first, last, null, listener, pid, 0, WINEVENT_OUTOFCONTEXT) ?? [],
      );
      hooksByProcess.set(pid, hooks);
    }
  };

  const ownerOf = (window: number): number[] => {
    const pid = new Uint32Array(1);
    return win32.GetWindowThreadProcessId(window, pid) ? [...pid] : [];
  };

  return {
    backend: 'win32',
    windowManager: () => 'Desktop Window Manager',
    snapshot: (ids) => snapshotWindows(win32, ids),
    foreign: openWin32ForeignProbe(koffi, win32),
    watch(ids, onChange) {
      if (closed) throw new Error('The probe is closed.');
      watched = new Set(ids);
      notifier.listen(onChange);
      hookOnly(new Set([EVERY_PROCESS, ...ids.flatMap(ownerOf)]));
    },
    close() {
      if (closed) return;
      closed = true;
      notifier.close();
      hookOnly(new Set());
      koffi.unregister(listener);
    },
  };
}
