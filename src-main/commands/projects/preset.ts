import { z } from 'zod';
import type { PaneId } from '../../model/state';
import { launchOptionsOf, presetNamed } from '../../launch/presets';
import { checkedPaneSpec } from '../../launch/programs';
import { appCommand, type AppContext } from '../app-context';
import { panesStarted, windowSettled, focusRequestOf } from '../common';
import {
  destination,
  presetsIn,
  resolveProject,
  projectArgument,
  requiredTask,
  taskArgument,
  thisWindow,
} from './common';
import { nameArgument } from '../fields';

export const presetArgument = nameArgument('preset').describe("The preset's id or name.");

const place = {
  project: projectArgument,
  task: taskArgument.optional().describe("A task, whose folder is used in place of the project's."),
};

function folderOf(context: AppContext, { project, task }: { project?: string; task?: string }): string {
  return task === undefined ? resolveProject(context, project).checkout : requiredTask(context, task).cwd;
}

export const presetCommands = [
  appCommand({
    name: 'preset.list',
    summary: 'List the agents, shells, package scripts and make targets that can be started.',
    grant: 'read',
    input: z.strictObject(place),
    run: (input, context) => presetsIn(context, folderOf(context, input)),
    print({ presets, problems }) {
      const width = Math.max(...presets.map(({ id }) => id.length));
      const lines = presets.map(
        ({ id, kind, command }) =>
          `${id.padEnd(width)}  ${kind.padEnd(6)}  ${command?.join(' ') ?? 'your shell'}`,
      );
      return [...lines, ...problems.map((problem) => `Problem: ${problem}`)].join('\n');
    },
  }),

  appCommand({
    name: 'preset.run',
    summary: 'Start a preset in a new tab.',
    grant: 'start',
    targets: ({ task }) => ({ task }),
    input: z.strictObject({ preset: presetArgument, ...place, ...destination }),
    positional: ['preset'],
    async run({ window, newWindow, focus, ...input }, context) {
      const { store } = context;
      const task = input.task === undefined ? undefined : requiredTask(context, input.task);
      const cwd = folderOf(context, input);
      const preset = presetNamed(input.preset, await presetsIn(context, cwd));
      const spec = checkedPaneSpec(
        { cwd, ...launchOptionsOf(preset) },
        cwd,
        await context.loginEnvironment(),
      );
      const isScript = preset.kind === 'script';
      const opened = store.dispatch({
        kind: 'openTab',
        splits: { leaf: isScript ? { ...spec, script: { name: 'preset', variables: {} } } : spec },
        title: isScript ? preset.name : undefined,
        task: task?.id,
        window: window ?? thisWindow(context),
        newWindow,
        focusRequest: focusRequestOf(context, focus),
      });
      await Promise.all([panesStarted(context, opened.panes), windowSettled(context, opened.window)]);
      return { tab: opened.tab, pane: opened.panes[0] as PaneId, window: opened.window };
    },
  }),
] as const;
