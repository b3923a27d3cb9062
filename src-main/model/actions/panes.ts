import type { PaneStatus } from '../../shared/pane-status';
import { clamp } from '../geometry';
import { checkLimit } from '../limits';
import { find, paneOf, startFolderOf, terminalTabOf } from '../queries';
import { resumeStartOf, wasCutOff } from '../resuming';
import { MIN_RATIO, leavesOf, splitAt, splitLeaf, type SplitDirection, type SplitPath } from '../splits';
import type { AgentStart, Pane, PaneId, PaneSpec, TabId } from '../state';
import { emit, refuse, type Step } from '../step';
import { handleExit } from './exits';
import { bringToFront, markForAttention, grantFocusOrFlag, type FocusRequest } from './focus';
import { NOT_RUNNING, addPane, closePane, prepareAgent } from './lifecycle';
import { applyProgress } from './pane-status';

export function applyPaneStatus(step: Step, pane: Pane, paneStatus: PaneStatus): void {
  applyProgress(step, pane, paneStatus);
  if (paneStatus.pid !== null) Object.assign(pane, { status: 'running', exitCode: null, error: null });
  // A keeper of protocol 1 goes on reporting the exit code of a pane that was interrupted.
  else if (paneStatus.exitCode !== null && pane.status !== 'exited' && pane.status !== 'waiting')
    handleExit(step, pane, paneStatus);
}

export interface Restart {
  /** By default a pane that was cut off resumes, and any other starts afresh. `again` repeats its last start. */
  how?: 'fresh' | 'resume' | 'choose' | 'again';
  wired?: boolean;
  /** End its program first, if it is running. `again` always does. */
  replace?: boolean;
  /** Drift exports of earlier releases use this for `how: 'fresh'`. */
  fresh?: boolean;
}

function startOf(pane: Pane, { fresh, how = fresh ? 'fresh' : undefined }: Restart): AgentStart {
  if (how === 'again') return pane.agent?.start ?? 'fresh';
  if (how === 'fresh' || (!how && (!wasCutOff(pane) || !pane.resume))) return 'fresh';
  if (!pane.resume) refuse('cannot-resume', `Pane "${pane.id}" runs nothing that can be resumed.`);
  const start = how === 'choose' ? how : resumeStartOf(pane);
  const advice = 'Choose it in the agent with --choose, or start afresh with --fresh.';
  return (
    start ??
    refuse('no-session', `No session id was recorded for this ${pane.agent?.name} conversation. ${advice}`)
  );
}

export const paneActions = {
  splitPane(
    step: Step,
    input: {
      pane: PaneId;
      direction: SplitDirection;
      spec: PaneSpec;
      ratio?: number;
      focusRequest?: FocusRequest;
    },
  ): PaneId {
    const tab = terminalTabOf(step.state, paneOf(step.state, input.pane).tab);
    checkLimit('panes in a tab', leavesOf(tab.splits).length);
    const { id } = addPane(step, tab.id, input.spec);
    tab.splits = splitLeaf(tab.splits, input.pane, input.direction, id, input.ratio);
    tab.zoomed = false;
    emit(step, { kind: 'startPane', pane: id, how: 'fresh' });
    if (grantFocusOrFlag(step, input.focusRequest ?? null)) bringToFront(step, tab.id, id);
    return id;
  },

  closePane(step: Step, { pane }: { pane: PaneId }): void {
    closePane(step, paneOf(step.state, pane));
  },

  zoomPane(step: Step, input: { pane: PaneId; focusRequest: FocusRequest }): boolean {
    const tab = terminalTabOf(step.state, paneOf(step.state, input.pane).tab);
    const isActive = tab.activePane === input.pane;
    if (!isActive && !grantFocusOrFlag(step, input.focusRequest)) return false;
    tab.zoomed = !(tab.zoomed && isActive) && !('leaf' in tab.splits);
    tab.activePane = input.pane;
    return tab.zoomed;
  },

  dividerMoved(step: Step, input: { tab: TabId; path: SplitPath; ratio: number }): void {
    const split = splitAt(terminalTabOf(step.state, input.tab).splits, input.path);
    if (split) split.ratio = clamp(input.ratio, MIN_RATIO, 1 - MIN_RATIO);
  },

  /** The pane keeps its id, and so its identity, inbox and grants. Returns whether it resumes. */
  restartPane(step: Step, input: { pane: PaneId } & Restart): boolean {
    const pane = paneOf(step.state, input.pane);
    const endsFirst = (pane.status === 'running' && (input.replace || input.how === 'again')) || undefined;
    if (pane.status === 'starting' || (pane.status === 'running' && !endsFirst)) {
      refuse('still-running', `Pane "${pane.id}" is still running.`);
    }
    const start = startOf(pane, input);
    prepareAgent(pane, start);
    if (pane.agent) pane.agent.wired = input.wired ?? pane.agent.wired;
    Object.assign(pane, NOT_RUNNING, { status: 'starting', attention: null, changedAt: step.now });
    pane.cwd = startFolderOf(pane);
    delete pane.unconfirmedEndAt;
    delete pane.lostWithKeeper;
    emit(step, { kind: 'startPane', pane: pane.id, how: start === 'fresh' ? 'fresh' : 'resume', endsFirst });
    emit(step, { kind: 'clearAttention', pane: pane.id });
    return start !== 'fresh';
  },

  wiringFailed(step: Step, { pane, obstacle }: { pane: PaneId; obstacle: string }): void {
    const agent = find(step.state.panes, pane)?.agent;
    if (agent) agent.obstacle = obstacle;
  },

  reservationWaitsChanged(step: Step, { waits }: { waits: Record<PaneId, Pane['reservationWait']> }): void {
    for (const pane of Object.values(step.state.panes)) {
      const wait = find(waits, pane.id);
      pane.reservationWait = wait ? { ...wait } : null;
    }
  },

  paneReported(step: Step, { paneStatus }: { paneStatus: PaneStatus }): void {
    const pane = find(step.state.panes, paneStatus.id);
    if (pane) applyPaneStatus(step, pane, paneStatus);
  },

  /** Follows the name of the pane's agent, unless a pane in another project already has that name. */
  paneRenamed(step: Step, { pane, name }: { pane: PaneId; name: string }): void {
    const isTaken = Object.values(step.state.panes).some((other) => other.name === name);
    const renamed = find(step.state.panes, pane);
    if (renamed && !isTaken) renamed.name = name;
  },

  paneFailedToStart(step: Step, input: { pane: PaneId; error: string }): void {
    const pane = find(step.state.panes, input.pane);
    if (pane?.status !== 'starting') return;
    Object.assign(pane, NOT_RUNNING, { status: 'exited', error: input.error });
    markForAttention(step, pane, { at: step.now, message: input.error });
  },
};
