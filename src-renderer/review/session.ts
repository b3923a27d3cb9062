// One task's review. It outlives its component, which is unmounted by a change of tab or a tear-off.
import { createStore, type StoreApi } from 'zustand';
import type { ReviewData } from '../../src-main/commands/review/review-tab';
import type { TaskId } from '../../src-main/model/state';
import type { ChangedFile } from '../../src-main/review/diff';
import type { Notes } from '../../src-main/review/notes';
import { messageOf } from '../../src-main/shared/errors';
import { attempt, follow, run } from '../host/commands';
import { showNotice } from '../host/notices';
import { useSharedState } from '../host/shared-state';
import { promptOf, isWritten } from './comments';
import { parsePatch } from './patch';
import { inTreeOrder, needsPatch, type Display } from './rows';

/** What one request asks for at most. Paths are arguments, and Windows allows 32,767 characters of those. */
const BATCH = { files: 40, lines: 3000, pathLength: 20_000 };

const SAVE_INTERVAL_MS = 200;

export interface ReviewState extends Omit<Display, 'notes'> {
  data: ReviewData | null;
  problem: string | null;
  notes: Notes | null;
  /** The selected lines of one file, as indexes of its changes. `to` is the end that moves. */
  selection: { path: string; from: number; to: number } | null;
  /** The comment that takes the keyboard when it is next drawn. */
  editing: string | null;
  /** The file at the top of the list. */
  current: string | null;
}

const sessions = new Map<TaskId, ReviewSession>();

useSharedState.subscribe(({ tabs }, before) => {
  if (tabs === before.tabs) return;
  for (const task of sessions.keys()) {
    if (!Object.values(tabs).some((tab) => tab.kind === 'view' && tab.task === task)) sessions.delete(task);
  }
});

export function sessionOf(task: TaskId): ReviewSession {
  const session = sessions.get(task) ?? new ReviewSession(task);
  sessions.set(task, session);
  return session;
}

export class ReviewSession {
  readonly store: StoreApi<ReviewState> = createStore<ReviewState>(() => ({
    data: null,
    problem: null,
    notes: null,
    patches: new Map(),
    folded: new Map(),
    whole: new Set(),
    asked: new Set(),
    selection: null,
    editing: null,
    current: null,
  }));
  /** Where the list is scrolled to, in terms that hold when other files change. */
  position: { path: string; offset: number } | null = null;
  /** A line number was pressed, and the button is still down. */
  isDragging = false;
  private isLoading = false;
  private inView: ChangedFile[] = [];
  private isSaving = false;

  constructor(readonly task: TaskId) {}

  get state(): ReviewState {
    return this.store.getState();
  }

  /** Follows the task's files until the returned function is called. */
  follow(): () => void {
    const { task, store } = this;
    if (!this.state.notes) {
      run('review.notes', { task }).then(
        (notes) => store.setState({ notes: this.state.notes ?? notes }),
        (error: unknown) =>
          store.setState({ problem: `Its draft comments cannot be read: ${messageOf(error)}` }),
      );
    }
    return follow('review.watch', { task }, (found) => {
      if (!found) return;
      if ('problem' in found) return store.setState({ problem: found.problem });
      const paths = new Set(found.files.map(({ path }) => path));
      const patches = new Map([...this.state.patches].filter(([path]) => paths.has(path)));
      const problem = this.state.notes ? null : this.state.problem;
      store.setState({ data: { ...found, files: inTreeOrder(found.files) }, patches, problem });
    });
  }

