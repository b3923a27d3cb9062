// What each shortcut does. Menus and the palette offer the same actions.
import { activePaneIn, recentWindows, windowOf } from '../../src-main/model/queries';
import type { PaneId, TabId, ViewName, WindowId } from '../../src-main/model/state';
import { namedTaskOf } from '../../src-main/model/tasks';
import { SHORTCUTS, type ShortcutName } from '../../src-main/shared/shortcuts';
import { domWindowOf } from '../host/child-windows';
import { attempt } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { showNotice } from '../host/notices';
import { zoomFont } from '../panes/sync-terminals';
import { TERMINAL_ACTIONS } from '../panes/terminal-actions';
import { closePane, closeTab } from '../tabs/closing';
import { terminals } from '../terminal';
import type { MenuChoice } from '../ui/menu';
import { keyOf } from './keys';
import { PANE_MOVES, WINDOW_MOVES } from './moving-actions';
import { setWindowState } from './window-state';

/** What an action applies to: by default, what is active in the window. */
export interface ActionTarget {
  window: WindowId;
  tab: TabId;
  pane: PaneId | undefined;
}

export function actionTargetIn(
  window: WindowId,
  tab: TabId = windowOf(sharedState(), window).activeTab,
): ActionTarget {
  return {
    window,
    tab,
    pane: activePaneIn(sharedState(), { ...windowOf(sharedState(), window), activeTab: tab })?.id,
  };
}

export function openView(
  view: Exclude<ViewName, 'review' | 'quick-launcher'>,
  window: WindowId,
): Promise<unknown> {
  return attempt('view.open', { view, window, focus: true });
}

/** Focuses the active pane or view. */
export function focusContent(window: WindowId): void {
  const { pane } = actionTargetIn(window);
  if (pane) terminals.focus(pane);
  const panel = pane ? null : elementIn(window, '[role=tabpanel]');
  // A view may have focused one of its own fields.
  if (panel && !panel.contains(panel.ownerDocument.activeElement)) panel.focus();
}

function elementIn(window: WindowId, selector: string): HTMLElement | null | undefined {
  return domWindowOf(windowOf(sharedState(), window).frame)?.document.querySelector<HTMLElement>(selector);
}

async function newTab({ window, tab, pane }: ActionTarget, newWindow: boolean): Promise<void> {
  const cwd = pane && (await attempt('pane.inspect', { id: pane }))?.cwd;
  await attempt('tab.new', { window, newWindow, cwd, task: namedTaskOf(sharedState(), tab), focus: true });
}

function cycleTabs({ window, tab }: ActionTarget, by: number): unknown {
  const { tabs } = windowOf(sharedState(), window);
  return attempt('tab.select', { id: tabs.at((tabs.indexOf(tab) + by) % tabs.length) ?? tab });
}

function moveTab({ window, tab }: ActionTarget, by: number): unknown {
  const index = Math.max(0, windowOf(sharedState(), window).tabs.indexOf(tab) + by);
  return attempt('tab.move', { id: tab, window, index });
}

function merge({ window, tab }: ActionTarget): unknown {
  const other = recentWindows(sharedState()).find(({ id }) => id !== window);
  if (!other) return showNotice('There is no other window to merge into.');
  return attempt('tab.move', { id: tab, window: other.id, focus: true });
}

function toggleChromeFocus({ window }: ActionTarget): void {
  if (elementIn(window, '.strip :focus')) focusContent(window);
  else elementIn(window, '.strip [aria-selected=true]')?.focus();
}

/** Shows and focuses the sidebar, or hides it if it has focus already. */
async function cycleSidebar(window: WindowId): Promise<void> {
  const hide = Boolean(elementIn(window, '.sidebar :focus'));
  if (hide) focusContent(window);
  await attempt('window.sidebar', { id: window, hide });
  if (hide) return;
  // It is rendered by the next frame.
  domWindowOf(windowOf(sharedState(), window).frame)?.requestAnimationFrame(() =>
    (elementIn(window, '.sidebar-link') ?? elementIn(window, '.sidebar button'))?.focus(),
  );
}

