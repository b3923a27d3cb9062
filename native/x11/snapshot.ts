import type { NativeWindow, PixelRect, WindowSnapshot } from '../probe';
import type { Atoms } from './atoms';
import type { Connection } from './connection';

const WITHDRAWN = 0;
const NORMAL = 1;
const ICONIC = 3;
const ALL_DESKTOPS = 0xffffffff;
const POINTER_ROOT = 1;

/** What a window manager publishes on the root window. */
interface Manager {
  name: string;
  /** The windows it manages, back to front. */
  clients: number[];
  /** The manager's own window. */
  check: number | null;
  active: number | null;
  currentDesktop: number | null;
  showingDesktop: boolean;
}

export interface RawWindow {
  id: number;
  mapped: boolean;
  frozen: boolean;
  bounds: PixelRect;
  icccmState: number | undefined;
  states: number[];
  desktop: number | undefined;
}

export function snapshotWindows(x: Connection, atoms: Atoms, ids: readonly number[]): WindowSnapshot {
  const pending = ids.map((id) => requestWindow(x, atoms, id));
  const focus = x.inputFocus();
  const manager = readManager(x, atoms);

  const windows = new Map<number, NativeWindow>();
  for (const raw of pending.map((read) => read())) {
    if (raw) windows.set(raw.id, interpret(raw, manager, atoms));
  }
  const stacking = (manager?.clients ?? x.tree(x.root)()?.children ?? []).toReversed();
  const focused = focus() ?? 0;
  // The input focus is authoritative and _NET_ACTIVE_WINDOW lags it, but the focus may be on a frame or a child.
  if (stacking.includes(focused)) return { windows, foreground: focused, stacking };
  // Openbox parks the focus on its own window when no client has it, and may still name the last one.
  if (focused === manager?.check) return { windows, foreground: null, stacking };
  return { windows, foreground: manager ? activeWindow(x, manager) : topLevelOf(x, focused), stacking };
}

/** _NET_ACTIVE_WINDOW may name a destroyed window, whose id the server then reuses for the next program. */
function activeWindow(x: Connection, { active }: Manager): number | null {
  return active !== null && x.viewable(active)() ? active : null;
}

export function readManager(x: Connection, atoms: Atoms): Manager | null {
  const [check, clients, active, current, showing] = [
    atoms.managerCheck,
    atoms.stacking,
    atoms.activeWindow,
    atoms.currentDesktop,
    atoms.showingDesktop,
  ]
    .map((atom) => x.numbers(x.root, atom))
    .map((read) => read() ?? []);
  // A manager that crashed leaves its root properties behind, but its check window dies with it.
  const name = check?.[0] ? x.text(check[0], atoms.name)() : null;
  if (name === null) return null;
  return {
    name,
    check: check?.[0] ?? null,
    clients: clients ?? [],
    active: active?.[0] || null,
    currentDesktop: current?.[0] ?? null,
    showingDesktop: showing?.[0] === 1,
  };
}

export function requestWindow(x: Connection, atoms: Atoms, id: number): () => RawWindow | null {
  const properties = [atoms.icccmState, atoms.state, atoms.desktop, atoms.shadow, atoms.allowCommits].map(
    (atom) => x.numbers(id, atom),
  );
  const viewable = x.viewable(id);
  const rectangle = x.bounds(id);
  return () => {
    const [icccm, states, desktop, shadow, allowCommits] = properties.map((read) => read());
    const [mapped, outer] = [viewable(), rectangle()];
    if (mapped === null || outer === null) return null;
    const bounds = withoutShadow(outer, shadow ?? []);
    const frozen = allowCommits?.[0] === 0;
    return {
      id,
      mapped,
      frozen,
      bounds,
      icccmState: icccm?.[0],
      states: states ?? [],
      desktop: desktop?.[0],
    };
  };
}

function withoutShadow(outer: PixelRect, [left = 0, right = 0, top = 0, bottom = 0]: number[]): PixelRect {
  return {
    x: outer.x + left,
    y: outer.y + top,
    width: outer.width - left - right,
    height: outer.height - top - bottom,
  };
}

/**
 * Withdrawn, minimised and on another desktop are all just "unmapped" to the server, and WM_STATE does not
 * settle it: Openbox calls a window on another desktop iconic, and i3 calls it withdrawn. What holds
 * everywhere is that a manager drops a withdrawn window from its client list.
 */
export function interpret(raw: RawWindow, manager: Manager | null, atoms: Atoms): NativeWindow {
  const { mapped, frozen, bounds, icccmState, states } = raw;
  const shape = {
    mapped,
    ...(frozen && { frozen }),
    bounds,
    maximised: states.includes(atoms.maximisedAcross) && states.includes(atoms.maximisedDown),
    fullscreen: states.includes(atoms.fullscreen),
  };
  if (!manager?.clients.includes(raw.id)) {
    // A manager too old to keep a client list still follows the ICCCM.
    return { ...shape, minimised: !manager && icccmState === ICONIC, desktop: null, onCurrentDesktop: true };
  }

  const desktop = raw.desktop === undefined || raw.desktop === ALL_DESKTOPS ? null : raw.desktop;
  // A tiling manager shows one desktop on each monitor, and calls only one of them current.
  const isShown = mapped && icccmState === NORMAL;
  const onCurrentDesktop = isShown || desktop === null || desktop === manager.currentDesktop;
  // Openbox lists a window that it is about to map before giving it any state, and that one is not minimised.
  const isHidden = icccmState === ICONIC || (!mapped && (icccmState === WITHDRAWN || manager.showingDesktop));
  const minimised = states.includes(atoms.hidden) || (onCurrentDesktop && isHidden);
  return { ...shape, minimised, desktop, onCurrentDesktop };
}

function topLevelOf(x: Connection, window: number): number | null {
  if (window <= POINTER_ROOT || window === x.root) return null;
  const parent = x.tree(window)()?.parent ?? 0;
  return parent === x.root ? window : topLevelOf(x, parent);
}
