import { z } from 'zod';
import type { PaneId } from '../../model/state';
import { showInvisible } from '../../shared/show-invisible';
import { systemCode } from '../../shared/errors';
import type { LineMatch } from '../../shared/text-search';
import { appCommand } from '../app-context';
import { keeperOf } from '../common';

export interface PaneMatch extends LineMatch {
  pane: PaneId;
}

export const paneSearchCommand = appCommand({
  name: 'pane.search',
  summary: 'Find the lines that contain some text, in every pane and its scrollback.',
  grant: 'read-panes',
  targets: 'all',
  input: z.strictObject({
    text: z
      .string()
      .min(1)
      .max(1000)
      .regex(/^[^\r\n]*$/, 'must be one line')
      .describe('The text, as it is: not a pattern.'),
    matchCase: z.boolean().default(false).describe('Tell capitals from small letters.'),
    limit: z
      .int()
      .min(1)
      .max(10_000)
      .default(1000)
      .describe('The most lines from one pane. The newest are kept.'),
  }),
  positional: ['text'],
  async run(query, context): Promise<PaneMatch[]> {
    const keeper = keeperOf(context);
    const matches: PaneMatch[] = [];
    // One at a time, so that keys and output get through in between.
    for (const pane of Object.keys(context.store.state.panes)) {
      if (context.signal.aborted) break;
      const found = await keeper.search(pane, query).catch((error: unknown) => {
        // It has yet to start, or has just closed.
        if (systemCode(error) === 'unknown-pane') return [];
        throw error;
      });
      for (const match of found) matches.push({ pane, ...match });
    }
    return matches;
  },
  print: (matches) =>
    matches.map(({ pane, line, text }) => `${pane}:${line}: ${showInvisible(text)}`).join('\n') ||
    'No line matches.',
});
