import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { messageOf } from '../../src-main/shared/errors';
import { showNotice } from '../host/notices';
import type { PaletteEntry, PalettePage } from './page';
import { Progress } from './Progress';
import { Question } from './Question';
import './finder.css';

interface Props {
  first: PalettePage;
  /** The chosen work is done. */
  onDone: () => void;
  onEscape: () => void;
}

/** Asks page after page until a choice is carried out. Backspace goes back, and Escape cancels or leaves. */
export function Finder({ first, onDone, onEscape }: Props): ReactNode {
  /** The pages after the first. */
  const [trail, setTrail] = useState<PalettePage[]>([]);
  const [error, setError] = useState('');
  const [busyWith, setBusyWith] = useState<string | null>(null);
  const work = useRef<AbortController>(null);
  const box = useRef<HTMLDivElement>(null);
  const page = trail.at(-1) ?? first;

  const choose = async (entry: PaletteEntry): Promise<void> => {
    if (work.current) return;
    const { signal } = (work.current = new AbortController());
    setError('');
    try {
      const pending = entry.choose(signal);
      // A page that is ready is shown at once, so that the next key lands in it.
      if (pending instanceof Promise) setBusyWith(entry.title);
      const next = pending instanceof Promise ? await pending : pending;
      if (!box.current) return;
      if (!next) onDone();
      else if (next !== 'stay') setTrail([...trail, next]);
    } catch (failure) {
      if (signal.aborted) return;
      // The work carries on when the operator turns to something else.
      if (box.current) setError(messageOf(failure));
      else showNotice(messageOf(failure), 'error');
    } finally {
      work.current = null;
      setBusyWith(null);
    }
  };

  const back = (): void => {
    if (trail.length === 0 || work.current) return;
    setTrail(trail.slice(0, -1));
    setError('');
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Backspace' && page.output !== undefined) back();
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (work.current) work.current.abort();
    else onEscape();
  };

  const notice = busyWith ? (
    <Progress what={busyWith} onCancel={() => work.current?.abort()} />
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
        <Question
          key={trail.length}
          page={page}
          notice={notice}
          onChoose={(entry) => void choose(entry)}
          onEdit={() => setError('')}
          onBack={back}
        />
      ) : (
        <>
          <div className="finder-field">
            <span className="finder-crumb">{page.title}</span>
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
