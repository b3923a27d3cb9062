// Keeps the measurements of one repository's checkouts, and the conflicts between them, up to date.
import { gitFolderOf } from '../git/project-identity';
import { Repository } from '../git/repository';
import { onSameHost } from '../remote/files';
import { MullionError, errorBody, type ErrorBody } from '../shared/errors';
import { isRemote } from '../shared/is-remote';
import { pathsOf, patchesOf } from './diff';
import { FolderWatcher, parentOf } from './folder-watcher';
import { conflictsBetween, measure, type Measurement } from './measure';
import { RefWatcher } from './ref-watcher';
import { ScratchObjects } from './snapshot';
import { readStatus } from './work-status';

/** One save, or one git command, writes several files. */
const DEBOUNCE_MS = 60;
/** A checkout that never stops changing is left alone for this many times as long as its last measurement took. */
const COOLDOWN_FACTOR = 4;
const MAX_COOLDOWN_MS = 800;

/** A host may ban an address that keeps failing to log in. */
const SSH_COOLDOWNS_MS: Partial<Record<string, number>> = {
  'host-unreachable': 10_000,
  'login-refused': 300_000,
  'unknown-host-key': 300_000,
  'changed-host-key': 300_000,
};

export interface Reading {
  /** Undefined until the first one, and while there is a `problem`. */
  measurement?: Measurement;
  problem?: ErrorBody;
  /** The files that conflict, by the other checkout. */
  conflicts: Map<string, string[]>;
}

interface Checkout extends Reading {
  folder: string;
  /** The top of its working tree. A folder on another host may be below it. */
  top?: string;
  watchers?: { files: FolderWatcher; refs: RefWatcher };
  /** A measurement that has yet to start. */
  queued?: Promise<void>;
  timer?: NodeJS.Timeout;
  cooldownEndsAt: number;
  ignored: Set<string>;
}

/** No timer runs, and no git, until a watcher or a caller says that something may have changed. */
export class RepositoryTracker {
  private readonly checkouts = new Map<string, Checkout>();
  private scratch: ScratchObjects | undefined;
  /** Measurements run one at a time, so that each pair is tried once and fifteen tasks do not start fifteen gits. */
  private queue: Promise<unknown> = Promise.resolve();
  private stop = new AbortController();

  constructor(
    private readonly root: string,
    private readonly instance: string,
    private readonly onChange: () => void,
  ) {}

  /** Follows these checkouts, and no others. Those that map to false are measured only on request. */
  async cover(wanted: Map<string, boolean>): Promise<void> {
    for (const checkout of this.checkouts.values()) if (!wanted.has(checkout.folder)) this.forget(checkout);
    for (const [folder, isWatched] of wanted) {
      const checkout: Checkout = this.checkouts.get(folder) ?? {
        folder,
        conflicts: new Map(),
        cooldownEndsAt: 0,
        ignored: new Set(),
      };
      this.checkouts.set(folder, checkout);
      if (!isWatched) unwatch(checkout);
      else if (!checkout.watchers) {
        const markDirty = (): void => this.markDirty(folder);
        checkout.watchers = { files: new FolderWatcher(folder, markDirty), refs: new RefWatcher(markDirty) };
        markDirty();
      }
    }
    if (wanted.size > 0) return;
    this.stop.abort();
    this.stop = new AbortController();
    // What cannot be removed now, as when the host is down, is removed when the repository is next used.
    await this.enqueue(() => this.dropScratch()).catch(() => undefined);
  }

  readingOf(folder: string): Reading | undefined {
    return this.checkouts.get(folder);
  }

  /** Whether changes to its files can go unreported, so that the caller must say when there may be some. */
  missesChanges(folder: string): boolean {
    const checkout = this.checkouts.get(folder);
    const files = checkout?.watchers?.files;
    if (!checkout || !files) return false;
    if (checkout.problem?.code === 'not-a-repository') return false;
    return isRemote(folder) || !files.isComplete;
  }

  markDirty(folder: string): void {
    const checkout = this.checkouts.get(folder);
    if (!checkout?.watchers || checkout.timer || checkout.queued) return;
    const wait = Math.max(DEBOUNCE_MS, checkout.cooldownEndsAt - performance.now());
    checkout.timer = setTimeout(() => void this.refresh(folder), wait);
  }

  /** Resolves once a measurement that started after this call is over. */
  refresh(folder: string): Promise<void> {
    const checkout = this.checkouts.get(folder);
    if (!checkout) return Promise.resolve();
    clearTimeout(checkout.timer);
    checkout.timer = undefined;
    return (checkout.queued ??= this.enqueue(async () => {
      checkout.queued = undefined;
      if (this.checkouts.get(folder) === checkout) await this.update(checkout);
    }));
  }

