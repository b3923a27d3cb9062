import { useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { VIEW_TITLES } from '../../src-main/model/queries';
import { SHORTCUTS, SHORTCUT_NAMES } from '../../src-main/shared/shortcuts';
import { attempt } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { applyLayout } from '../layouts/apply';
import { actionFor, openView, actionTargetIn, type ActionTarget } from '../shell/actions';
import { keyOf } from '../shell/keys';
import type { OverlayProps } from '../shell/overlays';
import { Dialog } from '../ui/Dialog';
import { commandEntries } from './command-entries';
import { Finder } from './Finder';
import { hereIn } from './here';
import type { PaletteEntry, PalettePage } from './page';
import { goToTab, layoutEntries, tabEntries } from './places';

/** Runs an action once the palette has gone, and the keyboard is back where it was. */
type Afterwards = (act: () => unknown) => void;

function actionEntries(place: ActionTarget, afterwards: Afterwards): PaletteEntry[] {
  const keyed = SHORTCUT_NAMES.flatMap((name): PaletteEntry[] => {
    const act =
      name === 'quickLauncher' ? () => attempt('quick-launcher.toggle', {}) : actionFor(name, place);
    if (!act || name === 'palette') return [];
    return [
      { key: name, title: SHORTCUTS[name].title, shortcut: keyOf(name), choose: () => afterwards(act) },
    ];
  });
  const views = (['windows', 'reservations', 'drift'] as const).map((view) => ({
    key: view,
    title: `Show ${VIEW_TITLES[view]}`,
    choose: () => afterwards(() => openView(view, place.window)),
  }));
  return [...keyed, ...views];
}

function Floating({
  title,
  page,
  onClose,
}: { title: string; page: (afterwards: Afterwards) => PalettePage } & OverlayProps): ReactNode {
  const last = useRef<() => unknown>(null);
  const [first] = useState(() => page((act) => void (last.current = act)));
  const done = (): void => {
    flushSync(onClose);
    last.current?.();
  };
  return (
    <Dialog title={title} className="palette" onClose={onClose}>
      <Finder first={first} onDone={done} onEscape={onClose} />
    </Dialog>
  );
}

export function Palette({ onClose }: OverlayProps): ReactNode {
  const frame = useFrame();
  const page = (afterwards: Afterwards): PalettePage => {
    // Applying goes through the dialog that asks before a stranger's commands are run.
    const layouts: PalettePage = {
      title: 'Layout: apply',
      prompt: "A layout's name, or the path of a layout file",
      empty: 'No layout is saved yet. Use "Layout: save", or type the path of a file.',
      load: () => layoutEntries((name) => afterwards(() => applyLayout(frame, name))),
      typed: (text) => [
        { key: 'typed', title: text, choose: () => afterwards(() => applyLayout(frame, text)) },
      ],
      typedLast: true,
    };
    return {
      prompt: 'Type a command',
      entries: actionEntries(actionTargetIn(frame.id), afterwards),
      load: async () =>
        (await commandEntries(hereIn(sharedState(), frame.id))).map((entry) =>
          entry.key === 'layout.apply' ? { ...entry, choose: () => layouts } : entry,
        ),
    };
  };
  return <Floating title="Commands" page={page} onClose={onClose} />;
}

export function TabSearch({ onClose }: OverlayProps): ReactNode {
  const page = (): PalettePage => ({
    prompt: 'Go to a tab in any window',
    entries: tabEntries(sharedState(), goToTab),
  });
  return <Floating title="Tabs" page={page} onClose={onClose} />;
}
