// Merging a task's branch. Commits are made among git's objects, and a checkout only ever fast-forwards to one, so
// no step can leave a merge half done.
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { baseOf, type Base } from '../git/base';
import { isCopiedInto } from '../git/merged';
import { Repository } from '../git/repository';
import { trialMerge } from '../git/trial-merge';
import { execute, type Execution } from '../remote/execute';
import { onSameHost } from '../remote/files';
import { counted } from '../shared/counted';
import type { Environment } from '../shared/environment';
import { MullionError } from '../shared/errors';
import { listFiles } from '../shared/task-progress';
import { entriesOf } from '../git/run';
import { readStatus } from './work-status';

/** How often it starts again because the base moved during the check. */
const MAX_ROUNDS = 3;
const MAX_OUTPUT_LENGTH = 8000;
const SQUASH_MARK = 'Squashed into';

export type MergeStep = 'queued' | 'commit' | 'update' | 'check' | 'merge';

export interface MergeRequest {
  root: string;
  checkout: string;
  /** The subject of the commits that it makes. */
  message: string;
  squash: boolean;
  /** Commit the checkout's uncommitted files first. Without this they are an error. */
  commit: boolean;
  check?: { text: string; command: string[]; variables: Environment } | null;
  /** What git and the check start from. */
  environment?: Environment;
  /** Who commits, for the hooks that check reservations. */
  identity?: Environment;
  signal: AbortSignal;
  onStep?: (step: MergeStep) => void;
  onOutput?: (text: string) => void;
}

export interface Failure {
  command: string;
  exitCode: number;
  /** Its end. */
  output: string;
}

export type MergeResult = { base: string } & (
  { commit: string; alreadyMerged?: true } | { conflicts: string[] } | { failed: Failure }
);

const queues = new Map<string, Promise<unknown>>();

/** A repository's merges run one at a time, in the order asked for. */
export async function merge(request: MergeRequest): Promise<MergeResult> {
  const { root, signal } = request;
  const ahead = queues.get(root);
  const over = Promise.withResolvers<void>();
  const tail = Promise.all([ahead, over.promise]);
  queues.set(root, tail);
  try {
    if (ahead) {
      request.onStep?.('queued');
      signal.throwIfAborted();
      await Promise.race([ahead, once(signal, 'abort')]);
    }
    return await new Merge(request).run();
  } catch (error) {
    throw signal.aborted ? new MullionError('cancelled', 'Cancelled. Nothing was merged.') : error;
  } finally {
    over.resolve();
    void tail.then(() => queues.get(root) === tail && queues.delete(root));
  }
}

/** Only the first step of a merge. */
export async function commitWork(request: MergeRequest): Promise<Failure | null> {
  const steps = new Merge(request);
  const { dirty } = await steps.checkedStatus();
  return dirty > 0 ? steps.commitAll(dirty) : null;
}

class Merge {
  /** For steps that change a ref or a checkout. Those are short, and are never interrupted. */
  private readonly writer: Repository;
  private readonly reader: Repository;

  constructor(private readonly request: MergeRequest) {
    const { checkout, environment, signal } = request;
    this.writer = new Repository(checkout, { environment });
    this.reader = this.writer.with({ signal });
  }

  async run(): Promise<MergeResult> {
    const { root, check, onStep } = this.request;
    const { branch, dirty } = await this.checkedStatus();
    let base = await baseOf(this.reader, root, branch);
    refuseUnlessMergeable(branch, base);
    const failed = dirty > 0 ? await this.commitAll(dirty) : null;
    if (failed) return { base: base.name, failed };

    for (let round = 1; round <= MAX_ROUNDS; round++) {
      onStep?.('update');
      const updated = await this.bringUpToDate(branch, base);
      if (typeof updated !== 'string') return updated;
      if (check) {
        onStep?.('check');
        const { checkout, environment, signal } = this.request;
        const failure = await this.step(check.text, (onOutput) =>
          execute(checkout, check.command, { environment, variables: check.variables, signal, onOutput }),
        );
        if (failure) return { base: base.name, failed: failure };
      }
      const [tip, baseNow] = await this.reader.resolve([`refs/heads/${branch}`, base.ref]);
      if (tip !== updated) {
        throw new MullionError(
          'task-changed',
          `${branch} got a new commit meanwhile, so nothing was merged.`,
        );
      }
      if (baseNow === base.commit) return { base: base.name, commit: await this.land(branch, tip, base) };
      base = await baseOf(this.reader, root, branch);
      refuseUnlessMergeable(branch, base);
    }
    throw new MullionError('base-busy', `${base.name} kept getting new commits, so nothing was merged.`);
  }

