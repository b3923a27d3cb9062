import { useState, type ReactNode } from 'react';
import { SHORTCUTS, keyFor, type ShortcutName } from '../../src-main/shared/shortcuts';
import { run } from '../host/commands';
import { useSettings } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { Finder } from '../palette/Finder';
import { folderPage } from '../palette/entries';
import { showProject, useDraft } from './draft';

const KEYS_TO_KNOW: ShortcutName[] = ['palette', 'quickLauncher', 'nextAttention', 'launcher'];

const leave = (): void => useDraft.setState({ opening: false });

export function OpenProject({ isFirst }: { isFirst: boolean }): ReactNode {
  const { id: window } = useFrame();
  const shortcuts = useSettings((settings) => settings.shortcuts);
  const [page] = useState(() =>
    folderPage(window, async (folder, signal) => {
      const { project, notes } = await run('open', { folder, window }, { signal });
      showProject(project, notes);
    }),
  );
  return (
    <div className="launcher-welcome">
      <h1>{isFirst ? 'Welcome to Mullion' : 'Open a project'}</h1>
      <p>
        Open a repository or a folder. Then start an agent on each task, and see at a glance which one needs
        you.
      </p>
      <Finder first={page} onDone={leave} onEscape={leave} />
      <dl>
        {KEYS_TO_KNOW.map((name) => {
          const key = keyFor(name, shortcuts);
          return (
            key && (
              <div key={name}>
                <dt>{SHORTCUTS[name].title}</dt>
                <dd>
                  <kbd>{key}</kbd>
                </dd>
              </div>
            )
          );
        })}
      </dl>
    </div>
  );
}