function focusApproval(window: WindowId): void {
  const button = elementIn(window, '.approval button');
  if (button) button.focus();
  else showNotice('Nothing is waiting for your approval.');
}

async function goToWaiting(): Promise<void> {
  if ((await attempt('attention.next', {}))?.pane === null) showNotice('Nothing is waiting for you.');
}

const split = (direction: 'right' | 'down') => (id: PaneId) =>
  attempt('pane.split', { id, direction, focus: true });
const toward = (direction: 'left' | 'right' | 'up' | 'down') => () => attempt('focus.toward', { direction });

/** In a view these do not apply, and their keys reach the view. */
const PANE_ACTIONS = {
  splitRight: split('right'),
  splitDown: split('down'),
  zoomPane: (id) => attempt('pane.zoom', { id }),
  breakOutPane: (id) => attempt('pane.break-out', { id, focus: true }),
  ...PANE_MOVES,
  ...TERMINAL_ACTIONS,
  find: terminals.openSearch,
} satisfies Partial<Record<ShortcutName, (pane: PaneId) => unknown>>;

/** The quick launcher's shortcut is global, so main handles it. */
type HandledElsewhere = 'quickLauncher' | keyof typeof PANE_ACTIONS;

const WINDOW_ACTIONS: Record<Exclude<ShortcutName, HandledElsewhere>, (target: ActionTarget) => unknown> = {
  palette: ({ window }) => setWindowState(window, { overlay: 'palette' }),
  findEverywhere: ({ window }) => setWindowState(window, { overlay: 'text' }),
  searchTabs: ({ window }) => setWindowState(window, { overlay: 'tabs' }),
  shortcutSheet: ({ window }) => setWindowState(window, { overlay: 'shortcuts' }),
  nextAttention: goToWaiting,
  approval: ({ window }) => focusApproval(window),
  launcher: ({ window }) => openView('launcher', window),
  sidebar: ({ window }) => cycleSidebar(window),
  settings: ({ window }) => openView('settings', window),
  newTab: (target) => newTab(target, false),
  newWindow: (target) => newTab(target, true),
  reopenTab: ({ window }) => attempt('tab.reopen', { window, focus: true }),
  close: ({ window, tab, pane }) => (pane ? closePane(window, pane) : closeTab(window, tab)),
  renameTab: ({ window, tab }) => setWindowState(window, { renaming: tab }),
  tabMenu: ({ window }) =>
    elementIn(window, '.strip [aria-selected=true]')?.dispatchEvent(
      new MouseEvent('contextmenu', { bubbles: true }),
    ),
  nextTab: (target) => cycleTabs(target, 1),
  previousTab: (target) => cycleTabs(target, -1),
  moveTabLeft: (target) => moveTab(target, -1),
  moveTabRight: (target) => moveTab(target, 1),
  tearOff: ({ tab }) => attempt('tab.tear-off', { id: tab, focus: true }),
  merge,
  ...WINDOW_MOVES,
  focusLeft: toward('left'),
  focusDown: toward('down'),
  focusUp: toward('up'),
  focusRight: toward('right'),
  focusChrome: toggleChromeFocus,
  fontLarger: () => zoomFont(1),
  fontSmaller: () => zoomFont(-1),
  fontReset: () => zoomFont(null),
  quit: () => attempt('app.quit', {}),
};

/** Returns undefined when the action does not apply to the target. */
export function actionFor(name: ShortcutName, target: ActionTarget): (() => void) | undefined {
  const { pane } = target;
  if (name in WINDOW_ACTIONS) return () => void WINDOW_ACTIONS[name as keyof typeof WINDOW_ACTIONS](target);
  if (name in PANE_ACTIONS && pane) return () => void PANE_ACTIONS[name as keyof typeof PANE_ACTIONS](pane);
  return undefined;
}

export function menuChoice(
  name: ShortcutName,
  target: ActionTarget,
  label: string = SHORTCUTS[name].title,
): MenuChoice {
  const act = actionFor(name, target);
  return { label, key: keyOf(name), enabled: act !== undefined, act };
}
