import type { Koffi } from '../koffi';
import { Notifier } from '../notifier';
import type { Probe } from '../probe';
import { internAtoms } from './atoms';
import { Connection, EventMask, FROM_PAGER, type XEvent } from './connection';
import { openX11ForeignProbe } from './foreign';
import { Panels } from './panels';
import { raiseWithoutFocus } from './raise';
import { readManager, snapshotWindows } from './snapshot';

const WINDOW_EVENTS = EventMask.structure | EventMask.property | EventMask.focus | EventMask.visibility;

const REMOVE_STATE = 0;
const ADD_STATE = 1;

export function openX11Probe(koffi: Koffi, display: string): Probe {
  const x = new Connection(koffi, display);
  const atoms = internAtoms(x);
  const notifier = new Notifier();
  const foreign = openX11ForeignProbe(koffi, display, () => notifier.notify());
  let watched = new Set<number>();

  // Titles and key-press times are properties too, and change constantly.
  const { name: _name, ...relevant } = atoms;
  const relevantAtoms = new Set(Object.values(relevant));

  const obscured = new Set<number>();
  const panels = new Panels(x, atoms);
  let monitorEvents = 0;

  /** Returns whether it is news. */
  const record = ({ window, atom, visibility }: XEvent): boolean => {
    if (atom === atoms.workArea) panels.forget();
    // The root window is configured with every new layout of monitors, also one of the same size.
    if (window === x.root && atom === undefined) monitorEvents += 1;
    if (!visibility) return atom === undefined || relevantAtoms.has(atom);
    const { isObscured } = visibility;
    const wasObscured = obscured.delete(window);
    if (isObscured) obscured.add(window);
    return isObscured !== wasObscured;
  };

  const drain = (): void => {
    if (x.takeEvents().filter(record).length > 0) notifier.notify();
    // A dead socket is readable for ever.
    if (x.broken) poll.close();
  };
  const poll = koffi.node.poll(x.descriptor, { readable: true }, drain);
  poll.unref();

  const query = <Result>(request: () => Result): Result => {
    const result = request();
    // Waiting for a reply also reads events off the socket, where the poll will never see them.
    drain();
    // Every window would look destroyed, which the caller must not act on.
    if (x.broken) throw new Error(`The connection to the X server at DISPLAY=${display} was lost.`);
    return result;
  };

  return {
    backend: 'x11',
    windowManager: () => query(() => readManager(x, atoms)?.name ?? null),
    snapshot: (ids) => query(() => snapshotWindows(x, atoms, ids)),
    pointer: () => query(x.pointer()),
    removeBackground: (id) => query(() => x.removeBackground(id)),
    panels: () => query(() => panels.read()),
    monitorEvents: () => monitorEvents,
    enterFullscreen: (id) =>
      query(() => {
        const { foreground } = snapshotWindows(x, atoms, []);
        x.sendToManager(id, atoms.state, [ADD_STATE, atoms.fullscreen, 0, FROM_PAGER]);
        // Openbox focuses a window that enters full screen.
        if (foreground !== null) x.sendToManager(foreground, atoms.activeWindow, [FROM_PAGER]);
      }),
    leaveFullscreen: (id) =>
      query(() => x.sendToManager(id, atoms.state, [REMOVE_STATE, atoms.fullscreen, 0, FROM_PAGER])),
    sendToDesktop: (id, desktop) => query(() => x.sendToManager(id, atoms.desktop, [desktop, FROM_PAGER])),
    raise: (id) => query(() => raiseWithoutFocus(x, atoms, id)),
    isObscured: (id) => obscured.has(id),
    foreign,
    watch(ids, onChange) {
      const wanted = new Set(ids);
      notifier.listen(onChange);
      x.selectEvents(x.root, EventMask.property | EventMask.structure);
      for (const id of [...watched].filter((each) => !wanted.has(each))) {
        x.selectEvents(id, EventMask.none);
        obscured.delete(id);
      }
      for (const id of wanted) x.selectEvents(id, WINDOW_EVENTS);
      watched = wanted;
      drain();
    },
    close() {
      notifier.close();
      foreign.close();
      poll.close();
      x.close();
    },
  };
}
