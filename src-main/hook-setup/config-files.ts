// Adds Mullion's part to an agent's config files, or removes it. Everything else in them is preserved.
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { z } from 'zod';
import type { ConfigFile, HookGroup } from '../agents/adapter';
import { textAt, valueAt } from '../agents/hook-format';
import { MullionError, messageOf } from '../shared/errors';
import { readTextKeepingLineEnds } from '../shared/text-file';
import type { FileEdit } from './file-edits';
import { JsonDocument } from './json-document';
import { withoutMarkers } from './marked-block';
import { HOOK_PROGRAM } from './program';

type FileOf<Format> = Extract<ConfigFile, { format: Format }>;

const SERVER = 'mullion';
const MAX_BYTES = 16 * 1024 * 1024;

const Groups = z.array(z.looseObject({ hooks: z.array(z.looseObject({ command: z.string().optional() })) }));

export function configEdits(file: ConfigFile, isWanted: boolean): FileEdit[] {
  switch (file.format) {
    case 'json':
      return jsonEdits(file, isWanted);
    case 'toml':
      return textEdits(file.path, (text) => editToml(file, text, isWanted));
    case 'text':
      return textEdits(file.path, (text) => {
        if (text === '' || text.includes(HOOK_PROGRAM)) return isWanted ? file.text : '';
        if (!isWanted) return text;
        throw new MullionError('in-the-way', `${file.path} is not Mullion's. Give it another name.`);
      });
  }
}

export function textOf(path: string): string {
  return existsSync(path) ? readTextKeepingLineEnds(path, MAX_BYTES) : '';
}

function textEdits(file: string, edit: (text: string) => string): FileEdit[] {
  const text = textOf(file);
  const content = edit(text);
  if (content === text) return [];
  if (content === '') return [{ action: 'remove', file }];
  return [{ action: existsSync(file) ? 'update' : 'create', file, content }];
}

/** Mullion's entry runs the shim in some instance's data folder, and has the keys that Mullion writes. */
function isOurServer(entry: unknown, ours: object): boolean {
  const keysOf = (server: unknown): string[] => Object.keys({ env: null, ...(server as object) }).sort();
  // On Windows the command is `cmd /c SHIM`.
  const programOf = (server: unknown): string =>
    textAt(server, 'command') === 'cmd' ? textAt(server, 'args', 1) : textAt(server, 'command');
  const data = /^(.+)[\\/]bin[\\/]mullion(\.cmd)?$/.exec(programOf(entry))?.[1] ?? '';
  const isShim =
    programOf(entry) === programOf(ours) ||
    data === valueAt(entry, 'env', 'MULLION_HOME') ||
    /[\\/]mullion$/i.test(data);
  return isShim && isDeepStrictEqual(keysOf(entry), keysOf(ours));
}

/** Codex saves its own tables anywhere in this file, so ours are found by their content and not by their position. */
function editToml({ path, server }: FileOf<'toml'>, text: string, isWanted: boolean): string {
  const serverIn = (toml: string, problem = ''): unknown => {
    try {
      return valueAt(parseToml(toml, { integersAsBigInt: 'asNeeded' }), 'mcp_servers', SERVER);
    } catch (cause) {
      throw new MullionError('bad-file', `${path}: ${problem || messageOf(cause)}`, { cause });
    }
  };
  const tablesOf = (entry: unknown): string =>
    `${stringifyToml({ mcp_servers: { [SERVER]: entry } }).trim()}\n`;

  const current = serverIn(text);
  if (current !== undefined && !isOurServer(current, server)) return text;
  if (current !== undefined && isWanted && tablesOf(current) === tablesOf(server)) return text;
  const rest = withoutServerTables(withoutMarkers(text));
  // The entry has been rewritten in another form, such as an inline table.
  if (serverIn(rest) !== undefined) return text;
  if (!isWanted) return rest;

  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const edited = rest.replace(/[^\n]$/, `$&${lineEnd}`) + tablesOf(server).replaceAll('\n', lineEnd);
  serverIn(
    edited,
    'mcp_servers is an inline table, which cannot be added to. Write it as [mcp_servers.NAME].',
  );
  return edited;
}

/** Comments after the last value are kept, as they belong to the next table. */
function withoutServerTables(toml: string): string {
  const isOurs = (table = ''): boolean => /^\s*\[mcp_servers\.mullion[.\]]/.test(table);
  const tables = toml.split(/^(?=[ \t]*\[)/m);
  return tables
    .map((table, index) => {
      if (!isOurs(table)) return table;
      const lines = table.split(/(?<=\n)/);
      const trailing = lines.slice(lines.findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1).join('');
      return isOurs(tables[index + 1]) ? trailing.trimStart() : trailing;
    })
    .join('');
}

function jsonEdits(
  { path, hooks = {}, server, replacesServer, approvedServers, override }: FileOf<'json'>,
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
  const current = valueAt(document.content, 'mcpServers', SERVER);
  if (server && (current === undefined || replacesServer || isOurServer(current, server))) {
    if (isWanted) document.set(['mcpServers', SERVER], server);
    else document.remove(['mcpServers', SERVER]);
  }
  if (approvedServers) {
    const index = (valueAt(document.content, approvedServers) as string[] | undefined)?.indexOf(SERVER) ?? -1;
    if (!isWanted) document.remove([approvedServers, index]);
    else if (index < 0) document.set([approvedServers, -1], SERVER);
  }
  if (override) {
    const [value, applies] = [valueAt(document.content, ...override.path), isWanted && override.applies];
    if (applies && value === undefined) document.set(override.path, override.value);
    else if (!applies && value === override.value) document.remove(override.path);
  }
  return document.changes();
}

function setHooks(document: JsonDocument<unknown>, event: string, wanted: HookGroup[]): void {
  const groups = (valueAt(document.content, 'hooks', event) ?? []) as z.output<typeof Groups>;
  const isPresent = (ours: HookGroup): boolean => groups.some((group) => isDeepStrictEqual(group, ours));
  if (wanted.length > 0 && wanted.every(isPresent)) return;

  // In reverse, so that a removal does not shift the remaining indexes.
  for (const [groupIndex, { hooks }] of [...groups.entries()].reverse()) {
    const ours = [...hooks.keys()].filter((index) => hooks[index]?.command?.includes(HOOK_PROGRAM));
    if (ours.length > 0 && ours.length === hooks.length) document.remove(['hooks', event, groupIndex]);
    else for (const index of ours.reverse()) document.remove(['hooks', event, groupIndex, 'hooks', index]);
  }
  for (const group of wanted) document.set(['hooks', event, -1], group);
}
