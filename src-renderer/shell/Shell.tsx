import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react';
import { needsAttention, tabOf, taskOf, titleOf, windowOf } from '../../src-main/model/queries';
import type { SharedState } from '../../src-main/model/queries';
import type { WindowId } from '../../src-main/model/state';
import { Dock } from '../dock/Dock';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { Splits } from '../panes/Splits';
import { Strip } from '../tabs/Strip';
import { actionFor, actionTargetIn } from './actions';
import { shortcutOf } from './keys';
import { NoticeLine } from './NoticeLine';
import { Overlays } from './overlays';
import './shell.css';
import { StatusBar } from './StatusBar';
import { ViewHost } from './views';
import { isPrompting, useWindowState } from './window-state';

/** An ordinary window: its tabs, the active one's content, and the status bar. */
export function Shell(): ReactNode {
  const { id } = useFrame();
  const isFocused = useSharedState(({ focus }) => focus.window === id);
  useShortcuts();
  useNativeTitle();
  return (
    <div className="shell" data-focused={isFocused}>
      <Strip />
      <main className="shell-main">
        <ActiveTab />
      </main>
      <Dock />
      <StatusBar />
      <NoticeLine />
      <Overlays />
    </div>
  );
}

function ActiveTab(): ReactNode {
  const { id, view } = useFrame();
  const tab = useSharedState((desk) => tabOf(desk, windowOf(desk, id).activeTab));
  const hasKeyboard = !useWindowState(isPrompting);
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // A terminal takes the keyboard itself, and so may a view.
    const isLost = view.document.activeElement === view.document.body;
    if (tab.kind === 'view' && hasKeyboard && isLost) panel.current?.focus();
  }, [tab.id, tab.kind, hasKeyboard, view]);

  return (
    <div ref={panel} className="tab-panel" role="tabpanel" aria-label="The active tab" tabIndex={-1}>
      {tab.kind === 'terminal' ? (
        <Splits tab={tab} hasKeyboard={hasKeyboard} />
      ) : (
        <ViewHost key={tab.id} view={tab.view} />
      )}
    </div>
  );
}

function useShortcuts(): void {
  const { id, view } = useFrame();
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const name = shortcutOf(event);
      // A dialog's keys are its own, and so are those of a control that records a shortcut.
      const act =
        name &&
        !view.document.querySelector('dialog:modal, [data-takes-keys]') &&
        actionFor(name, actionTargetIn(id));
      if (!act) return;
      event.preventDefault();
      event.stopPropagation();
      act();
    };
    view.addEventListener('keydown', onKey, { capture: true });
    return () => view.removeEventListener('keydown', onKey, { capture: true });
  }, [id, view]);
}

/** What taskbars and switchers call the window. */
function nativeTitle(desk: SharedState, id: WindowId): string {
  const window = windowOf(desk, id);
  const tab = tabOf(desk, window.activeTab);
  const task = tab.kind === 'terminal' ? taskOf(desk, tab.task) : undefined;
  const mark = window.tabs.some((each) => needsAttention(desk, tabOf(desk, each))) ? '● ' : '';
  const parts = new Set([titleOf(desk, tab), ...(task && !task.implicit ? [task.name] : []), 'Mullion']);
  return mark + [...parts].join(' – ');
}

function useNativeTitle(): void {
  const { id, view } = useFrame();
  const title = useSharedState((desk) => nativeTitle(desk, id));
  useEffect(() => void (view.document.title = title), [title, view]);
}
