// The file that `drift export` writes and `replay` reads.
import { z } from 'zod';
import type { Drift } from '../model/drift';
import { initialForeignState } from '../model/foreign/state';
import { violations } from '../model/invariants';
import { ACTION_KINDS } from '../model/reduce';
import { parseStored, stringifyStored } from '../model/stored-names';
import { MullionError } from '../shared/errors';
import { replaceFile } from '../shared/replace-file';
import { readTextFile } from '../shared/text-file';
import type { RecordedSession } from './recording';
import { redacted } from './redact';

const FORMAT = 'mullion-drift-export';
const VERSION = 1;
const MAX_BYTES = 64 * 1024 * 1024;

/** `start` and `actions` have the stored keys. */
export interface Export {
  start: object;
  actions: object[];
  drifts: Drift[];
  format: typeof FORMAT;
  v: typeof VERSION;
  exportedAt: string;
  platform: string;
}

export function exportOf(recorded: RecordedSession): Export {
  const exportedAt = new Date().toISOString();
  const body = JSON.parse(stringifyStored(redacted(recorded))) as Pick<
    Export,
    'start' | 'actions' | 'drifts'
  >;
  return { format: FORMAT, v: VERSION, exportedAt, platform: process.platform, ...body };
}

/** A failure leaves whatever was at `file` as it was. */
export function writeExport(file: string, exported: Export): void {
  replaceFile(file, `${JSON.stringify(exported)}\n`);
}

/** The reducer creates a frame for each place in the pool, so a huge size would exhaust memory. */
const PoolSize = z.int().min(0).max(100);

const Body = z.object({
  start: z.looseObject({ pool: z.looseObject({ size: PoolSize }) }),
  actions: z.array(
    z.object({
      now: z.number(),
      action: z.looseObject({
        kind: z.enum(ACTION_KINDS, 'this release has no such action'),
        size: PoolSize.optional(),
        poolSize: PoolSize.optional(),
      }),
    }),
  ),
  drifts: z.array(z.looseObject({ id: z.string(), kind: z.string(), outcome: z.string() })),
});

export function damagedExport(reason: string): MullionError {
  return new MullionError('damaged-export', `This drift export is damaged: ${reason}.`);
}

export function readExport(file: string): RecordedSession {
  const value = parseOrNull(readTextFile(file, MAX_BYTES, { awaitsWriter: true })) as Partial<
    Record<keyof Export, unknown>
  > | null;
  if (value?.format !== FORMAT) {
    const advice = 'Make one with: mullion drift export FILE';
    throw new MullionError('not-an-export', `${file} is not a whole drift export. ${advice}`);
  }
  if (typeof value.v === 'number' && value.v > VERSION) {
    throw new MullionError('newer-export', `${file} was exported by a newer Mullion. Upgrade to replay it.`);
  }
  const [issue] = Body.safeParse(value).error?.issues ?? [];
  if (issue) throw damagedExport(`${issue.path.join('.')}: ${issue.message}`);
  const recorded = value as RecordedSession;
  // Earlier releases knew no other programs' windows.
  recorded.start.foreign ??= initialForeignState();
  const violation = firstViolation(recorded);
  if (violation) throw damagedExport(`in its starting state, ${violation}`);
  return recorded;
}

function parseOrNull(text: string): unknown {
  try {
    return parseStored(text);
  } catch {
    return null;
  }
}

function firstViolation({ start }: RecordedSession): string | undefined {
  try {
    return [...violations(start)][0];
  } catch {
    return 'a part is missing';
  }
}
