// What becomes of panes whose programs were ended by a reboot, a logout or the keeper's death.
import { counted } from '../../shared/counted';
import { KEEPER_DIED } from '../problems';
import { isShell, paneOf } from '../queries';
import { canResume } from '../resuming';
import type { Pane, PaneId, State } from '../state';
import { emit, type Step } from '../step';
import { markForAttention } from './focus';
import { NOT_RUNNING } from './lifecycle';
import { paneActions } from './panes';

/** A shell restarts; any other program waits for the operator. */
export function interrupt(step: Step, pane: Pane): void {
  // Such a mark only says that the program exited.
  if (pane.status === 'exited') pane.attention = null;
  Object.assign(pane, NOT_RUNNING, { status: isShell(pane) ? 'starting' : 'waiting', changedAt: step.now });
  delete pane.unconfirmedEndAt;
  if (pane.status === 'starting') emit(step, { kind: 'startPane', pane: pane.id, how: 'afterLoss' });
  else emit(step, { kind: 'revivePane', pane: pane.id });
}

/** One desktop notification stands for all of them. */
export function markLostWithKeeper(step: Step, panes: Pane[]): void {
  for (const pane of panes) {
    Object.assign(pane, { lostWithKeeper: true, unconfirmedEndAt: step.now });
    const notify = !step.effects.some(({ kind }) => kind === 'notify');
    markForAttention(step, pane, { at: step.now, message: 'It ended when the keeper died.' }, { notify });
  }
}

/** The problem lasts for as long as any pane has `lostWithKeeper`. */
export function reportKeeperDeath(step: Step, before: State, after: State): void {
  if (before.panes === after.panes) return;
  const count = Object.values(after.panes).filter((pane) => pane.lostWithKeeper).length;
  if (count === 0) delete step.state.problems[KEEPER_DIED];
  else {
    step.state.problems[KEEPER_DIED] =
      'The keeper, which runs the terminals, died, and its programs ended with it. ' +
      `${counted(count, 'pane')} ${count === 1 ? 'waits' : 'wait'} for you. ` +
      'Run "mullion pane resume-all", or "mullion pane dismiss" to leave things as they are.';
  }
}

function acknowledge(step: Step, pane: Pane): void {
  if (!pane.lostWithKeeper) return;
  delete pane.lostWithKeeper;
  pane.attention = null;
  emit(step, { kind: 'clearAttention', pane: pane.id });
}

export const interruptionActions = {
  /** `commands` also runs again the paused commands that have no way to resume. */
  resumeAll(step: Step, { commands }: { commands: boolean }): { resumed: PaneId[]; paused: PaneId[] } {
    const panes = Object.values(step.state.panes);
    const paused = (): Pane[] => panes.filter(({ status }) => status === 'waiting');
    const resumed = paused().filter((pane) => canResume(pane) || (commands && !pane.resume));
    for (const { id } of resumed) paneActions.restartPane(step, { pane: id });
    for (const pane of panes) if (pane.status !== 'waiting') acknowledge(step, pane);
    return { resumed: resumed.map(({ id }) => id), paused: paused().map(({ id }) => id) };
  },

  /** For one pane, or for all. Paused panes stay paused. */
  dismissInterruption(step: Step, input: { pane?: PaneId }): void {
    const { state } = step;
    for (const pane of input.pane === undefined ? Object.values(state.panes) : [paneOf(state, input.pane)]) {
      acknowledge(step, pane);
      delete pane.lostJob;
    }
  },
};
