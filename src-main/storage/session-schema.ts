import { z } from 'zod';
import { agentStateOf } from '../agents/commands';
import { SHAPES } from '../model/arrange';
import type { SavedSession } from '../model/saved-session';
import type { Tree } from '../model/splits';
import { VIEWS, type PaneSpec } from '../model/state';

const id = z.string().min(1);
const rect = z.object({
  x: z.number(),
  y: z.number(),
  width: z.number().positive(),
  height: z.number().positive(),
});
const command = z.array(z.string()).nullable();
const title = z.string().nullable();

const programSchema = z.object({
  command: command,
  resume: command,
  agent: z
    .object({
      id,
      name: z.string(),
      wired: z.boolean(),
      hasFirstPrompt: z.boolean(),
      start: z.enum(['fresh', 'session', 'empty', 'choose']),
      session: z.string().nullable(),
      prompted: z.boolean(),
      failure: z.enum(['wiring', 'resume']).optional(),
      obstacle: z.string().optional(),
      chooseCommand: z.string().optional(),
    })
    .optional(),
  cwd: z.string(),
  project: z.string(),
});

const paneSpecSchema = programSchema.extend({
  script: z
    .object({ name: z.enum(['setup', 'run', 'preset']), variables: z.record(z.string(), z.string()) })
    .optional(),
  next: programSchema.optional(),
});

/** Version 1 recorded no agent and no session id, and resumed the latest conversation. Such a pane now asks. */
function withAgent<Spec extends PaneSpec>(spec: Spec): Spec {
  const agent = spec.agent ? undefined : agentStateOf(spec);
  return agent ? { ...spec, agent: { ...agent, prompted: true } } : spec;
}

function treeOf<Leaf>(leaf: z.ZodType<Leaf>): z.ZodType<Tree<Leaf>> {
  const tree: z.ZodType<Tree<Leaf>> = z.lazy(() =>
    z.union([
      z.object({ leaf }),
      z.object({
        direction: z.enum(['right', 'down']),
        ratio: z.number().gt(0).lt(1),
        first: tree,
        second: tree,
      }),
    ]),
  );
  return tree;
}

export const sessionSchema: z.ZodType<SavedSession> = z.object({
  windows: z.array(
    z.object({
      id,
      tabs: z.array(id),
      activeTab: id,
      bounds: rect,
      maximised: z.boolean(),
      fullscreen: z.boolean().optional(),
      suspendedMode: z.enum(['maximised', 'fullscreen']).optional(),
      desktop: z.int().nonnegative().optional(),
      pinned: z.boolean(),
      floating: z.boolean().optional(),
      sidebar: z.boolean().optional(),
      dock: z.boolean().optional(),
      placements: z.array(z.object({ monitors: z.string(), monitor: z.string(), rect })),
    }),
  ),
  tabs: z.array(
    z.discriminatedUnion('kind', [
      z.object({
        kind: z.literal('view'),
        id,
        title,
        view: z.enum([...VIEWS, 'review']),
        task: id.optional(),
        lastUse: z.number().optional(),
      }),
      z.object({
        kind: z.literal('terminal'),
        id,
        title,
        task: id,
        splits: treeOf(id),
        activePane: id,
        zoomed: z.boolean(),
        lastUse: z.number().optional(),
      }),
    ]),
  ),
  panes: z.array(
    paneSpecSchema
      .extend({
        id,
        tab: id,
        name: z.string(),
        exitCode: z.number().nullable(),
        attention: z.object({ at: z.number(), message: z.string() }).nullable(),
        lastAttentionAt: z.number(),
        queued: z.object({ place: z.number(), since: z.number() }).optional(),
        interrupted: z.boolean().optional(),
        lostWithKeeper: z.boolean().optional(),
        lostJob: z.object({ command: z.array(z.string()), cwd: z.string() }).optional(),
      })
      .transform(withAgent),
  ),
  tasks: z.array(
    z.object({
      id,
      name: z.string(),
      implicit: z.boolean(),
      colour: z.int().nonnegative(),
      project: z.string(),
      cwd: z.string(),
      worktree: z.object({ path: z.string(), branch: z.string() }).nullable(),
      port: z.int().optional(),
    }),
  ),
  recent: z.array(id),
  tilings: z.array(z.object({ monitor: z.string().nullable(), shape: z.enum(SHAPES) })).optional(),
  attached: z.array(
    z.object({
      ...{ id, task: id, nativeId: z.int(), mark: z.int() },
      ...{ bounds: rect, maximised: z.boolean(), placedOn: z.string() },
      ...{ cell: rect.optional(), floating: z.boolean().optional() },
      placements: z.array(z.object({ monitors: z.string(), monitor: z.string(), rect })),
    }),
  ),
  closedTabs: z.array(
    z.object({ title, task: id.nullable(), splits: treeOf(paneSpecSchema.transform(withAgent)) }),
  ),
});
