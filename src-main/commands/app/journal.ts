import { join } from 'node:path';
import { z } from 'zod';
import { AsyncSignal } from '../../shared/async-signal';
import type { DriftRecord, JournalEntry, Gap } from '../../journal/entries';
import { exportOf, readExport, writeExport } from '../../journal/export';
import { earlierDrifts } from '../../journal/history';
import { logFile } from '../../journal/log-writer';
import { replay } from '../../journal/replay';
import { tailLog } from '../../journal/tail';
import { DRIFT_KINDS, SEVERITIES } from '../../model/drift';
import { OUTCOMES, sentenceOf } from '../../model/drift-text';
import { counted } from '../../shared/counted';
import { MullionError } from '../../shared/errors';
import { resolveUserPath } from '../../shared/user-paths';
import { appCommand, type AppContext } from '../app-context';
import { cliCommand, internal } from '../define';
import { pathArgument } from '../fields';
import { moveCommands } from './moves';

const FOLLOW_BACKLOG = 20;
/** Few enough that handing one batch to the renderer costs neither process a frame. */
const HISTORY_BATCH = 1000;
const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

const events = appCommand({
  name: 'events',
  summary: 'Print recent events as JSON lines. A gap marker counts those that are no longer held.',
  grant: 'read',
  input: z.strictObject({
    since: z.int().nonnegative().optional().describe('Print only the events after this cursor.'),
    last: z
      .int()
      .nonnegative()
      .optional()
      .describe('Without --since, start this many events from the newest.'),
    type: z.string().optional().describe('Print only the types that start with this, and gap markers.'),
    follow: z
      .boolean()
      .default(false)
      .meta({ argument: 'follow' })
      .describe('Keep printing events as they happen.'),
  }),
  mcp: false,
  run: ({ type = '', ...reading }, { journal, signal }) =>
    ofType(type, journal.events({ ...reading, signal })),
});

async function* ofType(
  prefix: string,
  all: AsyncIterable<JournalEntry | Gap>,
): AsyncGenerator<JournalEntry | Gap> {
  for await (const event of all) if (event.type === 'gap' || event.type.startsWith(prefix)) yield event;
}

/** A span back from now, such as `10m`, or a date. */
function timeOf(text: string): number {
  const [, amount, unit] = /^\s*(\d+(?:\.\d+)?)\s*([smhd])\s*$/.exec(text.toLowerCase()) ?? [];
  if (amount) return Date.now() - Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS];
  // A bare date would be read as UTC, though one with a time is local.
  const date = text.trim().replace(/^[\d-]{10}$/, '$&T00:00');
  const time = /^\d{4}-\d\d-\d\d/.test(date) ? Date.parse(date) : NaN;
  if (!Number.isNaN(time)) return time;
  throw new MullionError(
    'usage',
    `--since takes a span such as 10m or a date such as 2026-01-31, not "${text}".`,
  );
}

function driftLine(record: DriftRecord): string {
  const repeats = record.count > 1 ? ` (${record.count} times)` : '';
  return `${record.at}  ${record.severity.padEnd(5)}  ${record.kind.padEnd(18)}  ${sentenceOf(record)}${repeats}`;
}

const listInput = z.strictObject({
  kind: z.enum(DRIFT_KINDS).optional().describe('Only this kind.'),
  severity: z.enum(SEVERITIES).optional().describe('Only this severity.'),
  outcome: z.enum(OUTCOMES).optional().describe('Only this outcome.'),
  window: z.string().meta({ argument: 'window' }).optional().describe('Only this window, open or closed.'),
  faults: z.boolean().default(false).describe('Only what needed repair: warn and error.'),
  thisRun: z.boolean().default(false).describe('Leave out earlier runs of the app.'),
  since: z
    .string()
    .optional()
    .describe('Only what changed within a span (90s, 10m, 2h, 7d) or since a date.'),
  limit: z.int().positive().optional().describe('Only the newest this many.'),
});

function matching(records: DriftRecord[], filter: z.output<typeof listInput>): DriftRecord[] {
  const { faults, since, limit = Infinity } = filter;
  const from = since === undefined ? -Infinity : timeOf(since);
  const exact = (['kind', 'severity', 'outcome', 'window'] as const).filter(
    (key) => filter[key] !== undefined,
  );
  return records
    .filter((record) => exact.every((key) => filter[key] === record[key]))
    .filter((record) => Date.parse(record.lastAt) >= from && !(faults && record.severity === 'info'))
    .slice(-limit);
}

const list = appCommand({
  name: 'drift.list',
  summary: 'List where windows differed from the model, and what was done, oldest first.',
  grant: 'read',
  input: listInput,
  async run(filter, { journal }) {
    const earlier = filter.thisRun ? [] : await journal.earlierDrifts();
    return matching([...earlier, ...journal.ownDrifts()], filter);
  },
  withoutApp: (filter, { paths }) =>
    filter.thisRun
      ? undefined
      : earlierDrifts(logFile(paths), '').then((records) => matching(records, filter)),
  print: (records) => records.map(driftLine).join('\n') || 'No drift.',
});

