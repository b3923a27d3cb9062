import type { ComponentType, ReactNode } from 'react';
import { useFrame } from '../host/frame';
import { Palette, TabSearch, TextSearch } from '../palette/Palette';
import { Dialog } from '../ui/Dialog';
import { ShortcutSheet } from './ShortcutSheet';
import {
  setWindowState,
  useWindowState,
  type OverlayName,
  type OverlayProps,
  type Question,
} from './window-state';

const OVERLAYS: Record<OverlayName, ComponentType<OverlayProps>> = {
  palette: Palette,
  tabs: TabSearch,
  text: TextSearch,
  shortcuts: ShortcutSheet,
};

/** The window's modal overlay, if it has one. */
export function Overlays(): ReactNode {
  const { id } = useFrame();
  const name = useWindowState(({ overlay }) => overlay);
  const question = useWindowState((state) => state.question);
  if (question)
    return <QuestionDialog {...question} onClose={() => setWindowState(id, { question: null })} />;
  const Overlay = name && OVERLAYS[name];
  return Overlay && <Overlay onClose={() => setWindowState(id, { overlay: null })} />;
}

function QuestionDialog({ title, detail, answers, onClose }: Question & OverlayProps): ReactNode {
  return (
    <Dialog title={title} className="question" onClose={onClose}>
      <p>{detail}</p>
      <div className="dialog-buttons">
        {answers.map((answer) => (
          <button
            key={answer.label}
            className={answer.danger ? 'button danger' : 'button primary'}
            onClick={() => {
              onClose();
              answer.act();
            }}
          >
            {answer.label}
          </button>
        ))}
        <button className="button" onClick={onClose}>
          Cancel
        </button>
      </div>
    </Dialog>
  );
}