  async checkedStatus(): Promise<{ branch: string; dirty: number }> {
    const { branch, dirty, hasConflicts } = await readStatus(this.reader);
    const unfinished = await this.reader.resolve(['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD']);
    if (branch && !hasConflicts && !unfinished.some(Boolean)) return { branch, dirty: dirty.length };
    const state = branch ? 'is in the middle of a merge' : 'is on no branch, as in the middle of a rebase';
    throw new MullionError(
      'task-busy',
      `${this.request.checkout} ${state}. Let its agent finish that first.`,
    );
  }

  async commitAll(count: number): Promise<Failure | null> {
    const { commit, message, identity: variables, onStep } = this.request;
    if (!commit) {
      const files = counted(count, 'uncommitted file');
      throw new MullionError('uncommitted', `The task has ${files}. Commit first, or merge with --commit.`);
    }
    onStep?.('commit');
    await this.writer.output(['add', '--all']);
    // What was staged may have been undone in the files since.
    if ((await this.reader.run(['diff-index', '--cached', '--quiet', 'HEAD', '--'])).code === 0) return null;
    return this.step('git commit', (onOutput) =>
      this.reader.run(['commit', '--quiet', '--file=-'], { input: message, variables, onOutput }),
    );
  }

  /** Returns the branch's new tip, which has all of the base's commits, or else why the merge ends here. */
  private async bringUpToDate(branch: string, base: Base): Promise<string | MergeResult> {
    const tip = await this.reader.line(['rev-parse', '--verify', `refs/heads/${branch}`]);
    const mergeBase = await this.reader.lineOrNull(['merge-base', base.commit, tip]);
    if (!mergeBase)
      throw new MullionError('unrelated', `${branch} has no commit in common with ${base.name}.`);
    const nothingToDo = { base: base.name, commit: base.commit, alreadyMerged: true } as const;
    if (mergeBase === tip) return nothingToDo;
    const trial = await trialMerge(this.reader, base.commit, tip);
    if (await isCopiedInto(this.reader, { base: base.commit, tip, mergeBase, trial })) return nothingToDo;
    if (!trial.isClean) return { base: base.name, conflicts: trial.conflicts };
    // Before the check, which may take long.
    await this.checkoutOfBase(base, trial.tree);
    if (mergeBase === base.commit) return tip;
    // The base is the first parent, so that this commit can be the base's next one.
    const commit = await this.commitTree(
      trial.tree,
      [base.commit, tip],
      `Merge ${branch}: ${this.request.message}`,
    );
    await this.fastForward(this.writer, branch, commit);
    const failed = await this.updateSubmodules(tip, commit);
    return failed ? { base: base.name, failed } : commit;
  }

  /** One that stayed at its old commit would be checked there, and the next commit would undo the base's change. */
  private async updateSubmodules(from: string, to: string): Promise<Failure | null> {
    const raw = await this.writer.output(['diff-tree', '-r', '-z', from, to]);
    const paths = [...raw.matchAll(/:160000 160000 [^\0]+\0([^\0]+)/g)].map(
      ([, path]) => `:(literal)${path}`,
    );
    if (paths.length === 0) return null;
    const variables = { GIT_TERMINAL_PROMPT: '0' };
    return this.step('git submodule update', (onOutput) =>
      this.reader.run(['submodule', 'update', '--checkout', '--recursive', '--', ...paths], {
        variables,
        onOutput,
      }),
    );
  }

  private async land(branch: string, tip: string, base: Base): Promise<string> {
    const { squash, message, onStep, signal } = this.request;
    onStep?.('merge');
    const tree = `${tip}^{tree}`;
    const commit = squash
      ? await this.commitTree(tree, [base.commit], await this.squashMessage(tip, base))
      : tip;
    const checkout = await this.checkoutOfBase(base, tree);
    signal.throwIfAborted();
    if (checkout) await this.fastForward(checkout, base.name, commit);
    // Unlike `update-ref`, it refuses a branch that is being rebased or has been checked out since.
    else await this.writer.output(['fetch', ...QUIET_FETCH, '.', `${commit}:${base.ref}`]);
    if (!squash) return commit;

    // The branch takes the squashed commit in, so that later work on it does not conflict with its own copy.
    const marking = async (): Promise<void> => {
      const marker = await this.commitTree(
        tree,
        [tip, commit],
        `${SQUASH_MARK} ${base.name}: ${message}`,
        this.writer,
      );
      await this.fastForward(this.writer, branch, marker);
    };
    // It is merged either way, and its agent may have committed since.
    await marking().catch(() => undefined);
    return commit;
  }

