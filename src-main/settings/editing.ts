// Edits the operator's settings file. Comments are preserved, and a broken file is left alone.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { z } from 'zod';
import { MullionError } from '../shared/errors';
import { ensurePrivateFolder, type Paths } from '../shared/paths';
import { replaceFile } from '../shared/replace-file';
import { readTextKeepingLineEnds } from '../shared/text-file';
import { MAX_SETTINGS_BYTES, parseSettings, settingsFileIn } from './file';
import { editJson } from '../shared/json-edits';
import { settingsSchema, type Settings } from './schema';

const SCHEMA_FILE = 'settings.schema.json';

interface SettingDescription {
  key: string;
  description: string;
  fallback: unknown;
}

export function describeSettings(): SettingDescription[] {
  const defaults = settingsSchema.parse({});
  return Object.entries(settingsSchema.shape).flatMap(([key, { description }]) =>
    description ? { key, description, fallback: defaults[key as keyof Settings] } : [],
  );
}

/** The defaults are comments, so that a later version's better default still applies. */
function template(): string {
  const entries = describeSettings().map(
    ({ key, description, fallback }) =>
      `  // ${description}\n  // "${key}": ${JSON.stringify(fallback)},\n\n`,
  );
  return `// Mullion's settings. A change applies as soon as it is saved.\n{\n${entries.join('')}  "$schema": "./${SCHEMA_FILE}",\n}\n`;
}

/** Writes the schema that editors complete from, and a commented file if there is none yet. */
export function prepareSettingsFile(paths: Paths): string {
  const file = settingsFileIn(paths);
  const schema = {
    ...z.toJSONSchema(settingsSchema, { io: 'input', target: 'draft-7' }),
    allowComments: true,
    allowTrailingCommas: true,
  };
  const schemaText = `${JSON.stringify(schema, null, 2)}\n`;
  const schemaFile = join(ensurePrivateFolder(paths.config), SCHEMA_FILE);
  if (!existsSync(schemaFile) || readFileSync(schemaFile, 'utf8') !== schemaText)
    replaceFile(schemaFile, schemaText);
  if (!existsSync(file)) replaceFile(file, template());
  return file;
}

/** `key` may go deeper, as `shortcuts.newTab` and `presets.0` do. An undefined value removes the setting. */
export function editSetting(paths: Paths, key: string, value: unknown): Settings {
  const path = key.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  if (!describeSettings().some((setting) => setting.key === path[0])) {
    throw new MullionError(
      'unknown-setting',
      `There is no setting "${key}". See them with: mullion settings list`,
    );
  }
  const file = prepareSettingsFile(paths);
  const text = readTextKeepingLineEnds(file, MAX_SETTINGS_BYTES);
  parseSettings(text, file);
  const { edited, settings } = tryEdit(text, path, value);
  replaceFile(file, edited);
  return settings;
}

function tryEdit(text: string, path: JSONPath, value: unknown): { edited: string; settings: Settings } {
  try {
    const edited = editJson(text, path, value);
    return { edited, settings: parseSettings(edited, '') };
  } catch (error) {
    if (!(error instanceof MullionError))
      throw new MullionError('bad-setting', `${path.join('.')}: is not a known key`);
    // Drop the line number, which refers to text that was never written.
    throw new MullionError('bad-setting', error.message.replace(/^, line \d+: /, ''));
  }
}
