import type { ReactNode } from 'react';
import type { Drift } from '../../src-main/model/drift';
import { useDriftFeed } from './feed';
import { Promotions } from './Promotions';
import type { DriftRow } from './rows';

const TOTALS: [Drift['outcome'], string][] = [
  ['repaired', 'repaired'],
  ['adopted', 'accepted'],
  ['gave-up', 'not repaired'],
];

/** The side panel while no record is selected. `rows` are this run's. */
export function DriftSummary({ rows }: { rows: DriftRow[] }): ReactNode {
  const { file, foundTornLine } = useDriftFeed();
  return (
    <>
      <header className="drift-side-head">
        <h2>Since Mullion started</h2>
      </header>
      <dl className="drift-totals">
        {TOTALS.map(([outcome, label]) => {
          const count = rows.filter(({ record }) => record.outcome === outcome).length;
          return (
            <div key={outcome} data-outcome={count > 0 ? outcome : undefined}>
              <dt>{label}</dt>
              <dd>{count.toLocaleString()}</dd>
            </div>
          );
        })}
      </dl>
      <Promotions />
      <h3 className="view-heading">Log</h3>
      <p className="view-hint">
        <code>{file}</code>
        {foundTornLine && ' ended in an incomplete line, which was skipped.'}
      </p>
    </>
  );
}
