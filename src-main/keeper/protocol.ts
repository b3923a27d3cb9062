/**
 * A keeper outlives upgrades, so this protocol only grows. Each side ignores fields and events that it does
 * not know, and an unknown method is answered with `unsupported`. Raise the version with each addition.
 */
import * as z from 'zod/mini';
import type { ErrorBody } from '../shared/errors';
import { BLOCKED_KINDS, PROGRAM_STATES, READY_SIGNALS, SESSION_ID } from '../shared/program-status';
import type { LineMatch } from '../shared/text-search';
import type { PaneReport, ProgramCopy } from './port';

export const PROTOCOL_VERSION = 3;
const MAX_SCROLLBACK = 1_000_000;

const paneId = z.string().check(z.minLength(1), z.maxLength(200));
const count = z.int().check(z.nonnegative());
const colour = z.string();
/** A NUL would cut the string short on its way to the program. */
const cString = z.string().check(z.regex(/^[^\0]*$/, 'must not contain a NUL character'));
const size = z.object({ cols: count, rows: count });
const pixels = z.int().check(z.gte(1), z.lte(1000));
const cell = z.object({ width: pixels, height: pixels });
const position = z.object({ stream: z.string(), offset: count });
const session = z.optional(z.string().check(z.regex(SESSION_ID)));

const spawnSpec = z.object({
  id: paneId,
  command: z.array(cString).check(z.minLength(1, 'must name a program')),
  cwd: cString,
  env: z.record(cString, cString),
  ...size.shape,
  memo: z.string(),
  session,
  question: z.optional(z.string()),
});

export const viewerRequest = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('attach'),
    pane: paneId,
    // Echoed in each event, so that stale events from an earlier attach can be ignored.
    ticket: count,
    size: z.nullable(size),
    from: z.nullable(position),
  }),
  z.object({ type: z.literal('detach'), pane: paneId }),
  z.object({ type: z.literal('resize'), pane: paneId, size }),
  // For every pane, since they share one font.
  z.object({ type: z.literal('cell'), cell }),
  // `binary` text holds one byte in each character, as the oldest mouse encoding needs.
  z.object({ type: z.literal('input'), pane: paneId, text: z.string(), binary: z.optional(z.boolean()) }),
  // Asks for a `history` event.
  z.object({ type: z.literal('history'), pane: paneId }),
  // Acknowledges an event, by its `receipt`, once it is parsed.
  z.object({ type: z.literal('ack'), pane: paneId, receipt: count }),
]);

export const request = z.object({ id: z.optional(count), method: z.string(), params: z.unknown() });

export const methodParams = {
  hello: z.object({ version: count }),
  /** The operator is quitting the app, so the end of this connection is no sign of a logout. */
  goodbye: z.object({}),
  ping: z.object({}),
  list: z.object({}),
  spawn: spawnSpec,
  revive: spawnSpec,
  close: z.object({ pane: z.string() }),
  send: z.object({ pane: z.string(), text: z.string(), enter: z.optional(z.boolean()) }),
  settle: z.object({ pane: z.string(), sign: z.optional(z.enum(READY_SIGNALS)) }),
  submit: z.object({ pane: z.string(), text: z.string() }),
  press: z.object({ pane: z.string(), key: z.string() }),
  read: z.object({ pane: z.string(), lines: z.optional(count) }),
  search: z.object({
    pane: z.string(),
    text: z.string().check(z.regex(/^[^\n]+$/)),
    matchCase: z.boolean(),
    limit: count,
  }),
  inspect: z.object({ pane: z.string() }),
  notify: z.object({ pane: z.string(), message: z.string() }),
  signal: z.object({
    pane: z.string(),
    status: z.object({
      state: z.enum(PROGRAM_STATES),
      kind: z.optional(z.enum(BLOCKED_KINDS)),
      message: z.optional(z.string()),
    }),
    session,
  }),
  clearAttention: z.object({ pane: z.string() }),
  setMemo: z.object({ pane: z.string(), memo: z.string() }),
  markSeen: z.object({ pane: z.string(), since: z.number() }),
  focus: z.object({ pane: z.nullable(z.string()) }),
  configure: z.object({
    scrollback: count.check(z.lte(MAX_SCROLLBACK)),
    colours: z.object({ foreground: colour, background: colour, palette: z.array(colour) }),
  }),
  view: z.object({ viewer: count, message: z.unknown() }),
  closeViewer: z.object({ viewer: count }),
};

export type Method = keyof typeof methodParams;
export type Params<M extends Method> = z.infer<(typeof methodParams)[M]>;
export type Result<M extends Method> = M extends keyof Results ? Results[M] : void;

interface Results {
  hello: { version: number; pid: number };
  list: PaneReport[];
  spawn: PaneReport;
  revive: PaneReport;
  read: string;
  search: LineMatch[];
  settle: boolean;
  inspect: PaneReport;
}

export type KeeperMessage =
  | { type: 'result'; id: number; result: unknown }
  | { type: 'error'; id: number; error: ErrorBody }
  | { type: 'changed'; report: PaneReport }
  | { type: 'copied'; copy: ProgramCopy }
  | { type: 'problem'; message: string }
  | { type: 'view'; viewer: number; message: ViewerEvent };

export type Size = z.infer<typeof size>;
/** In device pixels. */
export type CellSize = z.infer<typeof cell>;
/** A point in one pane's output. */
export type Position = z.infer<typeof position>;
/** Resizes travel in order with the text, so that every copy of the screen wraps at the same place. */
export type Output = string | Size;
export type ViewerRequest = z.infer<typeof viewerRequest>;

/**
 * Applying `parts` brings a viewer to `position`, which is null for a preview that cannot be resumed from.
 * Those of `history` are instead every line above the screen at that position.
 */
export interface ViewerEvent {
  type: 'output' | 'snapshot' | 'history';
  pane: string;
  ticket: number;
  parts: Output[];
  position: Position | null;
  receipt: number;
  /** Older lines must be asked for. Before version 3 it is absent, and a snapshot has them all. */
  omitsHistory?: boolean;
}
