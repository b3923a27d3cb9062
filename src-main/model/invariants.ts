import { leavesOf } from './splits';
import type { State } from './state';

/** What must hold of the part of the state that is saved. A saved session that breaks one of these is damaged. */
export function* sessionViolations({ windows, tabs, panes, tasks, focus }: State): Generator<string> {
  const inWindows = Object.values(windows).flatMap((window) => window.tabs);
  const tiled = Object.values(tabs).flatMap((tab) => (tab.kind === 'terminal' ? leavesOf(tab.splits) : []));
  yield* exactlyOnce(Object.keys(tabs), inWindows, 'tab', 'in a window');
  yield* exactlyOnce(Object.keys(panes), tiled, 'pane', 'in a tab');
  yield* exactlyOnce(Object.keys(windows), focus.recent, 'window', 'in the focus history');

  for (const window of Object.values(windows)) {
    if (!window.tabs.includes(window.activeTab)) yield `window ${window.id} does not hold its active tab`;
  }
  const used = new Set<string>();
  for (const tab of Object.values(tabs)) {
    if (tab.kind !== 'terminal') continue;
    const leaves = leavesOf(tab.splits);
    used.add(tab.task);
    if (!(tab.task in tasks)) yield `tab ${tab.id} belongs to a task that is gone`;
    if (!leaves.includes(tab.activePane)) yield `tab ${tab.id} does not hold its active pane`;
    if (leaves.some((id) => panes[id]?.tab !== tab.id)) yield `tab ${tab.id} holds a pane of another tab`;
  }
  for (const task of Object.values(tasks)) {
    if (task.implicit && !used.has(task.id)) yield `task ${task.id} has outlived its tabs`;
  }
}

/** What must hold after every action. Each violation is a sentence. */
export function* violations(state: State): Generator<string> {
  const { windows, frames, panes, pool, drag, focus } = state;
  yield* sessionViolations(state);

  for (const window of Object.values(windows)) {
    if (frames[window.frame]?.window !== window.id) yield `window ${window.id} has no frame of its own`;
    if (window.floating && !state.tilings) yield `window ${window.id} floats over no tiling`;
    if (window.overlay && window.tabs.length > 1) yield `the overlay holds more than its own view`;
  }
  for (const frame of Object.values(frames)) {
    if (frame.window !== null && windows[frame.window]?.frame !== frame.id) {
      yield `window ${frame.window} is mirrored twice, or is gone, in frame ${frame.id}`;
    }
    if (frame.window === null && frame.shownAt !== null) yield `spare ${frame.id} was shown`;
  }
  for (const id of pool.justPromoted) {
    const frame = frames[id];
    if (!frame?.promotion || frame.opened) yield `the just-promoted set has leaked ${id}`;
  }
  if (focus.window !== null && !(focus.window in windows)) yield 'focus is on a closed window';
  const attached = Object.values(state.foreign.attached);
  if (attached.some(({ task }) => !(task in state.tasks)))
    yield 'a window is attached to a task that is gone';
  if (new Set(attached.map(({ nativeId }) => nativeId)).size < attached.length)
    yield 'a window is attached twice';
  const names = Object.values(panes).map((pane) => pane.name);
  if (new Set(names).size < names.length) yield 'two panes share a name';

  if (drag) {
    const holder = windows[drag.carrier ?? drag.origin.window];
    if (!holder?.tabs.includes(drag.tab)) yield 'the dragged tab is not where the drag has it';
    if (drag.pane && panes[drag.pane.id]?.tab !== drag.tab)
      yield 'the dragged pane is not in the dragged tab';
    if (!(drag.origin.frame in frames)) yield 'the drag has outlived the frame that holds the pointer';
    if (drag.target && !(drag.target.window in windows)) yield 'the drag aims at a closed window';
  }
}

function* exactlyOnce(ids: string[], references: string[], noun: string, where: string): Generator<string> {
  const counts = new Map(ids.map((id) => [id, 0]));
  for (const id of references) {
    const count = counts.get(id);
    if (count === undefined) yield `${noun} ${id} is ${where} but does not exist`;
    else counts.set(id, count + 1);
  }
  for (const [id, count] of counts) if (count !== 1) yield `${noun} ${id} is ${where} ${count} times`;
}
