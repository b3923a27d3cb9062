// The operator's named layouts, one file each, and the notes kept on any layout file that has been used.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import type { NamedLayout } from '../model/named-layout';
import type { SlotAssignments } from '../model/slot-assignments';
import { MullionError } from '../shared/errors';
import { ensurePrivateFolder, type Paths } from '../shared/paths';
import { replaceFile } from '../shared/replace-file';
import { resolveFolder } from './folders';
import { layoutText, readLayout } from './format';

const EXTENSION = /\.jsonc?$/i;

/** A name is also a file's name, on every system. */
export const layoutName = z
  .string()
  .trim()
  .normalize()
  .max(60)
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N} _.+-]*$/u,
    'must start with a letter or digit, and hold only those, spaces and _ . + -',
  )
  .refine((name) => !EXTENSION.test(name), 'is a name, not a file: leave out ".json"')
  .refine(
    (name) => !/^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i.test(name),
    'is reserved by Windows: choose another',
  );

export interface LayoutSource {
  name: string;
  file: string;
  /** Where its relative folders start. */
  base: string;
}

/** Stored outside the layout file, so that a file from elsewhere cannot mark itself as trusted. */
export interface LayoutNotes {
  /** The fingerprint of the commands that the operator saved or agreed to. */
  trusted: string | null;
  occupants: SlotAssignments;
}

const NO_NOTES: LayoutNotes = { trusted: null, occupants: [] };
const notesSchema = z.object({
  trusted: z.string().nullable(),
  occupants: z.array(z.tuple([z.string(), z.string()])),
});

export class LayoutLibrary {
  readonly folder: string;

  constructor(private readonly paths: Paths) {
    this.folder = join(paths.config, 'layouts');
  }

  all(): LayoutSource[] {
    const files = existsSync(this.folder)
      ? readdirSync(this.folder).filter((file) => /\.json$/i.test(file))
      : [];
    return files
      .map((file) => ({ name: file.replace(EXTENSION, ''), file: join(this.folder, file), base: homedir() }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Names are matched without regard to case, as Windows matches files. */
  find(name: string): LayoutSource | undefined {
    const folded = (text: string): string => text.normalize().toLowerCase();
    const matches = this.all().filter((source) => folded(source.name) === folded(name));
    return matches.find((source) => source.name === name) ?? matches[0];
  }

  named(name: string): LayoutSource {
    const source = this.find(name);
    if (source) return source;
    const names = this.all().map((each) => each.name);
    const advice =
      names.length > 0 ? `There are: ${names.join(', ')}.` : 'Make one with: mullion layout save NAME';
    throw new MullionError('unknown-layout', `There is no layout named "${name}". ${advice}`);
  }

  /** A word with a slash or a `.json` is a file, and any other a name. */
  locate(word: string, cwd: string): LayoutSource {
    return /[\\/]/.test(word) || EXTENSION.test(word) ? fileSource(word, cwd) : this.named(word);
  }

  /** Stores a layout under a name, in place of any that has it. */
  store(name: string, namedLayout: NamedLayout): LayoutSource {
    const source = this.find(name) ?? {
      name,
      file: join(ensurePrivateFolder(this.folder), `${name}.json`),
      base: homedir(),
    };
    replaceFile(source.file, layoutText(namedLayout, null));
    return source;
  }

  delete(source: LayoutSource): void {
    rmSync(source.file);
    this.deleteNotes(source);
  }

  /** Notes that are missing or damaged only mean that the operator is asked again. */
  readNotes(source: LayoutSource): LayoutNotes {
    try {
      return notesSchema.parse(JSON.parse(readFileSync(this.notesFile(source), 'utf8')));
    } catch {
      return NO_NOTES;
    }
  }

  writeNotes(source: LayoutSource, notes: LayoutNotes): void {
    ensurePrivateFolder(dirname(this.notesFile(source)));
    replaceFile(this.notesFile(source), JSON.stringify(notes));
  }

  deleteNotes(source: LayoutSource): void {
    try {
      rmSync(this.notesFile(source), { force: true });
    } catch {
      // Notes that stay vouch only for the very commands that the operator agreed to.
    }
  }

  private notesFile({ file }: LayoutSource): string {
    return join(
      this.paths.data,
      'layout-notes',
      `${createHash('sha256').update(file).digest('hex').slice(0, 24)}.json`,
    );
  }
}

export function fileSource(typed: string, cwd: string): LayoutSource {
  const file = resolveFolder(typed, cwd);
  return { name: basename(file).replace(EXTENSION, ''), file, base: dirname(file) };
}

export function readLayoutFile({ file, base }: LayoutSource): NamedLayout {
  return readLayout(file, base);
}
