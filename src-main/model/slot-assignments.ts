// Which of the open panes fill a layout's slots.
import { slotsOf, type NamedLayout, type PlannedTask, type Slot } from './named-layout';
import { panesOf, startFolderOf, tabOf, taskOf, type SharedState } from './queries';
import type { PaneId } from './state';

/** The panes that filled a layout last time, each under the signature of its slot. */
export type SlotAssignments = [signature: string, pane: PaneId][];

function signatureOf({ command, cwd }: Slot, task: Pick<PlannedTask, 'name'> | null): string {
  return JSON.stringify([task?.name, cwd, command]);
}

/** `panes` has one for each slot, in order. */
export function slotAssignmentsOf(namedLayout: NamedLayout, panes: PaneId[]): SlotAssignments {
  return slotsOf(namedLayout).map(({ slot, task }, index) => [
    signatureOf(slot, task),
    panes[index] as PaneId,
  ]);
}

/**
 * A slot takes the pane that filled it before, wherever that has changed directory to since. Failing that, it takes
 * any pane with its task, folder and command.
 */
export function matchPanes(
  state: SharedState,
  namedLayout: NamedLayout,
  former: SlotAssignments,
): Map<Slot, PaneId> {
  const open: SlotAssignments = Object.values(state.windows)
    .flatMap((window) => window.tabs.map((id) => tabOf(state, id)))
    .flatMap((tab) => {
      const task = tab.kind === 'terminal' ? taskOf(state, tab.task) : null;
      return panesOf(state, tab).map((pane): SlotAssignments[number] => [
        signatureOf({ ...pane, cwd: startFolderOf(pane) }, task?.implicit ? null : task),
        pane.id,
      ]);
    });
  const free = new Set(Object.keys(state.panes));
  const matches = new Map<Slot, PaneId>();
  for (const candidates of [former, open]) {
    for (const { slot, task } of slotsOf(namedLayout).filter((each) => !matches.has(each.slot))) {
      const wanted = signatureOf(slot, task);
      const [, pane] = candidates.find(([signature, id]) => signature === wanted && free.has(id)) ?? [];
      if (pane && free.delete(pane)) matches.set(slot, pane);
    }
  }
  return matches;
}
