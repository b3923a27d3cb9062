import { z } from 'zod';
import { DESTINATIONS, type Shape } from '../../model/arrange';
import { describeRect } from '../../model/drift-text';
import type { Rect } from '../../model/geometry';
import { currentBoundsOf, find } from '../../model/queries';
import type { WindowId } from '../../model/state';
import { counted } from '../../shared/counted';
import { MullionError } from '../../shared/errors';
import { appCommand, type AppContext } from '../app-context';
import { focusFlag, idOf, windowFocused, windowSettled, focusRequestOf } from '../common';
import { requiredTask, taskArgument } from '../projects/common';
import { attachedSettled } from './foreign';

interface Placed {
  windows: { id: WindowId; bounds: Rect }[];
}

/** Waits until the windows have moved, and returns their bounds. */
export async function whenPlaced(context: AppContext, ids: WindowId[]): Promise<Placed> {
  await Promise.all(ids.map((id) => windowSettled(context, id)));
  await attachedSettled(context);
  const { state } = context.store;
  const windows = ids.flatMap((id) => find(state.windows, id) ?? []);
  const own = windows.map((window) => ({ id: window.id, bounds: currentBoundsOf(state, window) }));
  const attached = ids.flatMap((id) => find(state.foreign.attached, id) ?? []);
  return { windows: [...own, ...attached.map(({ id, bounds }) => ({ id, bounds }))] };
}

function printPlaced({ windows }: Placed): string {
  const lines = windows.map(({ id, bounds }) => `${id}  ${describeRect(bounds)}`);
  return lines.join('\n') || 'There is no window to move. Pinned and minimised ones are left alone.';
}

const monitor = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^(all|\d{1,3})$/, 'must be a number, counted from 1 on the left, or "all"')
  .optional()
  .describe(
    'A monitor\'s number, from 1 on the left, or "all" to spread over every one. By default, the one in use.',
  );

const keep = z
  .boolean()
  .default(false)
  .describe('Keep them tiled as windows open and close: on every monitor, unless one is named.');

/** Nothing but its name says that a window manager tiles. Under any other that does, each window ends up floating. */
const TILING_MANAGER = /^(i3|bspwm|dwm|xmonad|herbstluftwm|qtile|leftwm|spectrwm|hyprland|niri)\b/i;

function checkMayKeep({ electron }: AppContext): void {
  const probe = electron.probe();
  const name = 'windowManager' in probe ? probe.windowManager : null;
  if (name && TILING_MANAGER.test(name))
    throw new MullionError('unsupported', `${name} is a tiling window manager, so tiling is left to it.`);
}

function arrange(
  context: AppContext,
  shape: Shape,
  input: { monitor?: string; main?: WindowId; keep: boolean },
): Promise<Placed> {
  if (input.keep) checkMayKeep(context);
  const on = input.monitor === undefined || input.monitor === 'all' ? input.monitor : Number(input.monitor);
  return whenPlaced(context, context.store.dispatch({ kind: 'arrange', shape, ...input, monitor: on }));
}

export const arrangeCommands = [
  appCommand({
    name: 'arrange.grid',
    summary: 'Arrange windows as a grid.',
    grant: 'arrange',
    targets: 'all',
    input: z.strictObject({ monitor, keep }),
    run: (input, context) => arrange(context, 'grid', input),
    print: printPlaced,
  }),

  appCommand({
    name: 'arrange.columns',
    summary: 'Arrange windows side by side.',
    grant: 'arrange',
    targets: 'all',
    input: z.strictObject({ monitor, keep }),
    run: (input, context) => arrange(context, 'columns', input),
    print: printPlaced,
  }),

  appCommand({
    name: 'arrange.main-stack',
    summary: 'Arrange one large window, with the others stacked beside it.',
    grant: 'arrange',
    targets: 'all',
    input: z.strictObject({
      monitor,
      keep,
      main: idOf('window').optional().describe('The large window. By default, the one focused last.'),
    }),
    run: (input, context) => arrange(context, 'main-stack', input),
    print: printPlaced,
  }),

  appCommand({
    name: 'arrange.stop',
    summary: 'Stop keeping windows tiled. They stay where they are.',
    grant: 'arrange',
    targets: 'all',
    input: z.strictObject({}),
    run: (_, { store }) => ({ stopped: store.dispatch({ kind: 'stopTiling' }) }),
    print: ({ stopped }) => (stopped ? '' : 'No tiling was being kept.'),
  }),

  appCommand({
    name: 'arrange.undo',
    summary: 'Undo the last arrangement, send, gather, layout or move of a pane. It ends nothing.',
    grant: 'arrange',
    targets: 'all',
    input: z.strictObject({}),
    run: (_, context) => whenPlaced(context, context.store.dispatch({ kind: 'undoArrangement' })),
    print: printPlaced,
  }),

  appCommand({
    name: 'window.send',
    summary: 'Send a window to a half of its monitor, or to another monitor.',
    grant: 'arrange',
    targets: ({ id }) => ({ window: id }),
    input: z.strictObject({ id: idOf('window'), to: z.enum(DESTINATIONS).describe('Where it goes.') }),
    positional: ['id', 'to'],
    run({ id: window, to }, context) {
      context.store.dispatch({ kind: 'sendWindow', window, to });
      return whenPlaced(context, [window]);
    },
    print: printPlaced,
  }),

  appCommand({
    name: 'task.gather',
    summary: "Gather a task's tabs into one window.",
    grant: 'arrange',
    targets: ({ task }) => ({ task }),
    input: z.strictObject({
      task: taskArgument,
      window: idOf('window').optional().describe('The window. By default, the one that holds most of them.'),
      focus: focusFlag,
    }),
    positional: ['task'],
    run({ task: word, window, focus }, context) {
      return context.store.dispatch({
        kind: 'gatherTask',
        task: requiredTask(context, word).id,
        window,
        focusRequest: focusRequestOf(context, focus),
      });
    },
    print: ({ window, tabs }) => `${counted(tabs.length, 'tab')} in window ${window}`,
  }),

  appCommand({
    name: 'focus.toward',
    summary: 'Move focus to the neighbouring pane, or else to the neighbouring window.',
    grant: 'read',
    input: z.strictObject({ direction: z.enum(['left', 'right', 'up', 'down']).describe('Which way.') }),
    positional: ['direction'],
    async run({ direction }, context) {
      const reached = context.store.dispatch({
        kind: 'focusToward',
        direction,
        focusRequest: focusRequestOf(context),
      });
      return reached && (await windowFocused(context, reached.window))
        ? reached
        : { window: null, pane: null };
    },
    isNo: ({ window }) => window === null,
  }),
] as const;
