import { z } from 'zod';
import { branchesOf } from '../../git/branches';
import { isShell, lastSegment, windowOfTab } from '../../model/queries';
import { isRemote } from '../../shared/is-remote';
import type { PaneId, TabId, WindowId } from '../../model/state';
import { checkedPaneSpec } from '../../launch/programs';
import { isFolder } from '../../shared/user-paths';
import type { LocatedProject } from '../../projects/locate';
import { RecentProjects } from '../../projects/recent';
import { suggestFolders } from '../../projects/suggest';
import { worktreeAt, worktreePathFor } from '../../projects/worktrees/folders';
import { unsavedWork } from '../../projects/worktrees/unsaved';
import { appCommand, type AppContext } from '../app-context';
import { panesStarted, windowSettled, focusRequestOf } from '../common';
import { internal } from '../define';
import {
  destination,
  endTasks,
  rememberProject,
  resolveRoot,
  resolveProject,
  projectArgument,
  preflightProject,
  tasksIn,
  thisWindow,
} from './common';
import { nameArgument } from '../fields';

interface Where {
  window?: WindowId;
  newWindow: boolean;
  focus: boolean;
}

export interface OpenedProject {
  project: string;
  name: string;
  tab: TabId;
  pane: PaneId;
  window: WindowId;
  /** What a remote host lacks. */
  notes: string[];
}

/** The CLI, the menus, the Launcher and a second launch all open projects through this. */
async function open(context: AppContext, word: string, where: Where): Promise<OpenedProject> {
  const project = await preflightProject(context, word);
  const { tab, pane, window } = shellIn(context, project, where);
  rememberProject(context, project);
  await Promise.all([panesStarted(context, [pane]), windowSettled(context, window)]);
  return { project: project.root, name: project.name, tab, pane, window, notes: project.notes };
}

/** Opening a folder twice finds the shell that is there, unless another window is asked for. */
function shellIn(
  context: AppContext,
  { root, folder }: LocatedProject,
  { window, newWindow, focus }: Where,
): Pick<OpenedProject, 'tab' | 'pane' | 'window'> {
  const { store } = context;
  const focusRequest = focusRequestOf(context, focus);
  const there = Object.values(store.state.panes).find(
    (pane) =>
      pane.project === root &&
      pane.cwd === folder &&
      pane.status !== 'exited' &&
      isShell(pane) &&
      (window === undefined || windowOfTab(store.state, pane.tab).id === window),
  );
  if (there && !newWindow) {
    if (focusRequest)
      store.dispatch({ kind: 'select', tab: there.tab, pane: there.id, focusRequest, raise: true });
    return { tab: there.tab, pane: there.id, window: windowOfTab(store.state, there.tab).id };
  }
  const opened = store.dispatch({
    kind: 'openTab',
    splits: { leaf: checkedPaneSpec({ cwd: folder }, folder, context.environment) },
    window: window ?? thisWindow(context),
    newWindow,
    focusRequest,
  });
  return { tab: opened.tab, pane: opened.panes[0] as PaneId, window: opened.window };
}

export const openCommand = appCommand({
  name: 'open',
  startsApp: true,
  summary: 'Open a project, with a shell in it.',
  grant: 'start',
  targets: 'none',
  input: z.strictObject({
    folder: nameArgument('folder').describe('A folder, or ssh://[user@]host[:port]/folder.'),
    ...destination,
  }),
  positional: ['folder'],
  run: ({ folder, ...where }, context) => open(context, folder, where),
  print: ({ project, tab, notes }) => [`Opened ${project} in tab ${tab}.`, ...notes].join('\n'),
});

export interface ProjectSummary {
  name: string;
  root: string;
  state: 'open' | 'closed' | 'missing';
}

/** Recent projects first, then those that were never opened but have a named task. */
export function listProjects({ paths, store: { state } }: AppContext): ProjectSummary[] {
  const recent = RecentProjects.of(paths).list.map(({ root }) => root);
  const named = Object.values(state.tasks).flatMap((task) => (task.implicit ? [] : task.project));
  const agents = Object.values(state.panes).flatMap((pane) => (isShell(pane) ? [] : pane.project));
  const stateOf = (root: string): ProjectSummary['state'] => {
    if (tasksIn(state, root).length > 0) return 'open';
    return isRemote(root) || isFolder(root) ? 'closed' : 'missing';
  };
  return [...new Set([...recent, ...named, ...agents])].map((root) => ({
    name: lastSegment(root),
    root,
    state: stateOf(root),
  }));
}

const one = { input: z.strictObject({ project: projectArgument }), positional: ['project'] } as const;

export const projectSubcommands = [
  appCommand({
    name: 'project.list',
    summary: 'List open and recent projects.',
    grant: 'read',
    input: z.strictObject({}),
    run: (_, context) => listProjects(context),
  }),

  appCommand({
    ...one,
    name: 'project.close',
    summary: "End a project's tasks and panes, and release their reservations. Worktrees stay.",
    grant: 'close',
    targets: 'all',
    async run({ project }, context) {
      const root = resolveRoot(context, project);
      const tasks = tasksIn(context.store.state, root);
      await endTasks(context, tasks);
      return { project: root, tasks: tasks.length };
    },
    print: ({ project, tasks }) => (tasks > 0 ? `Closed ${project}.` : `${project} was not open.`),
  }),

  appCommand({
    ...one,
    name: 'project.forget',
    summary: 'Take a project off the recent list. No file is touched.',
    grant: 'arrange',
    targets: 'all',
    mcp: false,
    run({ project }, context) {
      RecentProjects.of(context.paths).forget(resolveRoot(context, project));
      return {};
    },
  }),

  appCommand({
    name: 'project.trust',
    summary: 'Tell agents that a project and its worktrees are trusted, so that they do not ask for each.',
    grant: 'operator',
    input: z.strictObject({
      project: projectArgument,
      revoke: z.boolean().default(false).describe('Let them ask again.'),
    }),
    positional: ['project'],
    run({ project, revoke }, context) {
      const located = resolveProject(context, project);
      RecentProjects.of(context.paths).setTrusted(located, !revoke);
      return { project: located.root, trusted: !revoke };
    },
  }),

  appCommand({
    ...internal,
    name: 'project.branches',
    summary: "List a project's branches, local and remote.",
    input: z.strictObject({ project: projectArgument }),
    run: ({ project }, context) => branchesOf(resolveProject(context, project).checkout),
  }),

  appCommand({
    ...internal,
    name: 'project.unsaved',
    summary: 'List what removing a kept worktree would lose.',
    input: z.strictObject({ project: projectArgument, name: z.string() }),
    async run({ project, name }, context) {
      const root = resolveRoot(context, project);
      return unsavedWork(root, await worktreeAt(root, worktreePathFor(context.paths, root, name)));
    },
  }),

  appCommand({
    ...internal,
    name: 'project.suggest',
    summary: "Complete a folder's path.",
    input: z.strictObject({ typed: z.string() }),
    run: ({ typed }) => suggestFolders(typed),
  }),
] as const;