interface Saved {
  file: string;
  actions: number;
  drifts: number;
}

function save(file: string, { journal, store }: AppContext): Saved {
  const exported = exportOf(journal.snapshot(store.state));
  writeExport(file, exported);
  return { file, actions: exported.actions.length, drifts: exported.drifts.length };
}

const exportDrift = appCommand({
  name: 'drift.export',
  summary: 'Write a starting state and the actions since, for a bug report. Terminal text is blanked.',
  grant: 'read',
  input: z.strictObject({
    file: pathArgument('new-file').optional().describe('Where to write it. Without a file it is printed.'),
  }),
  positional: ['file'],
  mcp: false,
  run: ({ file }, context) =>
    file === undefined
      ? exportOf(context.journal.snapshot(context.store.state))
      : save(resolveUserPath(file, context.caller.cwd), context),
  print: (output) =>
    'file' in output
      ? `Wrote ${counted(output.actions, 'action')} and ${counted(output.drifts, 'drift')} to ${output.file}`
      : JSON.stringify(output),
});

const replayExport = cliCommand({
  name: 'replay',
  summary: 'Run a drift export through the reducer, and say whether it reaches the same drifts.',
  grant: 'read',
  input: z.strictObject({ file: pathArgument('file').describe('A file from: mullion drift export') }),
  positional: ['file'],
  run: ({ file }, { caller }) => replay(readExport(resolveUserPath(file, caller.cwd))),
  print: ({ same, actions, drifts, differences }) =>
    [
      ...drifts.map((drift) => `${drift.severity.padEnd(5)}  ${drift.kind.padEnd(18)}  ${sentenceOf(drift)}`),
      ...differences,
      `Replayed ${counted(actions, 'action')} to ${counted(drifts.length, 'drift')}: ${same ? 'the same as' : 'NOT the same as'} recorded.`,
    ].join('\n'),
  isNo: ({ same }) => !same,
});

const log = cliCommand({
  name: 'log',
  summary: 'Print launcher-events.log and its rotated files as JSON lines, with the app open or closed.',
  grant: 'read',
  input: z.strictObject({
    follow: z
      .boolean()
      .default(false)
      .meta({ argument: 'follow' })
      .describe('Keep printing lines as they are written, across rotation.'),
    lines: z
      .int()
      .nonnegative()
      .optional()
      .describe(
        `Start this many lines from the end. Default: all of them, or ${FOLLOW_BACKLOG} with --follow.`,
      ),
  }),
  run: ({ follow, lines = follow ? FOLLOW_BACKLOG : Infinity }, { paths, signal }) =>
    tailLog(logFile(paths), lines, follow ? signal : undefined),
});

const watch = appCommand({
  ...internal,
  name: 'drift.watch',
  summary: "Stream this run's drift records in batches as they change.",
  input: z.strictObject({}),
  async *run(_, { journal, signal }) {
    const { run, file, foundTornLine } = journal;
    for await (const records of journal.watchDrifts(signal)) yield { run, file, foundTornLine, records };
  },
});

const history = appCommand({
  ...internal,
  name: 'drift.history',
  summary: 'Stream the drift records of earlier runs in batches.',
  input: z.strictObject({}),
  async *run(_, { journal }) {
    const records = await journal.earlierDrifts();
    for (let start = 0; start === 0 || start < records.length; start += HISTORY_BATCH) {
      yield { records: records.slice(start, start + HISTORY_BATCH), total: records.length };
    }
  },
});

const around = appCommand({
  ...internal,
  name: 'drift.around',
  summary: 'List the events between two times.',
  input: z.strictObject({ from: z.iso.datetime(), to: z.iso.datetime() }),
  run: ({ from, to }, { journal }) => journal.eventsBetween(from, to),
});

const saveBesideLog = appCommand({
  ...internal,
  name: 'drift.save',
  summary: 'Write a drift export beside the log.',
  input: z.strictObject({}),
  run(_, context) {
    const stamp = new Date()
      .toISOString()
      .replace(/\.\d+Z$/, '')
      .replaceAll(':', '-');
    return save(join(context.paths.logs, `drift-${stamp}.json`), context);
  },
});

const stacking = appCommand({
  ...internal,
  name: 'drift.stacking',
  summary: "Stream the frames' order, front first, which the renderer's mirror leaves out.",
  input: z.strictObject({}),
  async *run(_, { store, signal }) {
    const changed = new AsyncSignal();
    const order = (): string => store.state.reconciler.stacking.join();
    const unsubscribe = store.subscribe(() => changed.notify());
    try {
      for (let sent: string | undefined; !signal.aborted;) {
        if (sent === order()) await changed.next(signal);
        else {
          sent = order();
          yield { frames: store.state.reconciler.stacking };
        }
      }
    } finally {
      unsubscribe();
    }
  },
});

export const journalCommands = [
  events,
  list,
  ...moveCommands,
  exportDrift,
  replayExport,
  log,
  watch,
  history,
  around,
  saveBesideLog,
  stacking,
] as const;
