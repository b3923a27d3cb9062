// Puts Mullion's part into an agent's files, and takes it out again. All else in them stays as it is.
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { z } from 'zod';
import type { ConfigFile, HookGroup } from '../agents/adapter';
import { valueAt } from '../agents/hook-format';
import { MullionError, messageOf } from '../shared/errors';
import { readTextAsSaved } from '../shared/text-file';
import type { FileEdit } from './file-edits';
import { JsonDocument } from './json-document';
import { markedBlock, withoutBlock } from './marked-block';
import { HOOK_PROGRAM } from './program';

type Of<Format> = Extract<ConfigFile, { format: Format }>;

const SERVER = 'mullion';
const MAX_BYTES = 16 * 1024 * 1024;

const Groups = z.array(z.looseObject({ hooks: z.array(z.looseObject({ command: z.string().optional() })) }));

export function configChanges(file: ConfigFile, isWanted: boolean): FileEdit[] {
  switch (file.format) {
    case 'json':
      return jsonChanges(file, isWanted);
    case 'toml':
      return textChanges(file.path, (text) => withTables(file, withoutBlock(text), isWanted));
    case 'text':
      return textChanges(file.path, (text) => {
        if (text === '' || text.includes(HOOK_PROGRAM)) return isWanted ? file.text : '';
        if (!isWanted) return text;
        throw new MullionError('in-the-way', `${file.path} is not Mullion's. Give it another name.`);
      });
  }
}

export function textOf(path: string): string {
  return existsSync(path) ? readTextAsSaved(path, MAX_BYTES) : '';
}

function textChanges(file: string, edit: (text: string) => string): FileEdit[] {
  const text = textOf(file);
  const content = edit(text);
  if (content === text) return [];
  if (content === '') return [{ action: 'remove', file }];
  return [{ action: existsSync(file) ? 'update' : 'create', file, content }];
}

/** TOML lets no table be defined twice, so one that the user has is left to them. */
function withTables({ path, tables }: Of<'toml'>, theirs: string, isWanted: boolean): string {
  if (!isWanted) return theirs;
  const parse = (text: string): unknown => {
    try {
      return parseToml(text);
    } catch (cause) {
      throw new MullionError('bad-file', `${path}: ${messageOf(cause)}`, { cause });
    }
  };
  const defined = parse(theirs);
  const lines = Object.entries(tables)
    .filter(([name]) => valueAt(defined, ...name.split('.')) === undefined)
    .map(([name, table]) =>
      stringifyToml(name.split('.').reduceRight((inner, key) => ({ [key]: inner }), table)).trim(),
    );
  if (lines.length === 0) return theirs;
  const text = `${theirs}${/[^\n]$/.test(theirs) ? '\n' : ''}${markedBlock(lines)}`;
  // An inline table of theirs cannot be added to.
  parse(text);
  return text;
}

function jsonChanges(
  { path, hooks = {}, server, approvedServers, override }: Of<'json'>,
  isWanted: boolean,
): FileEdit[] {
  const events = Object.fromEntries(Object.keys(hooks).map((event) => [event, Groups.optional()]));
  const schema = z.looseObject({
    hooks: z.looseObject(events).optional(),
    mcpServers: z.record(z.string(), z.unknown()).optional(),
    ...(approvedServers && { [approvedServers]: z.array(z.string()).optional() }),
  });
  const document = new JsonDocument<unknown>(path, schema);
  for (const [event, groups] of Object.entries(hooks)) setHooks(document, event, isWanted ? groups : []);
  if (server && isWanted) document.set(['mcpServers', SERVER], server);
  else if (server) document.remove(['mcpServers', SERVER]);
  if (approvedServers) {
    const place = (valueAt(document.content, approvedServers) as string[] | undefined)?.indexOf(SERVER) ?? -1;
    if (!isWanted) document.remove([approvedServers, place]);
    else if (place < 0) document.set([approvedServers, -1], SERVER);
  }
  if (override) {
    const [now, applies] = [valueAt(document.content, ...override.path), isWanted && override.applies];
    if (applies && now === undefined) document.set(override.path, override.value);
    else if (!applies && now === override.value) document.remove(override.path);
  }
  return document.changes();
}

function setHooks(document: JsonDocument<unknown>, event: string, wanted: HookGroup[]): void {
  const groups = (valueAt(document.content, 'hooks', event) ?? []) as z.output<typeof Groups>;
  const isThere = (ours: HookGroup): boolean => groups.some((group) => isDeepStrictEqual(group, ours));
  if (wanted.length > 0 && wanted.every(isThere)) return;

  // From the end, so that the places of those still to go do not shift.
  for (const [place, { hooks }] of [...groups.entries()].reverse()) {
    const ours = [...hooks.keys()].filter((index) => hooks[index]?.command?.includes(HOOK_PROGRAM));
    if (ours.length > 0 && ours.length === hooks.length) document.remove(['hooks', event, place]);
    else for (const index of ours.reverse()) document.remove(['hooks', event, place, 'hooks', index]);
  }
  for (const group of wanted) document.set(['hooks', event, -1], group);
}
