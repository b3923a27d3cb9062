import { useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { SHORTCUTS, SHORTCUT_NAMES } from '../../src-main/shared/shortcuts';
import { attempt } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { applyLayout } from '../layouts/apply';
import { actionFor, openView, actionTargetIn, type ActionTarget } from '../shell/actions';
import { keyOf } from '../shell/keys';
import { TAB_VIEWS } from '../shell/views';
import type { OverlayProps } from '../shell/window-state';
import { Dialog } from '../ui/Dialog';
import { commandEntries } from './command-entries';
import { Finder } from './Finder';
import { activeContextOf } from './active-context';
import type { PaletteEntry, PalettePage } from './page';
import { textSearchPage } from './text-search-page';
import { goToTab, layoutEntries, tabEntries } from './entries';

/** Defers an action until the palette has closed and focus is restored. */
type Defer = (act: () => unknown) => void;

function actionEntries(target: ActionTarget, defer: Defer): PaletteEntry[] {
  const keyed = SHORTCUT_NAMES.flatMap((name): PaletteEntry[] => {
    const act =
      name === 'quickLauncher' ? () => attempt('quick-launcher.toggle', {}) : actionFor(name, target);
    if (!act || name === 'palette') return [];
    return [{ key: name, title: SHORTCUTS[name].title, shortcut: keyOf(name), choose: () => defer(act) }];
  });
  // A view with a shortcut is listed above already.
  const views = TAB_VIEWS.filter(({ shortcut }) => !shortcut).map(({ name, title }) => ({
    key: name,
    title: `Show ${title}`,
    choose: () => defer(() => openView(name, target.window)),
  }));
  return [...keyed, ...views];
}

function FinderDialog({
  title,
  page,
  onClose,
}: { title: string; page: (defer: Defer) => PalettePage } & OverlayProps): ReactNode {
  const deferred = useRef<() => unknown>(null);
  const [first] = useState(() => page((act) => void (deferred.current = act)));
  const done = (): void => {
    flushSync(onClose);
    deferred.current?.();
  };
  return (
    <Dialog title={title} className="palette" onClose={onClose}>
      <Finder first={first} onDone={done} onEscape={onClose} />
    </Dialog>
  );
}

export function Palette({ onClose }: OverlayProps): ReactNode {
  const frame = useFrame();
  const page = (defer: Defer): PalettePage => {
    // Replaces the generic form, so that an untrusted layout's commands need consent.
    const layouts: PalettePage = {
      title: 'Layout: apply',
      prompt: "A layout's name, or the path of a layout file",
      empty: 'No layout is saved yet. Use "Layout: save", or type the path of a file.',
      load: () => layoutEntries((name) => defer(() => applyLayout(frame, name))),
      typed: (text) => [{ key: 'typed', title: text, choose: () => defer(() => applyLayout(frame, text)) }],
      typedLast: true,
    };
    return {
      prompt: 'Type a command',
      entries: actionEntries(actionTargetIn(frame.id), defer),
      load: async () =>
        (await commandEntries(activeContextOf(sharedState(), frame.id))).map((entry) =>
          entry.key === 'layout.apply' ? { ...entry, choose: () => layouts } : entry,
        ),
    };
  };
  return <FinderDialog title="Commands" page={page} onClose={onClose} />;
}

export function TextSearch({ onClose }: OverlayProps): ReactNode {
  return <FinderDialog title="Find in all panes" page={textSearchPage} onClose={onClose} />;
}

export function TabSearch({ onClose }: OverlayProps): ReactNode {
  const page = (): PalettePage => ({
    prompt: 'Go to a tab in any window',
    entries: tabEntries(sharedState(), goToTab),
  });
  return <FinderDialog title="Tabs" page={page} onClose={onClose} />;
}
