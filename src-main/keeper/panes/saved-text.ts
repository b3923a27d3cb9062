import { createHash } from 'node:crypto';
import {
  closeSync,
  fsync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { messageOf, systemCode } from '../../shared/errors';
import { ensurePrivateFolder } from '../../shared/paths';

const savedPane = z.object({
  cols: z.int(),
  rows: z.int(),
  title: z.string(),
  text: z.string(),
  conversation: z.optional(z.object({ session: z.nullable(z.string()), turns: z.int() })),
  job: z.optional(z.object({ command: z.array(z.string()), cwd: z.string() })),
});
const endedPanes = z.array(
  z.object({
    id: z.string(),
    exitCode: z.int(),
    exitedWithoutInput: z.optional(z.boolean()),
    cwd: z.string(),
    program: z.string(),
    attention: z.nullable(z.object({ at: z.number(), message: z.string() })),
    memo: z.string(),
  }),
);

export type SavedPane = z.infer<typeof savedPane>;
export type LoadedPane = SavedPane & { savedAt: Date };
export type EndedPane = z.infer<typeof endedPanes>[number];

const ENDED_FILE = 'ended.json';

/** Persists a file of text for each pane, and the list of panes that had ended. */
export class SavedText {
  /** The newest write to each file that is still waiting for fsync. */
  private readonly writes = new Map<string, { descriptor: number }>();
  private isFailing = false;

  constructor(
    private readonly folder: string,
    private readonly problem: (message: string) => void,
  ) {}

  load(pane: string): LoadedPane | undefined {
    const saved = this.read(fileName(pane), savedPane);
    return saved && { ...saved, savedAt: statSync(join(this.folder, fileName(pane))).mtime };
  }

  /** Calls `failed` if the text was not saved. */
  save(pane: string, saved: SavedPane, failed: () => void): void {
    this.write(fileName(pane), saved, failed);
  }

  /** Runs fsync in the background. */
  private write(name: string, value: unknown, failed?: () => void): void {
    const write = this.attempt(() => this.writeTemp(name, value));
    if (!write) return failed?.();
    fsync(write.descriptor, (error) => {
      const isSaved = this.attempt(() => {
        closeSync(write.descriptor);
        if (error) throw error;
        if (this.writes.get(name) === write) this.commit(name);
        return true;
      });
      if (!isSaved) failed?.();
    });
  }

  /** Completes the pending writes, for a keeper that is about to exit. */
  finish(): void {
    for (const [name, { descriptor }] of this.writes) {
      this.attempt(() => {
        fsyncSync(descriptor);
        this.commit(name);
      });
    }
  }

  forget(pane: string): void {
    this.remove(fileName(pane));
  }

  saveEnded(panes: EndedPane[]): void {
    if (panes.length > 0) this.write(ENDED_FILE, panes);
    else this.remove(ENDED_FILE);
  }

  loadEnded(): EndedPane[] {
    return this.read(ENDED_FILE, endedPanes) ?? [];
  }

  private writeTemp(name: string, value: unknown): { descriptor: number } {
    ensurePrivateFolder(this.folder);
    this.writes.delete(name);
    const descriptor = openSync(this.tempFile(name), 'w', 0o600);
    try {
      writeFileSync(descriptor, JSON.stringify(value));
    } catch (error) {
      closeSync(descriptor);
      rmSync(this.tempFile(name), { force: true });
      throw error;
    }
    const write = { descriptor };
    this.writes.set(name, write);
    return write;
  }

  private commit(name: string): void {
    this.writes.delete(name);
    renameSync(this.tempFile(name), join(this.folder, name));
    this.isFailing = false;
  }

  private remove(name: string): void {
    this.writes.delete(name);
    this.attempt(() =>
      [join(this.folder, name), this.tempFile(name)].forEach((file) => rmSync(file, { force: true })),
    );
  }

  private tempFile(name: string): string {
    return join(this.folder, `${name}.draft`);
  }

  private read<T>(name: string, schema: z.ZodMiniType<T>): T | undefined {
    const file = join(this.folder, name);
    try {
      return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
    } catch (error) {
      const isAbsent = ['ENOENT', 'ENOTDIR'].includes(systemCode(error) ?? '');
      if (!isAbsent) this.problem(`The saved terminal text in ${file} is damaged or unreadable.`);
      return undefined;
    }
  }

  /** Reports only the first of a run of failures: a full disk fails for every pane, every few seconds. */
  private attempt<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      if (!this.isFailing)
        this.problem(`Terminal text cannot be saved in ${this.folder}: ${messageOf(error)}`);
      this.isFailing = true;
      return undefined;
    }
  }
}

/** Hashed, because an id may hold anything that a file name may not. */
function fileName(pane: string): string {
  return `${createHash('sha256').update(pane).digest('hex').slice(0, 32)}.json`;
}
