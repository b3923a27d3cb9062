import { connectKeeper } from '../../keeper/client';
import type { Keeper, KeeperOptions, PaneReport } from '../../keeper/port';
import type { KeptPane, RecoveryInfo } from '../../model/actions/session';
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

interface Attachment {
  options(): KeeperOptions;
  attached(): void;
}

/** Keeps the app attached to a keeper, and the model up to date with what the keeper knows. */
export class KeeperLink {
  /** Null while there is none. */
  keeper: Keeper | null = null;
  /** A report may overtake the answer to a request, which is older. It waits here for that answer. */
  private readonly overtaking = new Map<PaneId, PaneReport | null>();
  private beforeSync: PaneReport[] = [];
  private dialling: Promise<Keeper> | undefined;
  private attachment: Attachment | undefined;

  constructor(
    private readonly paths: Paths,
    private readonly store: Store,
  ) {}

  /** Reaches the keeper without telling the model, so that a new one can come up while Electron does. */
  dial(): Promise<Keeper> {
    const { store } = this;
    this.dialling ??= connectKeeper(this.paths, {
      changed: (report) => this.changed(report),
      lost: () => this.lost(),
      hung: (isHung) => setProblem(store, 'keeper', isHung ? `${HUNG} ${this.keeper?.pid}.` : null),
      problem: (message) => setProblem(store, 'terminals', message),
    });
    this.dialling.catch(() => undefined);
    return this.dialling;
  }

  /** Attaches now, and again whenever the keeper is lost. Fails if the first try does. */
  async attach(attachment: Attachment): Promise<void> {
    const keeper = await this.dial();
    keeper.configure(attachment.options());
    const kept = (await keeper.list()).map(keptPane);
    this.keeper = keeper;
    this.attachment = attachment;
    this.store.dispatch({ kind: 'keeperConnected', kept });
    for (const report of this.beforeSync.splice(0)) this.changed(report);
    setProblem(this.store, 'keeper', null);
    attachment.attached();
  }

  /** Tells the model the answer to a request about a pane, and then whatever has happened since. */
  async report(pane: PaneId, answer: Promise<PaneReport>): Promise<void> {
    this.overtaking.set(pane, null);
    try {
      this.tell(await answer);
      // Had the request failed, this would be about the pane's last program.
      const later = this.overtaking.get(pane);
      if (later) this.tell(later);
    } finally {
      this.overtaking.delete(pane);
    }
  }

  private lost(): void {
    const { attachment } = this;
    this.keeper = null;
    this.dialling = this.attachment = undefined;
    this.beforeSync = [];
    if (attachment) this.attachAgain(attachment);
  }

  private attachAgain(attachment: Attachment): void {
    this.attach(attachment).catch((error: unknown) => {
      this.dialling = undefined;
      setProblem(this.store, 'keeper', `Terminals cannot run: ${messageOf(error)}`);
      setTimeout(() => this.attachAgain(attachment), RETRY_MS);
    });
  }

  private changed(report: PaneReport): void {
    if (!this.keeper) this.beforeSync.push(report);
    else if (this.overtaking.has(report.id)) this.overtaking.set(report.id, report);
    else this.tell(report);
  }

  private tell(report: PaneReport): void {
    this.store.dispatch({ kind: 'paneReported', paneStatus: newsOf(report) });
  }
}

function newsOf({ memo, ...paneStatus }: PaneReport): PaneStatus {
  return paneStatus;
}

function keptPane(report: PaneReport): KeptPane {
  const unknown: RecoveryInfo = {
    name: report.id,
    command: null,
    resume: null,
    cwd: report.cwd,
    project: report.cwd,
  };
  try {
    return {
      paneStatus: newsOf(report),
      recoveryInfo: { ...unknown, ...(JSON.parse(report.memo) as RecoveryInfo) },
    };
  } catch {
    return { paneStatus: newsOf(report), recoveryInfo: unknown };
  }
}