  /** The working tree that has the base checked out, if any. It must have no uncommitted work that `tree` changes. */
  private async checkoutOfBase(base: Base, tree: string): Promise<Repository | null> {
    const { root, environment } = this.request;
    const list = await this.reader.output(['worktree', 'list', '--porcelain', '-z']);
    const records = list.split('\0\0').map(entriesOf);
    const index = records.findIndex((record) => record.includes(`branch ${base.ref}`));
    const path = records[index]?.[0]?.slice('worktree '.length);
    if (path === undefined) return null;
    // Git lists a submodule's own checkout by its git folder.
    const checkout = new Repository(index === 0 ? root : onSameHost(root, path), { environment });
    const changed = entriesOf(
      await this.reader.output(['diff-tree', '-r', '-z', '--name-only', base.commit, tree]),
    );
    const dirty = new Set((await readStatus(checkout)).dirty.map((each) => each.path));
    const inTheWay = changed.filter((each) => dirty.has(each));
    if (inTheWay.length === 0) return checkout;
    throw new MullionError(
      'base-dirty',
      `${checkout.folder} has uncommitted changes to ${listFiles(inTheWay)}, which the merge would overwrite. Commit or undo them there first.`,
    );
  }

  /** Git refuses, and changes nothing, if that would overwrite any file that is not committed, an ignored one too. */
  private async fastForward(checkout: Repository, branch: string, commit: string): Promise<void> {
    if ((await checkout.line(['branch', '--show-current'])) !== branch) {
      throw new MullionError(
        'branch-changed',
        `${checkout.folder} has left ${branch}, so nothing was merged.`,
      );
    }
    const before = ['-c', `branch.${branch}.mergeOptions=`];
    const flags = ['--ff-only', '--quiet', '--no-stat', '--no-autostash', '--no-overwrite-ignore'];
    await checkout.output(['merge', ...flags, commit], { before });
  }

  private async commitTree(
    tree: string,
    parents: string[],
    message: string,
    git = this.reader,
  ): Promise<string> {
    // `commit-tree` does not read this setting itself.
    const signs = (await git.lineOrNull(['config', '--type=bool', 'commit.gpgSign'])) === 'true';
    const flags = [...(signs ? ['-S'] : []), ...parents.flatMap((parent) => ['-p', parent])];
    return git.line(['commit-tree', ...flags, tree], { input: `${message}\n` });
  }

  private async squashMessage(tip: string, base: Base): Promise<string> {
    const { message } = this.request;
    const range = `${base.commit}..${tip}`;
    // Commits before the mark of an earlier squash are in that one.
    const marks = await this.reader.output(['rev-list', '--merges', `--grep=^${SQUASH_MARK}`, range, '--']);
    const flags = ['-z', '--reverse', '--no-merges', '--no-show-signature', '--format=%s'];
    const revisions = [range, '--not', ...marks.split('\n').filter(Boolean)];
    const subjects = entriesOf(await this.reader.output(['log', ...flags, ...revisions, '--']));
    const list = subjects.filter((subject) => subject !== message).map((subject) => `- ${subject}`);
    return [message, list.join('\n')].filter(Boolean).join('\n\n');
  }

  /** Runs a command whose failure is an outcome to report, and no error. */
  private async step(
    command: string,
    start: (onOutput: (text: string) => void) => Promise<Execution>,
  ): Promise<Failure | null> {
    let output = '';
    const { code } = await start((text) => {
      output = (output + text).slice(-MAX_OUTPUT_LENGTH);
      this.request.onOutput?.(text);
    });
    return code === 0 ? null : { command, exitCode: code, output: stripVTControlCharacters(output).trim() };
  }
}

const QUIET_FETCH = [
  '--quiet',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
  '--no-auto-gc',
];

function refuseUnlessMergeable(branch: string, { ref, name }: Base): void {
  if (ref === `refs/heads/${branch}`) {
    throw new MullionError('no-branch', `The task works on ${name} itself, so it has no branch to merge.`);
  }
  if (ref.startsWith('refs/heads/')) return;
  const advice = ref.startsWith('refs/')
    ? 'no local branch of that name has its commits. Update that branch, or open a pull request'
    : "the project's own checkout is on no branch. Put it on the branch to merge into";
  throw new MullionError('no-base', `The task's base is ${name}, and ${advice}.`);
}
