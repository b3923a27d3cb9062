import { ChevronDown, Plus } from 'lucide-react';
import type { KeyboardEvent, MouseEvent, PointerEvent, ReactNode, SyntheticEvent } from 'react';
import { stripGeometryOf, tabRect } from '../../src-main/model/chrome';
import { windowOf } from '../../src-main/model/queries';
import type { TabId } from '../../src-main/model/state';
import { attempt, reportGesture } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useFrame, useFrameWidth } from '../host/frame';
import { actionFor, focusContent, actionTargetIn } from '../shell/actions';
import { keyOf } from '../shell/keys';
import { setWindowState, useWindowState } from '../shell/window-state';
import { IconButton } from '../ui/IconButton';
import { pointBelow, showMenu } from '../ui/menu';
import { REASON_LABELS } from '../ui/pane-state';
import { closeTab } from './closing';
import { pressTab } from './drag';
import { oldestNeedIn } from './label';
import { tabMenu, windowMenu } from './menus';
import './strip.css';
import { Tab, TabNameField } from './Tab';
import { WindowButtons } from './WindowButtons';

const MIDDLE_BUTTON = 1;

function tabAt(element: Element | null | undefined): { handle: HTMLElement; tab: TabId } | undefined {
  const handle = element?.closest<HTMLElement>('[data-tab]');
  return handle ? { handle, tab: handle.dataset.tab ?? '' } : undefined;
}

/** The title bar. Its geometry comes from the model, which also uses it to hit-test drags. */
export function Strip(): ReactNode {
  const { id } = useFrame();
  const tabs = useSharedState((state) => windowOf(state, id).tabs);
  const firstShown = useSharedState((state) => windowOf(state, id).firstShown);
  const dropIndex = useSharedState(({ drag }) => (drag?.target?.window === id ? drag.target.index : null));
  const renaming = useWindowState((state) => state.renaming);
  const geometry = stripGeometryOf({ tabs, firstShown }, useFrameWidth());
  const { first, count, tabWidth } = geometry;
  const shown = tabs.slice(first, first + count);
  const hidden = tabs.filter((tab) => !shown.includes(tab));
  const leftOf = (index: number): number => tabRect(geometry, index).x;

  return (
    <header className="strip">
      <h1 className="visually-hidden">Mullion</h1>
      <TabList width={leftOf(first + count)} tabs={tabs}>
        {shown.map((tab, slot) => (
          <Tab
            key={tab}
            id={tab}
            left={leftOf(first + slot)}
            width={tabWidth}
            maxLeft={leftOf(first + count - 1)}
          />
        ))}
      </TabList>
      {renaming && shown.includes(renaming) && (
        <TabNameField id={renaming} left={leftOf(tabs.indexOf(renaming))} width={tabWidth} />
      )}
      {dropIndex !== null && <div className="strip-drop-marker" style={{ left: leftOf(dropIndex) }} />}
      <StripButtons hidden={hidden} />
      <div className="strip-drag-region" />
      <WindowButtons />
    </header>
  );
}

function TabList({
  width,
  tabs,
  children,
}: {
  width: number;
  tabs: TabId[];
  children: ReactNode;
}): ReactNode {
  const { id, view } = useFrame();
  const target = (event: SyntheticEvent): ReturnType<typeof tabAt> => tabAt(event.target as Element);

  const onPointerDown = (event: PointerEvent<HTMLElement>): void => {
    const hit = target(event);
    if (!hit || event.button !== 0 || (event.target as Element).closest('.tab-close')) return;
    pressTab(event.currentTarget, hit.handle, hit.tab, event.nativeEvent);
  };
  const onDoubleClick = ({ clientX, clientY }: MouseEvent): void => {
    // The list had the pointer captured, so it is the event's target.
    const element = view.document.elementFromPoint(clientX, clientY);
    if (!element?.closest('.tab-close')) setWindowState(id, { renaming: tabAt(element)?.tab ?? null });
  };
  const onAuxClick = (event: MouseEvent): void => {
    const hit = target(event);
    if (hit && event.button === MIDDLE_BUTTON) void closeTab(id, hit.tab);
  };
  const onContextMenu = (event: MouseEvent): void => {
    const hit = target(event);
    if (hit) void showMenu(id, tabMenu(id, hit.tab), pointBelow(hit.handle));
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const hit = target(event);
    if (!hit) return;
    const handles = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-tab]')];
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) handles.at((handles.indexOf(hit.handle) + step) % handles.length)?.focus();
    else if (event.key === 'Delete') void closeTab(id, hit.tab);
    else if (event.key === 'Escape') focusContent(id);
    else if (event.key === 'Enter' || event.key === ' ')
      void attempt('tab.select', { id: hit.tab }).then(() => focusContent(id));
  };

  return (
    <div
      className="tab-list"
      role="tablist"
      aria-label={`${tabs.length} tabs`}
      style={{ width }}
      {...{ onPointerDown, onDoubleClick, onAuxClick, onContextMenu, onKeyDown }}
      // Focus stays in the pane, and a middle click must not paste into it.
      onMouseDown={(event) => event.preventDefault()}
      onMouseUp={(event) => event.preventDefault()}
      onWheel={({ deltaX, deltaY }) =>
        reportGesture({ kind: 'stripScrolled', window: id, by: Math.sign(deltaX || deltaY) })
      }
    >
      {children}
    </div>
  );
}

function StripButtons({ hidden }: { hidden: TabId[] }): ReactNode {
  const { id } = useFrame();
  const need = useSharedState((state) => oldestNeedIn(state, hidden));
  const Mark = need && REASON_LABELS[need].icon;
  return (
    <div className="strip-buttons" onMouseDown={(event) => event.preventDefault()}>
      {hidden.length > 0 && (
        <button
          className="icon-button strip-overflow"
          data-attention={need !== undefined}
          data-reason={need}
          aria-label={`${hidden.length} more tabs${need ? ', of which one needs you' : ''}`}
          title="Search tabs"
          onClick={() => setWindowState(id, { overlay: 'tabs' })}
        >
          {Mark && <Mark size={12} />}+{hidden.length}
        </button>
      )}
      <IconButton
        icon={Plus}
        size={15}
        label="New tab"
        title={`New tab (${keyOf('newTab') ?? 'no key'})`}
        onClick={() => actionFor('newTab', actionTargetIn(id))?.()}
      />
      <IconButton
        icon={ChevronDown}
        size={15}
        label="Menu"
        aria-haspopup="menu"
        onClick={({ currentTarget }) => void showMenu(id, windowMenu(id), pointBelow(currentTarget))}
      />
    </div>
  );
}
