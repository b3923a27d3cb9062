// What the operator has written and marked in a task's Review tab. One file for each task.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { TaskId } from '../model/state';
import { readJsonFile } from '../shared/json-file';
import { ensurePrivateFolder, type Paths } from '../shared/paths';
import { replaceFile } from '../shared/replace-file';

const MAX_FILE_BYTES = 64 * 1024 * 1024;

const commentSchema = z.object({
  id: z.string(),
  path: z.string(),
  /** `old` for lines that the task removed. */
  side: z.enum(['old', 'new']),
  /** The last line that it is about. */
  line: z.int(),
  /** Those lines as they were, by which it is found again when the file changes. */
  quote: z.array(z.string()),
  text: z.string(),
});

export const notesSchema = z.object({
  comments: z.array(commentSchema).default([]),
  /** The `blobs` that each file had when it was marked. A file that changes again is no longer viewed. */
  viewed: z.array(z.object({ path: z.string(), blobs: z.string() })).default([]),
  layout: z.enum(['split', 'stacked']).optional(),
});

export type Comment = z.output<typeof commentSchema>;
export type Notes = z.output<typeof notesSchema>;

const folderOf = (paths: Paths): string => join(paths.data, 'reviews');
const fileOf = (paths: Paths, task: TaskId): string => join(folderOf(paths), `${task}.json`);

export function readNotes(paths: Paths, task: TaskId): Notes {
  const file = fileOf(paths, task);
  return existsSync(file) ? readJsonFile(file, notesSchema, MAX_FILE_BYTES) : notesSchema.parse({});
}

export function writeNotes(paths: Paths, task: TaskId, notes: Notes): void {
  ensurePrivateFolder(folderOf(paths));
  replaceFile(fileOf(paths, task), JSON.stringify(notes));
}

export function removeNotes(paths: Paths, task: TaskId): void {
  rmSync(fileOf(paths, task), { force: true });
}
