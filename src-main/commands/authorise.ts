// What a pane's token may do: read state, coordinate, and act on its own task. The rest needs a grant.
import { tasksCalled } from '../model/tasks';
import { find, paneOf, tabOf, terminalTabOf, windowOf } from '../model/queries';
import type { State, TaskId } from '../model/state';
import { MullionError } from '../shared/errors';
import { GRANTABLE } from '../shared/grants';
import type { AppContext } from './app-context';
import { FROM_ELSEWHERE, operatorOnly } from './calling-pane';
import type { Command } from './define';

/** Null stands for a built-in view, which is the operator's. */
type Owners = (TaskId | null)[];

function ownerOfTab(state: State, id: string): TaskId | null {
  const tab = tabOf(state, id);
  return tab.kind === 'terminal' ? tab.task : null;
}

/** The most exact first: a tab that moves to a window is what is acted on, and the window only where it goes. */
const OWNERS_OF: Record<string, (state: State, id: string) => Owners> = {
  pane: (state, id) => [ownerOfTab(state, paneOf(state, id).tab)],
  tab: (state, id) => [ownerOfTab(state, id)],
  // A name that several projects use stands for all of those tasks.
  task: (state, word) => tasksCalled(state, word).map((task) => task.id),
  window: (state, id) => windowOf(state, id).tabs.map((tab) => ownerOfTab(state, tab)),
};

/** Whose work the command would touch. Null when its input names nothing in particular. */
function ownersOf(state: State, command: Command, input: Record<string, unknown>): Owners | null {
  const [subject = ''] = command.name.split('.');
  const named = { [subject]: input.id, ...input };
  for (const [noun, lookUp] of Object.entries(OWNERS_OF)) {
    const id = named[noun];
    // A new tab in the background of a window does nothing to the tabs that are there.
    if (typeof id === 'string' && !(noun === 'window' && command.grant === 'start')) return lookUp(state, id);
  }
  return null;
}

/** Whether the caller may read what a task's panes show. */
export function mayReadTask({ store: { state }, grants, pane: id }: AppContext, wanted: TaskId): boolean {
  const pane = find(state.panes, id);
  if (!pane) return id === null;
  const { task } = terminalTabOf(state, pane.tab);
  return task === wanted || grants.allows('read-panes', [pane.id, task]);
}

/** Throws, and logs, unless the caller may run this. */
export function authorise(command: Command, input: Record<string, unknown>, context: AppContext): void {
  const { grant, name } = command;
  const { store, grants, journal, pane: id } = context;
  if (id === null || grant === 'read' || grant === 'coordinate') return;

  const pane = find(store.state.panes, id);
  if (pane && grant !== 'operator') {
    const { task } = terminalTabOf(store.state, pane.tab);
    const owners = grant === 'quit' ? null : ownersOf(store.state, command, input);
    const isOwn = owners ? owners.every((owner) => owner === task) : grant === 'start';
    // Typing into its own task would let an agent run commands past its own permission prompts.
    const mayActOnOwn = !(grant === 'type' && context.caller.isPreapproved);
    if ((isOwn && mayActOnOwn) || grants.allows(grant, [pane.id, task])) return;
  }

  journal.note({ type: 'grant.refused', pane: id, command: name, grant });
  if (grant === 'operator') throw operatorOnly();
  throw new MullionError(
    'grant-needed',
    `Pane ${id} needs the "${grant}" grant to ${GRANTABLE[grant]}. The operator can give it ${FROM_ELSEWHERE}: ` +
      `mullion grant add ${grant} --pane ${id}`,
  );
}
