import type { ReactNode } from 'react';
import { sparesOf } from '../../src-main/model/queries';
import { useSharedState } from '../host/shared-state';

export function PoolStatus(): ReactNode {
  const size = useSharedState((state) => state.pool.size);
  const ready = useSharedState((state) => sparesOf(state).filter((spare) => spare.ready).length);
  return (
    <section className="pool" aria-label="Pool">
      <h2 className="view-heading">
        Pool <span>{size === 0 ? 'off' : `${ready} of ${size} ready`}</span>
      </h2>
      <p className="view-hint">
        {Array.from({ length: size }, (_, index) => (
          <i key={index} data-ready={index < ready} />
        ))}
        {size === 0 ? 'Set poolSize above 0 for faster tear-offs.' : 'Waiting for a tear-off.'}
      </p>
    </section>
  );
}
