// What `pane restart` and `task restart` have in common.
import { z } from 'zod';
import type { Restart } from '../model/actions/panes';
import { MullionError } from '../shared/errors';

export const restartFlags = {
  fresh: z.boolean().default(false).describe('Start afresh rather than resume.'),
  resume: z.boolean().default(false).describe('Resume its conversation, also if it was not cut off.'),
  choose: z.boolean().default(false).describe('Start the agent so that you can choose a conversation.'),
  wiring: z
    .boolean()
    .optional()
    .describe("With --no-wiring, start the agent without Mullion's hooks and tools."),
};

export function restartOf({ wiring, ...ways }: z.output<z.ZodObject<typeof restartFlags>>): Restart {
  const [how, ...others] = (['fresh', 'resume', 'choose'] as const).filter((way) => ways[way]);
  if (others.length > 0) throw new MullionError('usage', 'Give only one of --fresh, --resume and --choose.');
  return { how, wired: wiring };
}
