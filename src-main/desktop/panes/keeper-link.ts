import { connectKeeper } from '../../keeper/client';
import type { Keeper, KeeperOptions, PaneReport, ProgramCopy } from '../../keeper/port';
import type { KeptPane } from '../../model/actions/session';
import type { RecoveryInfo } from '../../model/recovery-info';
import type { PaneId } from '../../model/state';
import type { Store } from '../../model/store';
import { messageOf } from '../../shared/errors';
import type { PaneStatus } from '../../shared/pane-status';
import type { Paths } from '../../shared/paths';
import { setProblem } from '../store';

const RETRY_MS = 2000;
const HUNG =
  'The process that runs the terminals has stopped answering. Nothing is lost while it is only stalled. ' +
  'If you end it, shells restart below their saved text. Its pid is';
const LOST = 'The connection to the process that runs the terminals has ended. Mullion is connecting again.';

interface Attachment {
  options(): KeeperOptions;
  attached(): void;
  copied(copy: ProgramCopy): void;
}

/** Keeps the app attached to a keeper, and the model up to date with what the keeper knows. */
export class KeeperLink {
  /** Null while there is none. */
  keeper: Keeper | null = null;
  /** A report can arrive before the older reply to a request. It is buffered here until that reply. */
  private readonly buffered = new Map<PaneId, PaneReport | null>();
  private beforeSync: PaneReport[] = [];
  private connecting: Promise<Keeper> | undefined;
  private attachment: Attachment | undefined;
  private lastPid: number | undefined;

  constructor(
    private readonly paths: Paths,
    private readonly store: Store,
  ) {}

  /** Connects without dispatching, so that a new keeper can start while Electron does. */
  connect(): Promise<Keeper> {
    const { store } = this;
    this.connecting ??= connectKeeper(this.paths, {
      changed: (report) => this.changed(report),
      copied: (copy) => this.attachment?.copied(copy),
      lost: () => this.lost(),
      hung: (isHung) => setProblem(store, 'keeper', isHung ? `${HUNG} ${this.keeper?.pid}.` : null),
      problem: (message) => setProblem(store, 'terminals', message),
    });
    this.connecting.catch(() => undefined);
    return this.connecting;
  }

  /** Attaches now, and again whenever the keeper is lost. Throws if the first attempt fails. */
  async attach(attachment: Attachment): Promise<void> {
    const keeper = await this.connect();
    keeper.configure(attachment.options());
    const kept = (await keeper.list()).map(keptPane);
    this.keeper = keeper;
    this.attachment = attachment;
    const keeperDied = this.lastPid !== undefined && this.lastPid !== keeper.pid;
    this.lastPid = keeper.pid;
    this.store.dispatch({ kind: 'keeperConnected', kept, keeperDied });
    for (const report of this.beforeSync.splice(0)) this.changed(report);
    setProblem(this.store, 'keeper', null);
    attachment.attached();
  }

  /** Dispatches the reply to a request about a pane, and then any report that was buffered meanwhile. */
  async report(pane: PaneId, reply: Promise<PaneReport>): Promise<void> {
    this.buffered.set(pane, null);
    let later: PaneReport | null | undefined;
    // The buffer ends first, since an exit may start the pane's next program, which needs its own.
    const report = await reply.finally(() => {
      later = this.buffered.get(pane);
      this.buffered.delete(pane);
    });
    this.dispatch(report);
    // Skipped if the request fails, since it would describe the pane's previous program.
    if (later) this.dispatch(later);
  }

  private lost(): void {
    const { attachment } = this;
    this.keeper = null;
    this.connecting = this.attachment = undefined;
    this.beforeSync = [];
    // A keeper that was started now would outlive a logout.
    if (!attachment || this.store.state.phase === 'quitting') return;
    setProblem(this.store, 'keeper', LOST);
    this.attachAgain(attachment);
  }

  private attachAgain(attachment: Attachment): void {
    this.attach(attachment).catch((error: unknown) => {
      this.connecting = undefined;
      setProblem(this.store, 'keeper', `Terminals cannot run: ${messageOf(error)}`);
      setTimeout(() => this.attachAgain(attachment), RETRY_MS);
    });
  }

  private changed(report: PaneReport): void {
    if (!this.keeper) this.beforeSync.push(report);
    else if (this.buffered.has(report.id)) this.buffered.set(report.id, report);
    else this.dispatch(report);
  }

  private dispatch(report: PaneReport): void {
    this.store.dispatch({ kind: 'paneReported', paneStatus: paneStatusOf(report) });
  }
}

function paneStatusOf({ memo, ...paneStatus }: PaneReport): PaneStatus {
  return paneStatus;
}

function keptPane(report: PaneReport): KeptPane {
  const fallback: RecoveryInfo = {
    name: report.id,
    command: null,
    resume: null,
    cwd: report.cwd,
    project: report.cwd,
  };
  try {
    return {
      paneStatus: paneStatusOf(report),
      recoveryInfo: { ...fallback, ...(JSON.parse(report.memo) as RecoveryInfo) },
    };
  } catch {
    return { paneStatus: paneStatusOf(report), recoveryInfo: fallback };
  }
}
