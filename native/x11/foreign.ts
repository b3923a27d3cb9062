// Other programs' windows. Each is read again only after an event names it, so idle ones cost nothing. They have a
// connection of their own, since a client has only one event mask for each window.
import type { Koffi } from '../koffi';
import type { ForeignProbe, NativeForeignWindow } from '../probe';
import { internAtoms } from './atoms';
import { Connection, EventMask, FROM_PAGER } from './connection';
import {
  clientSizeWithin,
  internForeignAtoms,
  requestClient,
  visibleBounds,
  visibleSize,
  type Client,
} from './foreign-window';
import { raiseWithoutFocus } from './raise';
import { interpret, readManager } from './snapshot';

const NORTH_WEST_GRAVITY = 1;
const MOVE_AND_RESIZE = NORTH_WEST_GRAVITY | (0b1111 << 8) | (FROM_PAGER << 12);

export function openX11ForeignProbe(
  koffi: Koffi,
  display: string,
  onChange: () => void,
): ForeignProbe & { close(): void } {
  const x = new Connection(koffi, display);
  const atoms = internForeignAtoms(x, internAtoms(x));
  const relevant = new Set(Object.values(atoms));
  const clients = new Map<number, Client>();
  const stale = new Set<number>();

  const drain = (): void => {
    for (const { window, atom } of x.takeEvents()) {
      if (atom !== undefined && !relevant.has(atom)) continue;
      if (clients.has(window)) stale.add(window);
      // Some titles change many times a second, so they wait for the next sweep.
      if (atom !== atoms.name && atom !== atoms.legacyName) onChange();
    }
    if (x.broken) poll.close();
  };
  const poll = koffi.node.poll(x.descriptor, { readable: true }, drain);
  poll.unref();

  /** Returns once the server has handled every request, so that those on other connections come after. */
  const finish = (): void => {
    x.inputFocus()();
    drain();
    if (x.broken) throw new Error(`The connection to the X server at DISPLAY=${display} was lost.`);
  };

  const refresh = (ids: number[]): void => {
    const pending = ids.map((id) => {
      x.selectEvents(id, EventMask.structure | EventMask.property);
      return [id, requestClient(x, atoms, id)] as const;
    });
    for (const [id, read] of pending) {
      const client = read();
      if (client) clients.set(id, client);
      else clients.delete(id);
      stale.delete(id);
    }
  };

  const ifMarked = (id: number, mark: number, act: (client: Client) => void): void => {
    const client = requestClient(x, atoms, id)();
    if (client?.mark === mark) act(client);
    finish();
  };

  const setMaximised = (id: number, on: boolean): void =>
    x.sendToManager(id, atoms.state, [Number(on), atoms.maximisedAcross, atoms.maximisedDown, FROM_PAGER]);

  return {
    list(except) {
      const manager = readManager(x, atoms);
      drain();
      const marked = [...clients].flatMap(([id, { mark }]) => (mark ? id : []));
      const managed = manager?.clients.toReversed().filter((id) => !except.has(id)) ?? [];
      const ids = new Set([...managed, ...marked]);
      for (const id of clients.keys()) if (!ids.has(id)) clients.delete(id);
      // A marked window is always read, so that a lost event cannot hide its drift.
      refresh([...ids].filter((id) => clients.get(id)?.mark !== 0 || stale.has(id)));
      finish();
      return [...ids].flatMap((id): NativeForeignWindow | [] => {
        const client = clients.get(id);
        if (!client || !(client.isOnTaskbar || client.mark)) return [];
        const { pid, app, title, mark, hints } = client;
        return {
          ...interpret(client.raw, manager, atoms),
          ...{ id, pid, app, title, mark, step: hints.step },
          bounds: visibleBounds(client),
          minimum: visibleSize(client, hints.minimum),
          maximum: hints.maximum && visibleSize(client, hints.maximum),
        };
      });
    },
    ownerOf: (id) => clients.get(id)?.owner ?? id,
    mark(id, mark) {
      x.setNumber(id, atoms.mark, mark);
      finish();
    },
    move: (id, mark, bounds, maximised) =>
      ifMarked(id, mark, (client) => {
        const { width, height } = clientSizeWithin(client, bounds);
        const corner = [bounds.x - client.shadow.left, bounds.y - client.shadow.top];
        setMaximised(id, false);
        x.sendToManager(id, atoms.moveResize, [MOVE_AND_RESIZE, ...corner, width, height]);
        if (maximised) setMaximised(id, true);
      }),
    raise: (id, mark) => ifMarked(id, mark, () => raiseWithoutFocus(x, atoms, id)),
    activate(id) {
      // Some managers would bring the window to this desktop, which is a move.
      const desktop = x.numbers(id, atoms.desktop)()?.[0];
      if (desktop !== undefined && (desktop | 0) >= 0)
        x.sendToManager(x.root, atoms.currentDesktop, [desktop]);
      x.sendToManager(id, atoms.activeWindow, [FROM_PAGER]);
      finish();
    },
    close() {
      poll.close();
      x.close();
    },
  };
}
