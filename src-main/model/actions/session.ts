// Starting, and recovering from the death of the keeper or the renderer.
import { isRemote } from '../../shared/is-remote';
import type { PaneStatus } from '../../shared/pane-status';
import { loadSession, type SavedSession } from '../saved-session';
import { frameOf, isShell, recentWindows, sparesOf, windowOf } from '../queries';
import { placeSavedWindows } from '../reconcile/displaced';
import { recordRepair } from '../reconcile/incidents';
import type { Monitor, Pane, PaneSpec } from '../state';
import { emit, log, type Step } from '../step';
import { discardFrame, assignFrame, replaceFrame } from './frames';
import { scheduleConfirmation } from './exits';
import { interrupt, markLostWithKeeper } from './interruptions';
import { applyProgress } from './pane-status';
import { applyPaneStatus } from './panes';
import { addPane, addTab, generateTabId, openTab, openView, terminalTab } from './lifecycle';
import type { RecoveryInfo } from '../recovery-info';
import { createTask } from '../tasks';
import { quit } from './windows';

export interface KeptPane {
  paneStatus: PaneStatus;
  recoveryInfo: RecoveryInfo;
}

function adopt(step: Step, { paneStatus, recoveryInfo }: KeptPane): void {
  const { project, cwd, task: name, port } = recoveryInfo;
  const known =
    name === undefined
      ? undefined
      : Object.values(step.state.tasks).find((task) => task.name === name && task.project === project);
  const task = known ?? createTask(step, { name, project, cwd, port });
  const tab = generateTabId(step);
  const pane = addPane(step, tab, recoveryInfo, { id: paneStatus.id, name: recoveryInfo.name });
  addTab(step, terminalTab(tab, task.id, null, { leaf: pane.id }), {});
  log(step, 'pane.adopted', { pane: pane.id });
  if (paneStatus.pid === null && paneStatus.exitCode === null) pane.status = 'waiting';
  applyKept(step, pane, paneStatus);
}

/** Returns whether this has interrupted the pane's program. */
function match(step: Step, pane: Pane, kept: KeptPane | undefined, keeperDied: boolean): boolean {
  const { pid = null, exitCode = null } = kept?.paneStatus ?? {};
  const { status, unconfirmedEndAt } = pane;
  // The session that version 0.1.0 saved has only the folder that the command moved to.
  if (kept && !isShell(pane) && !isRemote(pane.cwd)) pane.startCwd ??= kept.recoveryInfo.cwd;
  const isUnconfirmed = status === 'exited' && unconfirmedEndAt !== undefined;
  const hasEnded = status === 'exited' || (status !== 'waiting' && exitCode !== null);
  if (pid === null && (!hasEnded || (isUnconfirmed && keeperDied))) {
    if (kept) applyProgress(step, pane, kept.paneStatus);
    interrupt(step, pane);
    return status !== 'waiting';
  }
  if (kept) applyKept(step, pane, kept.paneStatus);
  else emit(step, { kind: 'revivePane', pane: pane.id });
  return false;
}

/** An exit that happened while the app was away has been confirmed by the keeper. */
function applyKept(step: Step, pane: Pane, paneStatus: PaneStatus): void {
  const wasUnconfirmed = pane.unconfirmedEndAt !== undefined;
  applyPaneStatus(step, pane, paneStatus);
  if (!wasUnconfirmed) delete pane.unconfirmedEndAt;
}

export interface Start {
  saved: SavedSession;
  monitors: Monitor[];
  knowsPositions: boolean;
  poolSize: number;
  focus: boolean;
}

export const sessionActions = {
  started(step: Step, { saved, monitors, knowsPositions, poolSize, focus }: Start): void {
    const { state } = step;
    Object.assign(state, { monitors, knowsPositions });
    state.pool.size = poolSize;
    // A copy, since handlers change what is in the state and an action must stay as it was given.
    loadSession(state, JSON.parse(JSON.stringify(saved)) as SavedSession, step.now);
    // Back to front, so that the most recent window ends up on top.
    const windows = recentWindows(state).reverse();
    placeSavedWindows(monitors, windows);
    for (const window of windows) {
      assignFrame(step, window, { focus: focus && window.id === state.focus.recent[0] });
    }
  },

  /** Matches the model's panes with the keeper's, at start-up and again after the keeper was replaced. */
  keeperConnected(
    step: Step,
    { kept, keeperDied = false }: { kept: KeptPane[]; keeperDied?: boolean },
  ): void {
    const { panes } = step.state;
    const keptById = new Map(kept.map((entry) => [entry.paneStatus.id, entry]));
    // In the order in which they rang, so that they queue in that order.
    const sequenceOf = (id: string): number => keptById.get(id)?.paneStatus.sequence ?? 0;
    const unknown = kept.filter(({ paneStatus }) => !(paneStatus.id in panes));
    const interrupted = Object.values(panes)
      .sort((a, b) => sequenceOf(a.id) - sequenceOf(b.id))
      .filter((pane) => match(step, pane, keptById.get(pane.id), keeperDied));
    for (const entry of unknown) adopt(step, entry);
    if (keeperDied) {
      log(step, 'keeper.died', { severity: 'error', panes: interrupted.map(({ id }) => id) });
      markLostWithKeeper(step, interrupted);
    }
    scheduleConfirmation(step);
  },

  /** Ends start-up. An empty session gets a shell, and a new user the Launcher in front of it. */
  restored(step: Step, input: { shell: PaneSpec; welcome: boolean; focus: boolean }): void {
    if (recentWindows(step.state).length === 0) {
      const { window } = openTab(step, {
        splits: { leaf: input.shell },
        focusRequest: input.focus ? 'operator' : null,
      });
      if (input.welcome) windowOf(step.state, window).activeTab = openView(step, { view: 'launcher' }).tab;
    }
    step.state.phase = 'running';
  },

  /** Every window shares the one renderer, so all of them are rebuilt. */
  rendererLost(step: Step): void {
    const { state } = step;
    if (state.phase === 'quitting') return;
    for (const spare of [...sparesOf(state), ...sparesOf(state, true)]) discardFrame(step, spare.id);
    for (const id of state.focus.recent.toReversed()) {
      const window = windowOf(state, id);
      const { nativeId } = frameOf(state, window);
      replaceFrame(step, window, { cold: true });
      recordRepair(step, 'rebuilt it in a new renderer', {
        kind: 'HwndWithoutBrowser',
        window: id,
        nativeId,
        expected: { state: 'live content', bounds: { ...window.bounds } },
        observed: { state: 'its renderer died' },
      });
    }
  },

  problemChanged(step: Step, { subject, message }: { subject: string; message: string | null }): void {
    const wasRaised = subject in step.state.problems;
    if (message !== null && !wasRaised) log(step, 'problem.raised', { severity: 'error', subject });
    if (message === null && wasRaised) log(step, 'problem.cleared', { subject });
    if (message === null) delete step.state.problems[subject];
    else step.state.problems[subject] = message;
  },

  quit,
};
