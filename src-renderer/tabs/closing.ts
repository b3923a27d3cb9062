// Closing ends programs, so ask first unless every pane is an idle shell.
import { panesOf, recentWindows, tabOf, windowOf } from '../../src-main/model/queries';
import type { PaneId, TabId, WindowId } from '../../src-main/model/state';
import { attempt, run } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { setWindowState, type Question } from '../shell/window-state';

async function programsIn(panes: PaneId[]): Promise<string[]> {
  // Assume that a pane is busy if it cannot be inspected.
  const unknown = { busy: true, program: '' };
  const reports = await Promise.all(panes.map((id) => run('pane.inspect', { id }).catch(() => unknown)));
  return reports.filter(({ busy }) => busy).map(({ program }) => program || 'a program');
}

async function closeAfterAsking(
  window: WindowId,
  noun: string,
  panes: PaneId[],
  close: () => unknown,
  alternatives: Question['answers'] = [],
): Promise<void> {
  const programs = [...new Set(await programsIn(panes))];
  if (programs.length === 0) return void close();
  const [verb, pronoun] = programs.length === 1 ? ['is', 'it'] : ['are', 'them'];
  const question: Question = {
    title: `Close this ${noun}?`,
    detail: `${new Intl.ListFormat('en').format(programs)} ${verb} still running. Closing the ${noun} ends ${pronoun}.`,
    answers: [...alternatives, { label: `Close ${noun}`, danger: true, act: close }],
  };
  setWindowState(window, { question });
}

function panesIn(tabs: TabId[]): PaneId[] {
  return tabs.flatMap((tab) => panesOf(sharedState(), tabOf(sharedState(), tab))).map(({ id }) => id);
}

export function closePane(window: WindowId, id: PaneId): Promise<void> {
  const isAlone = panesIn([sharedState().panes[id]?.tab ?? '']).length === 1;
  return closeAfterAsking(window, isAlone ? 'tab' : 'pane', [id], () => attempt('pane.close', { id }));
}

export function closeTab(window: WindowId, id: TabId): Promise<void> {
  return closeAfterAsking(window, 'tab', panesIn([id]), () => attempt('tab.close', { id }));
}

export async function closeWindow(id: WindowId): Promise<void> {
  const close = (): Promise<unknown> => attempt('window.close', { id });
  const destination = recentWindows(sharedState()).find((other) => other.id !== id);
  // Closing the last window quits the app, which leaves its panes running.
  if (!destination) return void close();
  const move = {
    label: 'Move tabs to another window',
    act: () => attempt('window.close', { id, moveTabsTo: destination.id }),
  };
  await closeAfterAsking(id, 'window', panesIn(windowOf(sharedState(), id).tabs), close, [move]);
}
