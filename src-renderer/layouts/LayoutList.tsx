import { Ellipsis, FileInput, Save } from 'lucide-react';
import { useCallback, useEffect, useState, type ReactNode } from 'react';
import type { ListedLayout } from '../../src-main/commands/windows/layout';
import { counted } from '../../src-main/shared/counted';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { showNotice } from '../host/notices';
import { IconButton } from '../ui/IconButton';
import { SEPARATOR, pointBelow, showMenu, type MenuChoice } from '../ui/menu';
import { applyLayout } from './apply';
import './layouts.css';

/** The named layouts, and a field to save the current session as one. */
export function LayoutList(): ReactNode {
  const frame = useFrame();
  const isFocused = useSharedState((state) => state.focus.window === frame.id);
  const [layouts, setLayouts] = useState<ListedLayout[] | null>(null);
  const [name, setName] = useState('');
  const refresh = useCallback(async () => setLayouts((await attempt('layout.list', {})) ?? []), []);
  // The CLI or an editor may have changed them while the operator was in another window.
  useEffect(() => void refresh(), [refresh, isFocused]);

  async function save(): Promise<void> {
    if (await attempt('layout.save', { name })) setName('');
  }

  async function importFile(): Promise<void> {
    const chosen = await attempt('ui.choose-path', { window: frame.id, kind: 'file' });
    if (chosen?.path) await attempt('layout.import', { file: chosen.path });
  }

  async function exportFile(saved: string): Promise<void> {
    const target = await attempt('ui.choose-path', {
      window: frame.id,
      kind: 'save',
      suggested: `${saved}.json`,
    });
    const written = target?.path && (await attempt('layout.export', { name: saved, file: target.path }));
    if (written) showNotice(`Exported to ${target.path}`);
  }

  const choicesFor = (saved: string): MenuChoice[] => [
    {
      label: 'Replace with the current session',
      act: () => attempt('layout.save', { name: saved }).then(refresh),
    },
    { label: 'Export…', act: () => exportFile(saved) },
    SEPARATOR,
    { label: 'Delete', act: () => attempt('layout.delete', { name: saved }).then(refresh) },
  ];

  const isTaken = layouts?.some((layout) => layout.name.toLowerCase() === name.trim().toLowerCase());
  return (
    <section className="layouts" aria-label="Layouts">
      <h2 className="view-heading">Layouts</h2>
      {layouts?.length === 0 && (
        <p className="view-hint">Save your windows and tabs to restore them later.</p>
      )}
      <ul>
        {layouts?.map((layout) => (
          <li key={layout.file}>
            <button
              type="button"
              className="layout-apply"
              title={'error' in layout ? layout.error : `Apply ${layout.name}`}
              onClick={() => applyLayout(frame, layout.name)}
            >
              <b>{layout.name}</b>
              {'error' in layout ? (
                <span data-broken>broken</span>
              ) : (
                <span>
                  {counted(layout.windows, 'window')}, {counted(layout.panes, 'pane')}
                </span>
              )}
            </button>
            <IconButton
              icon={Ellipsis}
              size={13}
              label={`More for ${layout.name}`}
              aria-haspopup="menu"
              onClick={({ currentTarget }) =>
                void showMenu(frame.id, choicesFor(layout.name), pointBelow(currentTarget))
              }
            />
          </li>
        ))}
      </ul>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void save().then(refresh);
        }}
      >
        <input
          className="input"
          aria-label="Name for this layout"
          placeholder="Name"
          spellCheck={false}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <button type="submit" className="view-chip" disabled={name.trim() === ''}>
          <Save size={13} />
          {isTaken ? 'Replace' : 'Save'}
        </button>
        <IconButton
          icon={FileInput}
          size={13}
          label="Import a layout file"
          onClick={() => void importFile().then(refresh)}
        />
      </form>
    </section>
  );
}
