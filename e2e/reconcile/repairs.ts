import { test } from '@playwright/test';
import { DRIFT_KINDS, type DriftKind } from '../../src-main/model/drift';
import { until } from '../support/wait';
import { FAULTS } from './faults';
import type { Scene } from './scene';

/** Causes each fault in turn, and checks that it is repaired on the screen and recorded as such. */
export async function expectRepairs(
  scene: Scene,
  window: string,
  kinds: readonly DriftKind[],
): Promise<void> {
  for (const kind of kinds) {
    await test.step(kind, async () => {
      await scene.untilPoolIsFull();
      await scene.untilConsistent();
      // A move that comes before the last repair has been observed is taken for that repair's failure.
      await until('earlier repairs to end', async () =>
        (await scene.drifts()).every(({ outcome }) => outcome !== 'pending'),
      );
      const fault = await FAULTS[kind](scene, window);
      await fault.inject();
      await until(`a repaired ${kind}`, async () => {
        const records = await scene.drifts({ kind, severity: 'warn' });
        return records.length > 0 && records.every(({ outcome }) => outcome === 'repaired');
      });
      await fault.repaired();
      await fault.restore?.();
    });
  }
}

/** The others are caused in ways that only Openbox allows. */
export const UNDER_ANY_STACKING_MANAGER = DRIFT_KINDS.filter(
  (kind) => kind !== 'HiddenSinceOpen' && kind !== 'FocusDiverged',
);
