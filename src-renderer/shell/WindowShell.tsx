import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react';
import {
  needsAttention,
  recentWindows,
  tabOf,
  taskOf,
  titleOf,
  windowOf,
} from '../../src-main/model/queries';
import type { SharedState } from '../../src-main/model/queries';
import type { WindowId } from '../../src-main/model/state';
import { ApprovalPrompt } from '../approvals/ApprovalPrompt';
import { Dock } from '../dock/Dock';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { Splits } from '../panes/Splits';
import { Sidebar } from '../sidebar/Sidebar';
import { oldestNeedIn } from '../tabs/label';
import { Strip } from '../tabs/Strip';
import { WindowOffer } from '../windows/WindowOffer';
import { actionFor, actionTargetIn } from './actions';
import { runBinding } from './bindings';
import { shortcutOf } from './keys';
import { NoticeLine } from './NoticeLine';
import { Overlays } from './overlays';
import './shell.css';
import './emphasis.css';
import { StatusBar } from './StatusBar';
import { ViewHost } from './views';
import { isPrompting, useWindowState } from './window-state';

/** An ordinary window: its tabs, the active one's content, and the status bar. */
export function WindowShell(): ReactNode {
  const { id } = useFrame();
  const isFocused = useSharedState(({ focus }) => focus.window === id);
  const hasSidebar = useSharedState((state) => windowOf(state, id).sidebar);
  const hasDock = useSharedState((state) => windowOf(state, id).dock);
  const isAlone = useSharedState((state) => recentWindows(state).length === 1);
  const need = useSharedState((state) => oldestNeedIn(state, windowOf(state, id).tabs));
  const emphasis = isFocused ? 'focused' : need && 'waiting';
  useShortcuts();
  useNativeTitle();
  return (
    <div
      className="shell"
      data-focused={isFocused}
      data-emphasis={isAlone ? undefined : emphasis}
      data-need={need}
    >
      <Strip />
      <main className="shell-main">
        {hasSidebar && <Sidebar />}
        <ActiveTab />
      </main>
      {hasDock && <Dock />}
      <StatusBar />
      <ApprovalPrompt />
      <WindowOffer />
      <NoticeLine />
      <Overlays />
    </div>
  );
}

function ActiveTab(): ReactNode {
  const { id, view } = useFrame();
  const tab = useSharedState((state) => tabOf(state, windowOf(state, id).activeTab));
  const canFocus = !useWindowState(isPrompting);
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // A terminal focuses itself, and a view may too.
    const isUnfocused = view.document.activeElement === view.document.body;
    if (tab.kind === 'view' && canFocus && isUnfocused) panel.current?.focus();
  }, [tab.id, tab.kind, canFocus, view]);

  return (
    <div ref={panel} className="tab-panel" role="tabpanel" aria-label="The active tab" tabIndex={-1}>
      {tab.kind === 'terminal' ? (
        <Splits tab={tab} canFocus={canFocus} />
      ) : (
        <ViewHost key={tab.id} view={tab.view} task={tab.task} />
      )}
    </div>
  );
}

function useShortcuts(): void {
  const { id, view } = useFrame();
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const name = shortcutOf(event);
      // Shortcuts are off while a dialog is open or a shortcut is being recorded.
      const act =
        name &&
        !view.document.querySelector('dialog:modal, [data-recording-shortcut]') &&
        (typeof name === 'string'
          ? actionFor(name, actionTargetIn(id))
          : () => void runBinding(name.line, id));
      if (!act) return;
      event.preventDefault();
      event.stopPropagation();
      act();
    };
    view.addEventListener('keydown', onKey, { capture: true });
    return () => view.removeEventListener('keydown', onKey, { capture: true });
  }, [id, view]);
}

/** The title in taskbars and window switchers. */
function nativeTitle(state: SharedState, id: WindowId): string {
  const window = windowOf(state, id);
  const tab = tabOf(state, window.activeTab);
  const task = tab.kind === 'terminal' ? taskOf(state, tab.task) : undefined;
  const mark = window.tabs.some((each) => needsAttention(state, tabOf(state, each))) ? '● ' : '';
  const parts = new Set([titleOf(state, tab), ...(task && !task.implicit ? [task.name] : []), 'Mullion']);
  return mark + [...parts].join(' – ');
}

function useNativeTitle(): void {
  const { id, view } = useFrame();
  const title = useSharedState((state) => nativeTitle(state, id));
  useEffect(() => void (view.document.title = title), [title, view]);
}
