import type { Connection } from './connection';

const NAMES = {
  icccmState: 'WM_STATE',
  name: '_NET_WM_NAME',
  state: '_NET_WM_STATE',
  hidden: '_NET_WM_STATE_HIDDEN',
  fullscreen: '_NET_WM_STATE_FULLSCREEN',
  maximisedAcross: '_NET_WM_STATE_MAXIMIZED_HORZ',
  maximisedDown: '_NET_WM_STATE_MAXIMIZED_VERT',
  desktop: '_NET_WM_DESKTOP',
  shadow: '_GTK_FRAME_EXTENTS',
  allowCommits: '_XWAYLAND_ALLOW_COMMITS',
  managerCheck: '_NET_SUPPORTING_WM_CHECK',
  activeWindow: '_NET_ACTIVE_WINDOW',
  currentDesktop: '_NET_CURRENT_DESKTOP',
  showingDesktop: '_NET_SHOWING_DESKTOP',
  workArea: '_NET_WORKAREA',
  strut: '_NET_WM_STRUT',
  strutPartial: '_NET_WM_STRUT_PARTIAL',
  windowType: '_NET_WM_WINDOW_TYPE',
  dock: '_NET_WM_WINDOW_TYPE_DOCK',
  restack: '_NET_RESTACK_WINDOW',
  stacking: '_NET_CLIENT_LIST_STACKING',
} as const;

export type Atoms = Record<keyof typeof NAMES, number>;

export function internAtoms(x: Connection): Atoms {
  const pending = Object.entries(NAMES).map(([key, name]) => [key, x.atom(name)] as const);
  return Object.fromEntries(pending.map(([key, atom]) => [key, atom() ?? 0])) as Atoms;
}
