import type { ReactNode } from 'react';
import type { Drift } from '../../src-main/model/drift';
import { OUTCOME_LABELS } from '../../src-main/model/drift-text';

export function OutcomeLabel({ outcome }: Pick<Drift, 'outcome'>): ReactNode {
  return (
    <span className="drift-outcome" data-outcome={outcome}>
      {OUTCOME_LABELS[outcome]}
    </span>
  );
}
