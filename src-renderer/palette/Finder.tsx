import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { messageOf } from '../../src-main/shared/errors';
import { showNotice } from '../host/notices';
import type { PaletteEntry, PalettePage } from './page';
import { Progress } from './Progress';
import { Picker } from './Picker';
import './finder.css';

interface Props {
  first: PalettePage;
  /** Called when the chosen action has finished. */
  onDone: () => void;
  onEscape: () => void;
}

/** Shows a sequence of pages until a choice runs. Backspace goes back, and Escape cancels or closes. */
export function Finder({ first, onDone, onEscape }: Props): ReactNode {
  /** The pages after the first. */
  const [history, setHistory] = useState<PalettePage[]>([]);
  const [error, setError] = useState('');
  const [busyWith, setBusyWith] = useState<string | null>(null);
  const running = useRef<AbortController>(null);
  const box = useRef<HTMLDivElement>(null);
  const page = history.at(-1) ?? first;

  const choose = async (entry: PaletteEntry): Promise<void> => {
    if (running.current) return;
    const { signal } = (running.current = new AbortController());
    setError('');
    try {
      const pending = entry.choose(signal);
      // Show a synchronous result at once, so that the next key goes to the new page.
      if (pending instanceof Promise) setBusyWith(entry.title);
      const next = pending instanceof Promise ? await pending : pending;
      if (!box.current) return;
      if (!next) onDone();
      else if (next !== 'stay') setHistory([...history, next]);
    } catch (failure) {
      if (signal.aborted) return;
      // The action keeps running after the finder unmounts.
      if (box.current) setError(messageOf(failure));
      else showNotice(messageOf(failure), 'error');
    } finally {
      running.current = null;
      setBusyWith(null);
    }
  };

  const back = (): void => {
    if (history.length === 0 || running.current) return;
    setHistory(history.slice(0, -1));
    setError('');
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Backspace' && page.output !== undefined) back();
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (running.current) running.current.abort();
    else onEscape();
  };

  const notice = busyWith ? (
    <Progress label={busyWith} onCancel={() => running.current?.abort()} />
  ) : (
    error && (
      <p className="finder-error" role="alert">
        {error}
      </p>
    )
  );

  return (
    <div ref={box} className="finder" onKeyDown={onKeyDown}>
      {page.output === undefined ? (
        <Picker
          key={history.length}
          page={page}
          notice={notice}
          onChoose={(entry) => void choose(entry)}
          onEdit={() => setError('')}
          onBack={back}
        />
      ) : (
        <>
          <div className="finder-field">
            <span className="finder-breadcrumb">{page.title}</span>
            <span className="finder-detail">{page.prompt}</span>
          </div>
          <pre className="finder-output" role="region" aria-label="Output" tabIndex={0} ref={focus}>
            {page.output}
          </pre>
        </>
      )}
    </div>
  );
}

const focus = (element: HTMLElement | null): void => element?.focus();