  /** Loads the patches of the files in view, of those with comments, and of some that follow. */
  load(inView = this.inView): void {
    this.inView = inView;
    const { data, notes } = this.state;
    if (this.isLoading || !data || !notes) return;
    const display = { ...this.state, notes };
    const paths = new Set([...inView, ...notes.comments].map(({ path }) => path));
    const missing = data.files.filter((file) => needsPatch(file, display));
    const urgent = missing.filter(({ path }) => paths.has(path));
    const [first] = urgent;
    if (!first) return;
    const wholeFiles = display.whole.has(first.path);
    const following = missing.slice(missing.indexOf(first)).filter(({ path }) => !paths.has(path));
    const batch = batchOf(
      [...urgent, ...following].filter(({ path }) => display.whole.has(path) === wholeFiles),
    );
    this.isLoading = true;
    void run('review.patches', { task: this.task, blobs: batch.map(({ blobs }) => blobs), wholeFiles })
      .then(
        (texts) => (file: ChangedFile) => texts[file.blobs],
        (error: unknown) => () => new Error(messageOf(error)),
      )
      .then((textOf) => {
        const patches = new Map(this.state.patches);
        for (const file of batch) {
          const text = textOf(file);
          // The file has changed again, and a new list is on its way.
          if (text === undefined) continue;
          const problem = text instanceof Error ? text.message : 'Its diff is too large to show.';
          const content = typeof text === 'string' ? { patch: parsePatch(text) } : { problem };
          patches.set(file.path, { blobs: file.blobs, isWhole: wholeFiles, ...content });
        }
        this.isLoading = false;
        if (batch.some((file) => textOf(file) !== undefined)) this.store.setState({ patches });
        else if (this.state.data !== data) this.load();
      });
  }

  toggle(set: 'whole' | 'asked', path: string): void {
    const paths = new Set(this.state[set]);
    if (!paths.delete(path)) paths.add(path);
    this.store.setState({ [set]: paths });
  }

  fold(path: string, isFolded: boolean | undefined): void {
    const folded = new Map(this.state.folded);
    if (isFolded === undefined) folded.delete(path);
    else folded.set(path, isFolded);
    this.store.setState({ folded });
  }

  setViewed({ path, blobs }: ChangedFile, isViewed: boolean): void {
    this.fold(path, undefined);
    this.changeNotes(({ viewed }) => ({
      viewed: [...viewed.filter((each) => each.path !== path), ...(isViewed ? [{ path, blobs }] : [])],
    }));
  }

  /** Changes are saved as they are made, so that a crash loses no draft. */
  changeNotes(change: (notes: Notes) => Partial<Notes>): void {
    const { notes } = this.state;
    if (!notes) return;
    this.store.setState({ notes: { ...notes, ...change(notes) } });
    if (!this.isSaving) void this.save();
  }

  removeComment(id: string): void {
    this.changeNotes(({ comments }) => ({ comments: comments.filter((comment) => comment.id !== id) }));
  }

  prompt(): string {
    const { notes, patches } = this.state;
    return promptOf(
      notes?.comments.filter(isWritten) ?? [],
      (path) => patches.get(path)?.patch?.changes ?? [],
    );
  }

  /** The comments stay if the agent did not get them, and so does one that was edited meanwhile. */
  async send(): Promise<void> {
    const sent = this.state.notes?.comments ?? [];
    if (!(await attempt('task.prompt', { id: this.task, text: this.prompt() }))) return;
    this.changeNotes(({ comments }) => ({ comments: comments.filter((comment) => !sent.includes(comment)) }));
    showNotice('The agent has your comments.');
  }

  private async save(): Promise<void> {
    this.isSaving = true;
    for (let saved: Notes | null = null; this.state.notes && saved !== this.state.notes;) {
      saved = this.state.notes;
      await attempt('review.save-notes', { task: this.task, notes: saved });
      await new Promise((next) => setTimeout(next, SAVE_INTERVAL_MS));
    }
    this.isSaving = false;
  }
}

function batchOf(files: ChangedFile[]): ChangedFile[] {
  let [lines, pathLength] = [0, 0];
  const end = files.findIndex((file, index) => {
    lines += file.added + file.removed;
    pathLength += file.path.length + (file.oldPath?.length ?? 0);
    return index > 0 && (index >= BATCH.files || lines > BATCH.lines || pathLength > BATCH.pathLength);
  });
  return end < 0 ? files : files.slice(0, end);
}
