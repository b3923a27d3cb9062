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

  // Titles and key-press times are properties too, and change all day.
  const { name: _name, ...telling } = atoms;
  const tellingAtoms = new Set(Object.values(telling));

  const drain = (): void => {
    const events = x.takeEvents();
    if (events.some(({ atom }) => atom === undefined || tellingAtoms.has(atom))) notifier.notify();
    // A dead socket is readable for ever.
    if (x.broken) poll.close();
  };
  const poll = koffi.node.poll(x.descriptor, { readable: true }, drain);
  poll.unref();

  const ask = <Answer>(question: () => Answer): Answer => {
    const answer = question();
    // Waiting for a reply also reads events off the socket, where the poll will never see them.
    drain();
    // Every window would look destroyed, which is not something to act on.
    if (x.broken) throw new Error(`The connection to the X server at DISPLAY=${display} was lost.`);
    return answer;
  };

  return {
    backend: 'x11',
    windowManager: () => ask(() => readManager(x, atoms)?.name ?? null),
    survey: (ids) => ask(() => snapshotWindows(x, atoms, ids)),
    pointer: () => ask(x.pointer()),
    isMapped: (id) => ask(x.viewable(id)) === true,
    setBackdrop: (id, colour, picture) =>
      ask(() => x.setBackground(id, Number(`0xff${colour.slice(1)}`), picture)),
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
