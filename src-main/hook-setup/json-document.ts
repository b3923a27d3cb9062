import { existsSync, lstatSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { parse, type JSONPath } from 'jsonc-parser';
import type { z } from 'zod';
import { readTextKeepingLineEnds } from '../shared/text-file';
import { editJson } from '../shared/json-edits';
import { parseJsonText } from '../shared/json-file';
import type { FileEdit } from './file-edits';

/** Claude Code keeps its history beside its settings. */
const MAX_BYTES = 64 * 1024 * 1024;

/** Another program's JSON file, edited in place so that its order, comments and spacing stay. */
export class JsonDocument<Content> {
  private readonly original: string | null;
  private text: string;

  constructor(
    private readonly file: string,
    schema: z.ZodType<Content>,
  ) {
    this.original = existsSync(file) ? readTextKeepingLineEnds(file, MAX_BYTES) : null;
    if (this.original !== null) parseJsonText(this.original, schema, file);
    this.text = this.original?.trim() ? this.original : '{}\n';
  }

  get content(): Content {
    return parse(this.text, [], { allowTrailingComma: true }) as Content;
  }

  /** A final index of -1 appends to a list. */
  set(path: JSONPath, value: unknown): void {
    if (isDeepStrictEqual(this.at(path), value)) return;
    this.text = editJson(this.text, path, value);
  }

  /** Also removes each list and object that this leaves empty. */
  remove(path: JSONPath): void {
    if (path.length === 0 || this.at(path) === undefined) return;
    const parent = path.slice(0, -1);
    const isLast = Object.keys(this.at(parent) as object).length === 1;
    if (isLast && parent.length > 0) this.remove(parent);
    else this.set(path, undefined);
  }

  changes(): FileEdit[] {
    const { file } = this;
    if (this.text === (this.original?.trim() ? this.original : '{}\n')) return [];
    if (this.original === null) return [{ action: 'create', file, content: this.text }];
    const isEmpty = /^\s*\{\s*\}\s*$/.test(this.text) && !lstatSync(file).isSymbolicLink();
    return [isEmpty ? { action: 'remove', file } : { action: 'update', file, content: this.text }];
  }

  private at(path: JSONPath): unknown {
    return path.reduce<unknown>(
      (value, step) => (value as Record<string, unknown> | undefined)?.[step],
      this.content,
    );
  }
}
