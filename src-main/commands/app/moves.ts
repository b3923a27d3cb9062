import { z } from 'zod';
import { earlierMoves } from '../../journal/history';
import { logFile } from '../../journal/log-writer';
import { describeRect } from '../../model/drift-text';
import { placementOf } from '../../model/monitors';
import { describeMove, describeWindowMove } from '../../model/move-text';
import { canBePutBack, placesOf, type Move } from '../../model/moves';
import { MullionError } from '../../shared/errors';
import { appCommand, type AppContext } from '../app-context';
import { internal } from '../define';
import { whenPlaced } from '../windows/arrange';

const windowFilter = z.string().meta({ argument: 'window' }).optional();

const listInput = z.strictObject({
  window: windowFilter.describe("Only this window's history, be it open or closed."),
  limit: z.int().positive().optional().describe('Only the newest this many.'),
});

function listed(
  moves: Move[],
  { window, limit = Infinity }: z.output<typeof listInput>,
): (Move & { text: string })[] {
  const all = moves.map((move) => ({ ...move, text: describeMove(move) }));
  const narrowed = all.flatMap((move) => {
    const windows = move.windows.filter((each) => each.window === window);
    return windows.length > 0 ? [{ ...move, windows }] : [];
  });
  return (window === undefined ? all : narrowed).slice(-limit);
}

async function allMoves({ journal }: AppContext): Promise<Move[]> {
  return [...(await journal.earlierMoves()), ...journal.ownMoves()];
}

const list = appCommand({
  name: 'drift.moves',
  summary: 'Say why windows moved: one entry for each cause, with its windows, oldest first.',
  grant: 'read',
  input: listInput,
  run: async (filter, context) => listed(await allMoves(context), filter),
  withoutApp: async (filter, { paths }) => listed(await earlierMoves(logFile(paths), ''), filter),
  print: (moves) =>
    moves
      .flatMap((move) => [
        `${move.at}  ${move.id}  ${move.text}`,
        ...move.windows.map((each) => `    ${each.window}  ${describeWindowMove(move, each)}`),
      ])
      .join('\n') || 'No window has moved.',
});

const putBack = appCommand({
  name: 'drift.put-back',
  summary: 'Put the windows of a move back where they were before it. "arrange undo" reverses this.',
  grant: 'arrange',
  targets: 'all',
  input: z.strictObject({
    id: z.string().describe('A move, from: mullion drift moves'),
    window: windowFilter.describe('Only this window.'),
  }),
  positional: ['id'],
  async run({ id, window }, context) {
    const isIt = (move: Move): boolean => move.id === id;
    const move = context.journal.ownMoves().find(isIt) ?? (await context.journal.earlierMoves()).find(isIt);
    if (!move)
      throw new MullionError('unknown-move', `There is no move "${id}". List them with: mullion drift moves`);
    const open = placesOf(context.store.state);
    const places = move.windows
      .filter(canBePutBack)
      .filter((each) => open.has(each.window) && (window ?? each.window) === each.window)
      .map(({ window, from: { bounds, ...mode } }) => ({
        window,
        ...placementOf(move.monitorsBefore ?? move.monitors, bounds),
        ...mode,
      }));
    if (places.length === 0) {
      const which = window === undefined ? 'any window that is still open' : `an open window "${window}"`;
      throw new MullionError('nothing-to-put-back', `That move did not change the place of ${which}.`);
    }
    context.store.dispatch({ kind: 'putBack', places });
    return whenPlaced(
      context,
      places.map((place) => place.window),
    );
  },
  print: ({ windows }) => windows.map(({ id, bounds }) => `${id}  ${describeRect(bounds)}`).join('\n'),
});

const watch = appCommand({
  ...internal,
  name: 'drift.watch-moves',
  summary: "Stream the moves of earlier runs, and then this run's as they change.",
  input: z.strictObject({}),
  async *run(_, { journal, signal }) {
    yield { changed: await journal.earlierMoves(), removed: [] as string[] };
    yield* journal.watchMoves(signal);
  },
});

export const moveCommands = [list, putBack, watch] as const;
