import type { PaneNews } from '../../shared/pane-news';
import { clamp } from '../geometry';
import { checkRoom } from '../limits';
import { find, isRemote, isShell, paneOf, terminalTabOf, windowHolding } from '../queries';
import { leavesOf, splitAt, splitLeaf, withoutLeaf, type SplitDirection, type SplitPath } from '../splits';
import type { Pane, PaneId, PaneSpec, TabId, TerminalTab } from '../state';
import { emit, log, refuse, type Step } from '../step';
import { cancelDrag } from './drag';
import { bringToFront, callForAttention, isHonoured, type FocusWish } from './focus';
import {
  NOT_RUNNING,
  addPane,
  addTab,
  closeTab,
  endPane,
  mintTabId,
  terminalTab,
  type Opened,
} from './lifecycle';

const SMALLEST_SHARE = 0.05;

/** False when it is the tab's only pane, which cannot leave. */
function leaveSplit(tab: TerminalTab, pane: PaneId): boolean {
  const index = leavesOf(tab.layout).indexOf(pane);
  const rest = withoutLeaf(tab.layout, pane);
  if (!rest) return false;
  tab.layout = rest;
  tab.zoomed = false;
  if (tab.activePane === pane) tab.activePane = leavesOf(rest)[Math.max(0, index - 1)] ?? '';
  return true;
}

function closePane(step: Step, { id, tab }: Pane): void {
  if (leaveSplit(terminalTabOf(step.state, tab), id)) endPane(step, id);
  else closeTab(step, tab);
}

function noteExit(step: Step, pane: Pane, exitCode: number): void {
  pane.status = 'exited';
  pane.exitCode = exitCode;
  log(step, 'pane.exited', { pane: pane.id, exitCode });
  cancelDrag(step, pane.tab);
  // Leaving a shell means "close this". Any other program's last words are worth reading.
  if (exitCode === 0 && isShell(pane)) closePane(step, pane);
  else if (exitCode !== 0)
    callForAttention(step, pane, { at: step.now, message: `Exited with code ${exitCode}` });
}

export function applyNews(step: Step, pane: Pane, news: PaneNews): void {
  const { pid, title, program, busy, active, attention, exitCode } = news;
  if (pid !== null && pid !== pane.pid) log(step, 'pane.started', { pane: pane.id, pid });
  Object.assign(pane, { pid, title, program, busy, active });
  if (news.cwd && !isRemote(pane.cwd)) pane.cwd = news.cwd;
  if (attention && attention.at > pane.heardAt) {
    pane.heardAt = attention.at;
    callForAttention(step, pane, attention);
  } else if (attention && pane.attention) pane.attention.message = attention.message;

  if (pid !== null) Object.assign(pane, { status: 'running', exitCode: null, error: null });
  else if (exitCode !== null && pane.status !== 'exited') noteExit(step, pane, exitCode);
}

export const paneActions = {
  splitPane(
    step: Step,
    input: { pane: PaneId; direction: SplitDirection; spec: PaneSpec; wish?: FocusWish },
  ): PaneId {
    const tab = terminalTabOf(step.state, paneOf(step.state, input.pane).tab);
    checkRoom('panes in a tab', leavesOf(tab.layout).length);
    const { id } = addPane(step, tab.id, input.spec);
    tab.layout = splitLeaf(tab.layout, input.pane, input.direction, id);
    tab.zoomed = false;
    emit(step, { kind: 'startPane', pane: id, how: 'fresh' });
    if (isHonoured(step, input.wish ?? null)) bringToFront(step, tab.id, id);
    return id;
  },

  closePane(step: Step, { pane }: { pane: PaneId }): void {
    closePane(step, paneOf(step.state, pane));
  },

  /** Takes a pane out of its split, into a tab of its own in the same task. */
  breakOutPane(step: Step, input: { pane: PaneId; wish?: FocusWish }): Opened {
    const pane = paneOf(step.state, input.pane);
    cancelDrag(step, pane.tab);
    const from = terminalTabOf(step.state, pane.tab);
    const window = windowHolding(step.state, from.id).id;
    if (!leaveSplit(from, pane.id)) return { tab: from.id, window };
    pane.tab = mintTabId(step);
    return addTab(step, terminalTab(pane.tab, from.task, null, { leaf: pane.id }), {
      window,
      wish: input.wish,
    });
  },

  zoomPane(step: Step, input: { pane: PaneId; wish: FocusWish }): boolean {
    const tab = terminalTabOf(step.state, paneOf(step.state, input.pane).tab);
    const isActive = tab.activePane === input.pane;
    if (!isActive && !isHonoured(step, input.wish)) return false;
    tab.zoomed = !(tab.zoomed && isActive) && !('leaf' in tab.layout);
    tab.activePane = input.pane;
    return tab.zoomed;
  },

  dividerMoved(step: Step, input: { tab: TabId; path: SplitPath; ratio: number }): void {
    const split = splitAt(terminalTabOf(step.state, input.tab).layout, input.path);
    if (split) split.ratio = clamp(input.ratio, SMALLEST_SHARE, 1 - SMALLEST_SHARE);
  },

  /** A pane that was cut off resumes, if it knows how, unless `fresh` says otherwise. */
  restartPane(step: Step, input: { pane: PaneId; fresh?: boolean }): void {
    const pane = paneOf(step.state, input.pane);
    if (pane.status === 'running' || pane.status === 'starting') {
      refuse('still-running', `Pane "${pane.id}" is still running.`);
    }
    const resumes = pane.status === 'waiting' && pane.resume !== null && !input.fresh;
    Object.assign(pane, NOT_RUNNING, { status: 'starting', attention: null });
    emit(step, { kind: 'clearAttention', pane: pane.id });
    emit(step, { kind: 'startPane', pane: pane.id, how: resumes ? 'resume' : 'fresh' });
  },

  paneReported(step: Step, { news }: { news: PaneNews }): void {
    const pane = find(step.state.panes, news.id);
    if (pane) applyNews(step, pane, news);
  },

  /** Follows the name of the pane's agent, unless a pane in another project already goes by it. */
  paneRenamed(step: Step, { pane, name }: { pane: PaneId; name: string }): void {
    const isTaken = Object.values(step.state.panes).some((other) => other.name === name);
    if (!isTaken) paneOf(step.state, pane).name = name;
  },

  paneFailedToStart(step: Step, input: { pane: PaneId; error: string }): void {
    const pane = find(step.state.panes, input.pane);
    if (pane?.status !== 'starting') return;
    Object.assign(pane, NOT_RUNNING, { status: 'exited', error: input.error });
    callForAttention(step, pane, { at: step.now, message: input.error });
  },
};
