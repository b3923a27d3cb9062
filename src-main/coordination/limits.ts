import { MullionError } from '../shared/errors';

/** Every bound on what callers may ask for. Each is far above real use; docs/agents.md lists them. */
export const LIMITS = {
  /** The longest path that Windows allows. */
  pathLength: 32_767,
  pathDepth: 1024,
  wildcards: 32,
  braceAlternatives: 64,
  /** Of a pattern with wildcards or braces, once its braces are expanded. */
  expandedLength: 8192,
  /** Of one file or folder name with wildcards in it. */
  wildcardNameLength: 255,
  nameLength: 256,
  reasonLength: 4096,
  ttlSeconds: 365 * 24 * 3600,
  waitSeconds: 24 * 3600,
  reservations: 100_000,
  waitersPerProject: 256,
  patternsPerCall: 1000,
  bodyBytes: 1024 * 1024,
  metadataBytes: 64 * 1024,
  recipients: 1000,
  pageSize: 1000,
  broadcastsPerMinute: 10,
  liveMessagesPerMinute: 10,
} as const;

export function checkLength(what: string, text: string, limit: number): string {
  if (text.length <= limit) return text;
  throw new MullionError('too-large', `The ${what} is longer than the limit of ${limit} characters.`);
}

/** An owner, project, window key or the like: one line of text, without the spaces typed around it. */
export function checkName(what: string, text: string, limit: number = LIMITS.nameLength): string {
  const name = normaliseName(checkLength(what, text, limit));
  if (name === '') throw new MullionError('usage', `The ${what} is empty.`);
  if (/\p{Cc}/u.test(name)) throw new MullionError('usage', `The ${what} contains a control character.`);
  return name;
}

/** The form in which a name is stored, and so the one to look it up by. */
export function normaliseName(text: string): string {
  return text.trim().toWellFormed().normalize();
}
