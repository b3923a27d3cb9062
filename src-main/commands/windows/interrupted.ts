// Commands for panes that a reboot, a logout or the keeper's death interrupted.
import { z } from 'zod';
import { canType, jobLine } from '../../model/job-line';
import { paneOf } from '../../model/queries';
import { counted } from '../../shared/counted';
import { MullionError } from '../../shared/errors';
import { appCommand } from '../app-context';
import { idOf, keeperOf, panesStarted } from '../common';

/** Ctrl+E and Ctrl+U, so that the command is not joined to a half-typed line. */
const CLEAR_LINE = '\x05\x15';

export const interruptedCommands = [
  appCommand({
    name: 'pane.resume-all',
    summary: 'Resume every paused pane that can continue where it was.',
    grant: 'start',
    targets: 'all',
    input: z.strictObject({
      commands: z.boolean().default(false).describe('Also run again each paused command that cannot resume.'),
    }),
    async run({ commands }, context) {
      keeperOf(context);
      const result = context.store.dispatch({ kind: 'resumeAll', commands });
      await panesStarted(context, result.resumed);
      return result;
    },
    print: ({ resumed, paused }) =>
      `Resumed ${counted(resumed.length, 'pane')}.` +
      (paused.length > 0 ? ` These cannot resume, and wait for "pane restart": ${paused.join(', ')}` : ''),
  }),

  appCommand({
    name: 'pane.rerun',
    summary: 'Run again the command that a shell was running when it was interrupted.',
    grant: 'type',
    targets: ({ id }) => ({ pane: id }),
    input: z.strictObject({ id: idOf('pane') }),
    positional: ['id'],
    async run({ id }, context) {
      const { store } = context;
      const keeper = keeperOf(context);
      const { pid, busy, program, cwd } = await keeper.inspect(paneOf(store.state, id).id);
      const { lostJob } = paneOf(store.state, id);
      if (!lostJob) throw new MullionError('nothing-to-rerun', `No command was interrupted in pane ${id}.`);
      if (pid === null) throw new MullionError('pane-ended', `The shell of pane ${id} has ended.`);
      if (busy) throw new MullionError('still-running', `Pane ${id} is running ${program}.`);
      const line = jobLine(lostJob, cwd);
      if (!canType(line, program))
        throw new MullionError('unsupported', `Mullion cannot quote this for ${program}: ${line}`);
      // Before the wait, so that a second call cannot run it too.
      store.dispatch({ kind: 'dismissInterruption', pane: id });
      await keeper.send(id, CLEAR_LINE + line, { enter: true });
      return { line };
    },
    print: ({ line }) => line,
  }),

  appCommand({
    name: 'pane.dismiss',
    summary:
      "Clear what a pane says of an interruption, and the problem of the keeper's death. Nothing is run.",
    grant: 'arrange',
    targets: ({ id }) => (id === undefined ? 'all' : { pane: id }),
    input: z.strictObject({ id: idOf('pane').optional().describe('By default, every pane.') }),
    positional: ['id'],
    run({ id }, { store }) {
      store.dispatch({ kind: 'dismissInterruption', pane: id });
      return {};
    },
  }),
] as const;
