import type { ReactNode } from 'react';
import type { Drift } from '../../src-main/model/drift';

export function OutcomeLabel({ outcome }: Pick<Drift, 'outcome'>): ReactNode {
  return (
    <span className="drift-outcome" data-outcome={outcome}>
      {outcome.replace('-', ' ')}
    </span>
  );
}
