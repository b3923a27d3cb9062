// _NET_WORKAREA is one rectangle for all monitors, so it cannot say which of them has a panel. The panels' struts can.
import type { Panel } from '../probe';
import type { Atoms } from './atoms';
import type { Connection } from './connection';

export class Panels {
  /** Most windows are no panel, and asking each of them at every observation would be slow. */
  private ordinary = new Set<number>();

  constructor(
    private readonly x: Connection,
    private readonly atoms: Atoms,
  ) {}

  /** Call when the window manager has set the work area, as it does after any change to a strut. */
  forget(): void {
    this.ordinary.clear();
  }

  read(): Panel[] {
    const { x, atoms } = this;
    const [readClients, readRoot] = [x.numbers(x.root, atoms.stacking), x.bounds(x.root)];
    const [clients, root] = [readClients() ?? [], readRoot()];
    this.ordinary = new Set(clients.filter((id) => this.ordinary.has(id)));
    const requests = clients
      .filter((id) => !this.ordinary.has(id))
      .map((id) => ({
        id,
        viewable: x.viewable(id),
        properties: [atoms.strutPartial, atoms.strut, atoms.windowType].map((atom) => x.numbers(id, atom)),
      }));
    return requests.flatMap(({ id, viewable, properties }) => {
      const [partial, whole, types] = properties.map((read) => read());
      const strut = partial ?? whole;
      // A dock may set its strut after it has appeared.
      if (!strut && !types?.includes(atoms.dock)) this.ordinary.add(id);
      return viewable() && strut && root ? panelsOf(strut, root) : [];
    });
  }
}

/** A strut has a depth for each edge of the whole screen, and then, unless it is of the older kind, a range along each. */
export function panelsOf(strut: number[], screen: { width: number; height: number }): Panel[] {
  return (['left', 'right', 'top', 'bottom'] as const).flatMap((edge, index) => {
    const isUpright = edge === 'left' || edge === 'right';
    const [across, along] = isUpright ? [screen.width, screen.height] : [screen.height, screen.width];
    const depth = strut[index] ?? 0;
    const [first = 0, last = along - 1] = strut.slice(4 + 2 * index);
    const start = edge === 'left' || edge === 'top' ? 0 : across - depth;
    const length = last - first + 1;
    const bounds = isUpright
      ? { x: start, y: first, width: depth, height: length }
      : { x: first, y: start, width: length, height: depth };
    return depth > 0 && length > 0 ? [{ edge, bounds }] : [];
  });
}
