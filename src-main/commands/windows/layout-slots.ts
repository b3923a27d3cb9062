// Decides what fills each slot of a layout. One that cannot be filled is reported, and does not stop the others.
import { checkedPaneSpec } from '../../launch/programs';
import type { LayoutSource } from '../../layouts/library';
import {
  mapSlots,
  slotsOf,
  withoutSlots,
  type FilledSlot,
  type MissingPane,
  type NamedLayout,
  type Slot,
} from '../../model/named-layout';
import { find } from '../../model/queries';
import type { PaneId } from '../../model/state';
import { namedTaskOf } from '../../model/tasks';
import type { Environment } from '../../shared/environment';
import { MullionError, errorBody } from '../../shared/errors';
import type { AppContext } from '../app-context';
import { panesStarted } from '../common';

interface Filling {
  /** The layout without the slots that are missing. */
  placeable: NamedLayout;
  namedLayout: NamedLayout<FilledSlot>;
  missing: MissingPane[];
}

/** Throws only if nothing at all can be placed. */
export function fillSlots(
  planned: NamedLayout,
  matches: Map<Slot, PaneId>,
  { base, file }: LayoutSource,
  environment: Environment,
): Filling {
  const filled = new Map<Slot, FilledSlot>();
  const missing = new Map<Slot, MissingPane>();
  for (const { slot, task } of slotsOf(planned)) {
    const pane = matches.get(slot);
    try {
      filled.set(slot, pane ? { pane } : checkedPaneSpec(slot, base, environment));
    } catch (error) {
      if (!(error instanceof MullionError)) throw error;
      missing.set(slot, {
        task: task?.name ?? null,
        command: slot.command,
        cwd: slot.cwd,
        ...errorBody(error),
      });
    }
  }
  const placeable = withoutSlots(planned, [...missing.keys()]);
  const [first] = missing.values();
  if (first && placeable.windows.length === 0) {
    const reasons = new Set([...missing.values()].map(({ message }) => message));
    throw new MullionError(
      first.code,
      `${[...reasons].join(' ')} Nothing was changed. The layout is in ${file}`,
    );
  }
  const namedLayout = mapSlots(placeable, (slot) => filled.get(slot) as FilledSlot);
  return { placeable, namedLayout, missing: [...missing.values()] };
}

/** Waits for panes to start, and returns those that could not, such as a paused one whose folder has gone. */
export async function failedStarts(context: AppContext, ids: PaneId[]): Promise<Map<PaneId, MissingPane>> {
  const failed = new Map<PaneId, MissingPane>();
  const wait = (id: PaneId): Promise<void> =>
    panesStarted(context, [id]).catch((error: unknown) => {
      const { state } = context.store;
      const pane = find(state.panes, id);
      if (!pane?.error) throw error;
      const task = find(state.tasks, namedTaskOf(state, pane.tab))?.name ?? null;
      failed.set(id, { task, command: pane.command, cwd: pane.cwd, ...errorBody(error) });
    });
  await Promise.all(ids.map(wait));
  return failed;
}
