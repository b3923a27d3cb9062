import { createHash, timingSafeEqual } from 'node:crypto';
import { parse } from 'yaml';
import { z } from 'zod';
import { MullionError, messageOf } from '../../shared/errors';
import { readTextFile } from '../../shared/text-file';

export interface Keys {
  /** Each bearer key opens one project. */
  entries: { key: string; project: string }[];
  loopbackNeedsKey: boolean;
}

export const NO_KEYS: Keys = { entries: [], loopbackNeedsKey: false };

const MAX_FILE_BYTES = 256 * 1024;

/** Read as YAML's failsafe schema, every scalar is text, and a key such as 007 keeps its zeros. */
const orEmpty = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (value === '' || value === null ? undefined : value), schema.optional());
const Key = z.string().trim().min(1);
const KeyFile = orEmpty(
  z
    .object({
      default_policy: orEmpty(z.strictObject({ allow_localhost_without_auth: z.stringbool().optional() })),
      projects: orEmpty(z.record(z.string(), orEmpty(z.strictObject({ keys: orEmpty(z.array(Key)) })))),
    })
    .strict(),
);

/** Reads intermute's key file. */
export function readKeys(file: string): Keys {
  // Text copied from a web page has no-break spaces, which YAML takes for letters.
  const text = readTextFile(file, MAX_FILE_BYTES).replaceAll('\u00a0', ' ');
  let content: z.infer<typeof KeyFile>;
  try {
    content = KeyFile.parse(parse(text, { schema: 'failsafe', logLevel: 'error' }));
  } catch (cause) {
    // The parser's message goes on to quote the line, which may hold a key.
    const problem = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause).split(':\n')[0];
    throw new MullionError('bad-key-file', `${file} is not a valid key file: ${problem}`, { cause });
  }
  const entries = Object.entries(content?.projects ?? {}).flatMap(([project, settings]) =>
    (settings?.keys ?? []).map((key) => ({ key, project })),
  );
  const owners = new Map<string, string>();
  for (const { key, project } of entries) {
    const owner = owners.get(key) ?? project;
    if (owner !== project)
      throw new MullionError('bad-key-file', `${file} gives one key to both ${owner} and ${project}.`);
    owners.set(key, project);
  }
  return { entries, loopbackNeedsKey: content?.default_policy?.allow_localhost_without_auth === false };
}

export function sameSecret(a: string, b: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(a), digest(b));
}

export function bearerOf(authorization: string | undefined): string {
  return /^bearer\s+(.+)$/i.exec(authorization ?? '')?.[1]?.trim() ?? '';
}
