import type { Koffi } from '../koffi';
import { Notifier } from '../notifier';
import type { Probe } from '../probe';
import { internAtoms } from './atoms';
import { Connection, EventMask } from './connection';
import { readManager, snapshotWindows } from './snapshot';

export function openX11Probe(koffi: Koffi, display: string): Probe {
  const x = new Connection(koffi, display);
  const atoms = internAtoms(x);
  const notifier = new Notifier();
  let watched = new Set<number>();

  // Titles and key-press times are properties too, and change constantly.
  const { name: _name, ...relevant } = atoms;
  const relevantAtoms = new Set(Object.values(relevant));

  const drain = (): void => {
    const events = x.takeEvents();
    if (events.some(({ atom }) => atom === undefined || relevantAtoms.has(atom))) notifier.notify();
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
    watch(ids, onChange) {
      const wanted = new Set(ids);
      notifier.listen(onChange);
      x.selectEvents(x.root, EventMask.property);
      for (const id of watched) if (!wanted.has(id)) x.selectEvents(id, EventMask.none);
      for (const id of wanted) x.selectEvents(id, EventMask.structure | EventMask.property | EventMask.focus);
      watched = wanted;
      drain();
    },
    close() {
      notifier.close();
      poll.close();
      x.close();
    },
  };
}
