import { z } from 'zod';
import type { PaneId } from '../../model/state';
import { launchOf, presetCalled } from '../../workspace/presets';
import { checkedPaneSpec } from '../../workspace/programs';
import { appCommand, type AppContext } from '../app-context';
import { panesStarted, windowSettled, wishOf } from '../common';
import {
  destination,
  presetsIn,
  projectCalled,
  projectWord,
  requiredTask,
  taskWord,
  thisWindow,
} from './shared';

export const presetWord = z.string().trim().min(1).describe("The preset's id or name.");

const place = {
  project: projectWord,
  task: taskWord.optional().describe("A task, whose folder is used in place of the project's."),
};

function folderOf(context: AppContext, { project, task }: { project?: string; task?: string }): string {
  return task === undefined ? projectCalled(context, project).checkout : requiredTask(context, task).cwd;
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
    input: z.strictObject({ preset: presetWord, ...place, ...destination }),
    positional: ['preset'],
    async run({ window, newWindow, focus, ...input }, context) {
      const { store } = context;
      const task = input.task === undefined ? undefined : requiredTask(context, input.task);
      const cwd = folderOf(context, input);
      const preset = presetCalled(input.preset, await presetsIn(context, cwd));
      const spec = checkedPaneSpec({ cwd, ...launchOf(preset) }, cwd, await context.loginEnvironment());
      const opened = store.dispatch({
        kind: 'openTab',
        layout: { leaf: spec },
        title: preset.kind === 'script' ? preset.name : undefined,
        task: task?.id,
        window: window ?? thisWindow(context),
        newWindow,
        wish: wishOf(context, focus),
      });
      await Promise.all([panesStarted(context, opened.panes), windowSettled(context, opened.window)]);
      return { tab: opened.tab, pane: opened.panes[0] as PaneId, window: opened.window };
    },
  }),
] as const;
