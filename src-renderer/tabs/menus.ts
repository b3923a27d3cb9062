import { VIEW_TITLES, recentWindows, tabOf, titleOf, windowOf } from '../../src-main/model/queries';
import type { TabId, WindowId } from '../../src-main/model/state';
import { attempt } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { menuChoice, openView, actionTargetIn } from '../shell/actions';
import { SEPARATOR, type Choice } from '../ui/menu';
import { closeTab } from './closing';

export function tabMenu(window: WindowId, tab: TabId): Choice[] {
  const place = actionTargetIn(window, tab);
  const destinations = recentWindows(sharedState())
    .filter(({ id }) => id !== window)
    .map(({ id, activeTab, tabs }) => ({
      label:
        titleOf(sharedState(), tabOf(sharedState(), activeTab)) +
        (tabs.length > 1 ? ` and ${tabs.length - 1} more` : ''),
      act: () => attempt('tab.move', { id: tab, window: id, focus: true }),
    }));
  return [
    { ...menuChoice('tearOff', place, 'Tear off'), enabled: windowOf(sharedState(), window).tabs.length > 1 },
    { label: 'Move to window', enabled: destinations.length > 0, children: destinations },
    menuChoice('moveTabLeft', place, 'Move left'),
    menuChoice('moveTabRight', place, 'Move right'),
    SEPARATOR,
    menuChoice('renameTab', place, 'Rename'),
    menuChoice('splitRight', place),
    menuChoice('splitDown', place),
    SEPARATOR,
    { label: 'Close tab', act: () => closeTab(window, tab) },
  ];
}

export function windowMenu(id: WindowId): Choice[] {
  const place = actionTargetIn(id);
  const { pinned } = windowOf(sharedState(), id);
  const views = (['windows', 'reservations', 'drift'] as const).map((view) => ({
    label: VIEW_TITLES[view],
    act: () => openView(view, id),
  }));
  return [
    menuChoice('newTab', place),
    menuChoice('newWindow', place),
    menuChoice('reopenTab', place),
    menuChoice('searchTabs', place),
    {
      label: pinned ? 'Unpin this window' : 'Pin this window',
      act: () => attempt(pinned ? 'window.unpin' : 'window.pin', { id }),
    },
    SEPARATOR,
    menuChoice('launcher', place, 'Launcher'),
    ...views,
    menuChoice('settings', place, 'Settings'),
    SEPARATOR,
    menuChoice('palette', place, 'All commands'),
    menuChoice('shortcutSheet', place, 'Keyboard shortcuts'),
    menuChoice('quit', place),
  ];
}
