import { isDeepStrictEqual } from 'node:util';
import type { Drift } from '../model/drift';
import { reduce } from '../model/reduce';
import { MullionError, messageOf } from '../shared/errors';
import { damagedExport } from './export';
import type { RecordedSession } from './recording';

interface Replay {
  /** Every action was accepted, and the drifts are those of the export. */
  same: boolean;
  actions: number;
  drifts: Drift[];
  /** A sentence for each way in which this run differs from the recorded one. */
  differences: string[];
}

/** Runs a recording through the reducer. */
export function replay({ start, actions, drifts: recorded }: RecordedSession): Replay {
  const reached = new Map<string, Drift>();
  const differences: string[] = [];
  let state = start;
  for (const [index, { action, now }] of actions.entries()) {
    const which = `action ${index + 1} (${action.kind})`;
    try {
      const outcome = reduce(state, action, now);
      state = outcome.state;
      for (const effect of outcome.effects)
        if (effect.kind === 'drift') reached.set(effect.drift.id, effect.drift);
    } catch (error) {
      if (!(error instanceof MullionError)) throw damagedExport(`${which} cannot run: ${messageOf(error)}`);
      differences.push(`The reducer refused ${which}: ${error.message}`);
    }
  }
  differences.push(...compare(recorded, reached));
  return {
    same: differences.length === 0,
    actions: actions.length,
    drifts: [...reached.values()],
    differences,
  };
}

function* compare(recorded: Drift[], reached: Map<string, Drift>): Generator<string> {
  const unmatched = new Map(reached);
  for (const drift of recorded) {
    const replayed = reached.get(drift.id);
    unmatched.delete(drift.id);
    if (!replayed) yield `${drift.kind} ${drift.id} was recorded, but did not happen.`;
    else if (!isDeepStrictEqual(replayed, drift)) {
      const fields = (Object.keys(replayed) as (keyof Drift)[]).filter(
        (key) => !isDeepStrictEqual(replayed[key], drift[key]),
      );
      yield `${drift.kind} ${drift.id} differs in: ${fields.join(', ')}.`;
    }
  }
  for (const drift of unmatched.values()) yield `${drift.kind} ${drift.id} happened, but was not recorded.`;
}
