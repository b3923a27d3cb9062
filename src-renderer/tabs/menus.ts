import { recentWindows, tabOf, titleOf, windowOf } from '../../src-main/model/queries';
import type { TabId, WindowId } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { menuChoice, openView, actionTargetIn } from '../shell/actions';
import { keyOf } from '../shell/keys';
import { TAB_VIEWS } from '../shell/views';
import { SEPARATOR, type MenuChoice } from '../ui/menu';
import { closeTab } from './closing';

export function tabMenu(window: WindowId, tab: TabId): MenuChoice[] {
  const target = actionTargetIn(window, tab);
  const destinations = recentWindows(sharedState())
    .filter(({ id }) => id !== window)
    .map(({ id, activeTab, tabs }) => ({
      label:
        titleOf(sharedState(), tabOf(sharedState(), activeTab)) +
        (tabs.length > 1 ? ` and ${tabs.length - 1} more` : ''),
      act: () => attempt('tab.move', { id: tab, window: id, focus: true }),
    }));
  return [
    {
      ...menuChoice('tearOff', target, 'Tear off'),
      enabled: windowOf(sharedState(), window).tabs.length > 1,
    },
    { label: 'Move to window', enabled: destinations.length > 0, children: destinations },
    menuChoice('moveTabLeft', target, 'Move left'),
    menuChoice('moveTabRight', target, 'Move right'),
    SEPARATOR,
    menuChoice('renameTab', target, 'Rename'),
    menuChoice('splitRight', target),
    menuChoice('splitDown', target),
    SEPARATOR,
    { label: 'Close tab', act: () => closeTab(window, tab) },
  ];
}

export function windowMenu(id: WindowId): MenuChoice[] {
  const target = actionTargetIn(id);
  const { pinned, sidebar = false } = windowOf(sharedState(), id);
  const views = TAB_VIEWS.map(({ name, title, shortcut }) => ({
    label: title,
    key: shortcut && keyOf(shortcut),
    act: () => openView(name, id),
  }));
  return [
    menuChoice('newTab', target),
    menuChoice('newWindow', target),
    menuChoice('reopenTab', target),
    menuChoice('searchTabs', target),
    {
      label: pinned ? 'Unpin this window' : 'Pin this window',
      act: () => attempt(pinned ? 'window.unpin' : 'window.pin', { id }),
    },
    {
      label: sidebar ? 'Hide the task sidebar' : 'Show the task sidebar',
      key: keyOf('sidebar'),
      act: () => attempt('window.sidebar', { id, hide: sidebar }),
    },
    SEPARATOR,
    ...views,
    SEPARATOR,
    menuChoice('palette', target, 'All commands'),
    menuChoice('shortcutSheet', target, 'Keyboard shortcuts'),
    menuChoice('quit', target),
  ];
}
