// The layout file, as people read and write it. There are no unions in it, so that an error can name one key.
import { z } from 'zod';
import { LIMITS } from '../model/limits';
import { VIEWS } from '../model/state';
import { label, systemText } from '../shared/text-schemas';

export const VERSION = 1;
const MAX_MONITORS = 32;
const MAX_PANES_IN_TAB = LIMITS['panes in a tab'];

const folder = systemText.min(1).max(4096);
const words = z.array(systemText, 'must be a list of words, such as ["npm", "run", "dev"]').min(1);
const coordinate = z.number().min(-32_000).max(32_000);
const extent = z.number().min(1).max(32_000);
const oneOf = <const Choice extends string>(choices: readonly Choice[]): z.ZodType<Choice> =>
  z.string().trim().toLowerCase().pipe(z.enum(choices));

/** A pane, or with `split` and `panes` a row or column of them. */
export interface FileNode {
  cwd?: string;
  command?: string[];
  resume?: string[];
  split?: 'right' | 'down';
  sizes?: number[];
  panes?: FileNode[];
}

const nodeShape = {
  cwd: folder.optional(),
  command: words.optional(),
  resume: words.optional(),
  split: oneOf(['right', 'down']).optional(),
  sizes: z.array(z.number().min(0.001).max(100_000)).optional(),
  panes: z.lazy((): z.ZodType<FileNode[]> => z.array(node).min(1).max(MAX_PANES_IN_TAB)).optional(),
};

function addIssue(context: z.RefinementCtx, path: (string | number)[], message: string): void {
  context.addIssue({ code: 'custom', path, message });
}

function checkNode(given: FileNode, context: z.RefinementCtx): void {
  const misplaced = (given.panes ? (['command', 'resume'] as const) : (['split', 'sizes'] as const)).find(
    (key) => given[key],
  );
  if (misplaced)
    addIssue(context, [misplaced], given.panes ? 'belongs in one of the "panes"' : 'needs a list of "panes"');
  if (given.panes && given.sizes && given.sizes.length !== given.panes.length) {
    addIssue(context, ['sizes'], 'must have one number for each of the "panes"');
  }
}

const node: z.ZodType<FileNode> = z.strictObject(nodeShape).superRefine(checkNode);

function paneCount({ panes }: FileNode): number {
  return panes?.reduce((sum, part) => sum + paneCount(part), 0) ?? 1;
}

const tab = z
  .strictObject({
    view: oneOf(VIEWS).optional(),
    task: label.optional(),
    project: folder.optional(),
    title: label.optional(),
    active: z.boolean().optional(),
    ...nodeShape,
  })
  .superRefine((given, context) => {
    checkNode(given, context);
    const extraKey = Object.keys(given).find((key) => !['view', 'title', 'active'].includes(key));
    if (given.view && extraKey) addIssue(context, [extraKey], 'does not go with "view"');
    if (paneCount(given) > MAX_PANES_IN_TAB)
      addIssue(context, ['panes'], `a tab holds at most ${MAX_PANES_IN_TAB} panes`);
  });

const place = {
  monitor: z.int().min(1).max(MAX_MONITORS).optional(),
  bounds: z.strictObject({ x: coordinate, y: coordinate, width: extent, height: extent }).optional(),
  maximised: z.boolean().optional(),
};

const window = z.strictObject({
  ...place,
  pinned: z.boolean().optional(),
  tabs: z.array(tab, 'must be a list of tabs').min(1, 'a window needs at least one tab'),
});

export const layoutFileSchema = z
  .strictObject({
    mullionLayout: z.literal(VERSION, {
      error: ({ input }) =>
        typeof input === 'number' && input > VERSION
          ? 'this layout is from a newer Mullion. Upgrade to use it.'
          : `must be ${VERSION}. Is this a layout? Make one with: mullion layout export NAME FILE`,
    }),
    monitors: z
      .array(z.strictObject({ label: z.string().optional(), width: extent, height: extent }))
      .max(MAX_MONITORS)
      .optional(),
    windows: z
      .array(window, 'must be a list of windows')
      .min(1, 'a layout needs at least one window')
      .max(LIMITS.windows, `a layout holds at most ${LIMITS.windows} windows`),
    attached: z
      .array(z.strictObject({ task: label, app: z.string().max(256), ...place }))
      .max(LIMITS.windows)
      .optional(),
  })
  .superRefine(({ windows }, context) => {
    const views = new Set<string>();
    let panes = 0;
    for (const [index, { tabs }] of windows.entries()) {
      for (const [position, each] of tabs.entries()) {
        if (!each.view) panes += paneCount(each);
        else if (!views.has(each.view)) views.add(each.view);
        else
          addIssue(context, ['windows', index, 'tabs', position, 'view'], 'each view can be shown only once');
      }
    }
    if (panes > LIMITS.panes) addIssue(context, ['windows'], `a layout holds at most ${LIMITS.panes} panes`);
  });

export type LayoutFile = z.output<typeof layoutFileSchema>;
export type FileTab = z.output<typeof tab>;
