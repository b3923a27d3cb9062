// An exit is shown at once, but is final only when the app and the keeper have outlived it. See `shared/shutdown.ts`.
import type { PaneStatus } from '../../shared/pane-status';
import { SHUTDOWN_WINDOW_MS } from '../../shared/shutdown';
import { describeExit } from '../exit-text';
import { isShell } from '../queries';
import type { Pane } from '../state';
import { emit, log, type Step } from '../step';
import { cancelDrag } from './drag';
import { markForAttention } from './focus';
import { closePane, replaceProgram } from './lifecycle';
import { startFailureOf } from './pane-status';

/** Exiting a shell closes its pane. Any other program's final output stays readable. */
const closesOnExit = (pane: Pane): boolean => pane.exitCode === 0 && isShell(pane);

export function handleExit(step: Step, pane: Pane, paneStatus: PaneStatus): void {
  const { exitCode, exitedWithoutInput } = paneStatus;
  Object.assign(pane, { status: 'exited', exitCode, changedAt: step.now });
  if (pane.agent) pane.agent.failure = startFailureOf(pane, paneStatus);
  log(step, 'pane.exited', { pane: pane.id, exitCode });
  if (exitCode === 0 && pane.next) return replaceProgram(step, pane, pane.next);
  cancelDrag(step, pane.tab);
  if (closesOnExit(pane) && !exitedWithoutInput) return closePane(step, pane);
  pane.unconfirmedEndAt = step.now;
  scheduleConfirmation(step);
  if (exitCode !== 0) markForAttention(step, pane, { at: step.now, message: describeExit(pane) });
}

export function scheduleConfirmation(step: Step): void {
  const times = Object.values(step.state.panes).flatMap((pane) => pane.unconfirmedEndAt ?? []);
  if (times.length === 0) return;
  emit(step, { kind: 'confirmEnds', afterMs: Math.min(...times) + SHUTDOWN_WINDOW_MS - step.now });
}

export function confirmEndsUpTo(step: Step, time: number): void {
  for (const pane of Object.values(step.state.panes)) {
    if (pane.unconfirmedEndAt === undefined || pane.unconfirmedEndAt > time) continue;
    delete pane.unconfirmedEndAt;
    if (closesOnExit(pane)) closePane(step, pane);
  }
}

export const exitActions = {
  confirmEnds(step: Step): void {
    if (step.state.phase === 'quitting') return;
    confirmEndsUpTo(step, step.now - SHUTDOWN_WINDOW_MS);
    scheduleConfirmation(step);
  },
};
