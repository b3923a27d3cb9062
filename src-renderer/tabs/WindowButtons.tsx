import { Copy, Minus, Square, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { windowOf } from '../../src-main/model/queries';
import { attempt } from '../host/commands';
import { useSharedState } from '../host/shared-state';
import { useFrame } from '../host/frame';
import { closeWindow } from './closing';

export function WindowButtons(): ReactNode {
  const { id } = useFrame();
  const isMaximised = useSharedState((state) => windowOf(state, id).maximised);
  return (
    <div className="window-buttons" onMouseDown={(event) => event.preventDefault()}>
      <button aria-label="Minimise" onClick={() => void attempt('window.minimise', { id })}>
        <Minus size={14} />
      </button>
      <button
        aria-label={isMaximised ? 'Restore' : 'Maximise'}
        onClick={() => void attempt('window.maximise', { id })}
      >
        {isMaximised ? <Copy size={12} /> : <Square size={11} />}
      </button>
      <button aria-label="Close window" onClick={() => void closeWindow(id)}>
        <X size={15} />
      </button>
    </div>
  );
}
