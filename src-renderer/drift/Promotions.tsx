import type { CSSProperties, ReactNode } from 'react';
import type { PromotionStep } from '../../src-main/model/state';
import { useEvents } from '../dock/use-events';
import { clockTime, duration } from '../ui/time';

type Steps = Record<PromotionStep, number>;

const STEPS: PromotionStep[] = ['removed', 'promoted', 'opened', 'painted'];
const SHOWN = 30;

/** Each spare that became a real window, with how long it took to reach each step. */
export function Promotions(): ReactNode {
  const promotions = useEvents('window.promoted', SHOWN)
    .filter((event) => event.type !== 'gap')
    .map(({ cursor, at, window, steps }) => ({ cursor, at, window, steps: steps as Steps }))
    .reverse();
  const slowest = Math.max(...promotions.flatMap(({ steps }) => Object.values(steps)));
  const painted = promotions.map(({ steps }) => steps.painted).sort((a, b) => a - b);
  const median = painted[Math.floor(painted.length / 2)];
  return (
    <>
      <h3 className="view-heading">
        Promotions
        {median !== undefined && <span>median {duration(median)} to paint</span>}
      </h3>
      {median === undefined ? (
        <p className="view-hint">Tear a tab off to see how fast a spare becomes a real window.</p>
      ) : (
        <table className="promotions" aria-label="Promotions: milliseconds to each step">
          <thead>
            <tr>
              <th>ms after</th>
              {STEPS.map((step) => (
                <th key={step} data-step style={{ '--step': `var(--step-${step})` } as CSSProperties}>
                  {step}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {promotions.map(({ cursor, at, window, steps }) => (
              <tr key={cursor} style={{ backgroundImage: barOf(steps, slowest) }}>
                <th scope="row" title={`Window ${String(window)}`}>
                  {clockTime(Date.parse(at))}
                </th>
                {STEPS.map((step) => (
                  <td key={step}>{steps[step].toFixed(1)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

/** A bar in which each segment has the colour of the step that ends it. Steps may come in any order. */
function barOf(steps: Steps, whole: number): string {
  const stops = STEPS.toSorted((a, b) => steps[a] - steps[b]).map(
    (step) => `var(--step-${step}) 0 ${(steps[step] / (whole || 1)) * 100}%`,
  );
  return `linear-gradient(to right, ${stops.join(', ')}, var(--bg-sunken) 0)`;
}
