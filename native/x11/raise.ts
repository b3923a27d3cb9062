import type { Atoms } from './atoms';
import { FROM_PAGER, type Connection } from './connection';
import { readManager } from './snapshot';

/** X11's own request is no use here: xfwm4 and i3 take it as a request for focus. */
export function raiseWithoutFocus(x: Connection, atoms: Atoms, id: number): void {
  // xfwm4 ignores EWMH's request, and focuses a raised window only if the request names no sibling.
  if (readManager(x, atoms)?.name === 'Xfwm4') x.requestRaise(id);
  else x.sendToManager(id, atoms.restack, [FROM_PAGER]);
}