  /** The hunks of those of a checkout's files that still have these blobs. */
  async patches(
    folder: string,
    blobs: string[],
    wholeFiles: boolean,
  ): Promise<Record<string, string | null>> {
    const { measurement } = this.checkouts.get(folder) ?? {};
    const wanted = new Set(blobs);
    const files = measurement?.files.filter((file) => wanted.delete(file.blobs)) ?? [];
    if (!measurement || !this.scratch || files.length === 0) return {};
    const commits: [string, string] = [measurement.mergeBase, measurement.snapshot.commit];
    return patchesOf(this.scratch.in(measurement.top), commits, files, wholeFiles);
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async update(checkout: Checkout): Promise<void> {
    const startedAt = performance.now();
    const previous = checkout.measurement;
    try {
      const top = await topOf(checkout);
      const scratch = (this.scratch ??= await ScratchObjects.open(this.root, this.instance));
      const repository = scratch.in(top).with({ signal: this.stop.signal });
      const status = await readStatus(repository);
      checkout.ignored = status.ignored;
      const measurement = await measure(scratch, repository, { root: this.root, status, previous });
      const isNew = measurement.files !== previous?.files;
      const conflicts = isNew
        ? await this.conflictsOf(checkout, measurement, repository)
        : checkout.conflicts;
      this.record(checkout, { measurement, conflicts });
    } catch (error) {
      this.record(checkout, { problem: errorBody(error), conflicts: new Map() });
      if (await this.scratch?.isGone()) {
        this.startAgain();
        return this.update(checkout);
      }
    }
    const cooldown = Math.min(COOLDOWN_FACTOR * (performance.now() - startedAt), MAX_COOLDOWN_MS);
    checkout.cooldownEndsAt =
      performance.now() + (SSH_COOLDOWNS_MS[checkout.problem?.code ?? ''] ?? cooldown);
    this.onChange();
    if (isRemote(this.root)) this.spreadBaseMove(checkout.measurement);
    else await this.updateWatchers(checkout);
  }

  private async conflictsOf(
    checkout: Checkout,
    measurement: Measurement,
    repository: Repository,
  ): Promise<Reading['conflicts']> {
    const conflicts: Reading['conflicts'] = new Map();
    for (const other of this.checkouts.values()) {
      if (other === checkout || !other.measurement || measurement.warning) continue;
      try {
        const files = await conflictsBetween(repository, measurement, other.measurement);
        if (files.length > 0) conflicts.set(other.folder, files);
      } catch (error) {
        const { code, message } = errorBody(error);
        if (code === 'cancelled') throw error;
        measurement.warning = message;
      }
    }
    return conflicts;
  }

  private record(checkout: Checkout, { measurement, problem, conflicts }: Reading): void {
    if (this.checkouts.get(checkout.folder) !== checkout) return;
    Object.assign(checkout, { measurement, problem, conflicts });
    for (const other of this.checkouts.values()) {
      const files = conflicts.get(other.folder);
      if (files) other.conflicts.set(checkout.folder, files);
      else other.conflicts.delete(checkout.folder);
    }
  }

  /** Nothing watches another host's refs, so a checkout that finds its base moved tells the others. */
  private spreadBaseMove(found: Measurement | undefined): void {
    for (const { folder, measurement } of this.checkouts.values()) {
      const base = measurement?.base;
      if (base && base.ref === found?.base.ref && base.commit !== found.base.commit) this.markDirty(folder);
    }
  }

  /** In a tree that is too large to watch whole, the folders where any task has changes are those that can conflict. */
  private async updateWatchers(changed: Checkout): Promise<void> {
    const all = [...this.checkouts.values()];
    const paths = all.flatMap(({ measurement }) => measurement?.files.flatMap(pathsOf) ?? []);
    const wanted = new Set(paths.map(parentOf));
    for (const checkout of all) {
      const { folder, watchers, measurement, ignored } = checkout;
      if (!watchers || (checkout !== changed && watchers.files.isComplete)) continue;
      const gitFolder = gitFolderOf(folder);
      const refs = measurement ? [measurement.base.ref, `refs/heads/${measurement.branch}`] : [];
      const hasNewRefs =
        gitFolder && this.scratch && watchers.refs.update(gitFolder, this.scratch.commonFolder, refs);
      // What changed before a watch began was not reported.
      if ((await watchers.files.update(ignored, wanted)) || hasNewRefs) this.markDirty(folder);
    }
  }

  /** Every measurement names objects that went with the scratch folder. */
  private startAgain(): void {
    this.scratch = undefined;
    for (const checkout of this.checkouts.values()) {
      checkout.measurement = undefined;
      this.markDirty(checkout.folder);
    }
  }

  private forget(checkout: Checkout): void {
    unwatch(checkout);
    this.checkouts.delete(checkout.folder);
    for (const other of this.checkouts.values()) other.conflicts.delete(checkout.folder);
    this.onChange();
  }

  private async dropScratch(): Promise<void> {
    const { scratch } = this;
    this.scratch = undefined;
    await scratch?.remove();
  }
}

async function topOf(checkout: Checkout): Promise<string> {
  const { folder } = checkout;
  if (!isRemote(folder)) {
    // Git would go on to whatever repository is above it.
    if (gitFolderOf(folder)) return folder;
    throw new MullionError('not-a-repository', `${folder} is gone, or is no longer a git checkout.`);
  }
  const top = checkout.top ?? (await new Repository(folder).lineOrNull(['rev-parse', '--show-toplevel']));
  if (!top) throw new MullionError('not-a-repository', `Git finds no repository at ${folder}.`);
  return onSameHost(folder, (checkout.top = top));
}

function unwatch(checkout: Checkout): void {
  clearTimeout(checkout.timer);
  checkout.watchers?.files.close();
  checkout.watchers?.refs.close();
  checkout.watchers = checkout.timer = undefined;
}
