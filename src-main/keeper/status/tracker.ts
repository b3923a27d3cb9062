import { questionOf, stateOfTitle } from '../../agents';
import type { Progress } from '../../shared/pane-status';
import {
  isInTurn,
  isResult,
  type AgentSignal,
  type Conversation,
  type ProgramState,
  type ProgramStatus,
  type StatusReport,
} from '../../shared/program-status';
import { sanitise } from '../screen/osc-handlers';
import type { RecordChange } from './osc-7501';

const MAX_RECORDS = 256;
const STATE_PRIORITY: ProgramState[] = ['working', 'error', 'done', 'idle'];

/** What has been received from the current foreground program, by source. */
class Sources {
  /** OSC 7501, the least recently updated first. Null until the program has used it. */
  records: Map<string, StatusReport> | null = null;
  title: StatusReport | null = null;
  hook: StatusReport | null = null;
  /** The hooks' last report for each state. Hooks run just before the title or the record changes. */
  details: Partial<Record<ProgramState, StatusReport>> = {};
  /** A dialog that the program opens with, and does not report. */
  startupDialog: StatusReport | null = null;
}

/**
 * Derives one pane's status. The best available source decides the state: OSC 7501, else the title, else
 * hooks, which miss interrupts. Hooks can supply the message for any of them.
 */
export class StatusTracker {
  /** The program has reported a status, so it did start. */
  hasReported = false;
  progress: Progress | undefined;
  private sources = new Sources();
  private current: ProgramStatus | null = null;
  private currentKey = '';
  /** An unseen result whose program no longer reports. */
  private retainedResult: StatusReport | null = null;
  private seenSince = 0;
  private lastSince = 0;
  private turnSession: string | undefined;
  /** The session id from the command line. It cannot be resumed before the first turn. */
  private namedSession: string | null = null;

  constructor(
    public conversation: Conversation,
    private readonly changed: () => void,
  ) {}

  get status(): ProgramStatus | null {
    const { current } = this;
    return current?.since === this.seenSince ? { ...current, state: 'idle' } : current;
  }

  get hasReceivedHook(): boolean {
    return this.sources.hook !== null;
  }

  start(session: string | null, question: string | undefined): void {
    this.conversation = { session: null, turns: 0 };
    this.namedSession = session;
    this.reset();
    this.hasReported = false;
    if (question) this.sources.startupDialog = { state: 'blocked', kind: 'permission', message: question };
    this.update();
  }

  record({ id, app, report }: RecordChange): void {
    const records = (this.sources.records ??= new Map<string, StatusReport>());
    const isReplaced = (known: string): boolean =>
      known === id || (!report && (id === '' || known.startsWith(`${id}/`)));
    for (const known of records.keys()) if (isReplaced(known)) records.delete(known);
    if (report) records.set(id, { ...report, message: report.message || questionOf(app, id) });
    if (records.size > MAX_RECORDS) records.delete(records.keys().next().value ?? '');
    this.onReport();
  }

  title(title: string): void {
    const { sources } = this;
    const state = stateOfTitle(title);
    const endsTurn = isInTurn(sources.title);
    // Ignore a "stopped" title until one has shown another state: the program may never update it.
    if (sources.records || (!sources.title && (!state || state === 'stopped'))) return;
    if (!state) {
      // Some agents mark their title only during a turn.
      this.retainedResult = endsTurn ? { state: 'done' } : this.unseenResult();
      sources.title = null;
      return this.update();
    }
    if (state === 'working') sources.startupDialog = null;
    if (state === 'working' || state === 'blocked') sources.title = { state };
    else if (!endsTurn) sources.title ??= { state: 'idle' };
    else {
      const wasInterrupted = state === 'idle' && sources.hook;
      sources.title = sources.details.error ??
        sources.details.done ?? { state: wasInterrupted ? 'idle' : 'done' };
    }
    this.onReport();
  }

  signal({ status, session }: AgentSignal): void {
    // An agent that this one runs as a tool has the same pane and hooks.
    const isNested = session ? session !== this.turnSession : status.state === 'idle';
    if (this.turnSession && isNested) return;
    const { sources } = this;
    if (session) this.conversation = { ...this.conversation, session };
    if (session && status.state === 'working') {
      this.turnSession = session;
      sources.details = {};
    }
    Object.assign(sources, { hook: status, startupDialog: null });
    if (status.message) sources.details[status.state] = status;
    this.onReport();
  }

  markSeen(since: number): void {
    if (this.current?.since !== since || !isResult(this.current)) return;
    this.seenSince = since;
    this.retainedResult = null;
    this.update();
    this.changed();
  }

  /** Clears the program's status, except for an unseen result. */
  programEnded(): void {
    this.reset(this.unseenResult());
  }

  private reset(retainedResult: StatusReport | null = null): void {
    this.sources = new Sources();
    this.progress = undefined;
    this.retainedResult = retainedResult;
    this.turnSession = undefined;
    this.update();
  }

  private unseenResult(): StatusReport | null {
    return isResult(this.status) ? this.status : null;
  }

  private onReport(): void {
    this.hasReported = true;
    this.retainedResult = null;
    this.update();
  }

  private effectiveReport(): StatusReport | null {
    const { startupDialog, records, title, hook } = this.sources;
    return this.retainedResult ?? startupDialog ?? (records ? summarise(records) : (title ?? hook));
  }

  private update(): void {
    const [before, report] = [this.current, this.effectiveReport()];
    const { details } = this.sources;
    if (before && before.state !== report?.state && before.state !== 'working') delete details[before.state];
    if (!isInTurn(before) && report?.state === 'working') {
      const { session, turns } = this.conversation;
      this.conversation = { session: session ?? this.namedSession, turns: turns + 1 };
    }
    if (isInTurn(before) && !isInTurn(report)) {
      this.turnSession = undefined;
      delete details.working;
    }

    // A different question or result is a new status. Another step of the same work is not.
    const key = report?.state === 'working' ? 'working' : `${report?.state} ${report?.message ?? ''}`;
    const isSame =
      key === this.currentKey || (report === this.retainedResult && report?.state === before?.state);
    if (!isSame) this.lastSince = Math.max(Date.now(), this.lastSince + 1);
    this.currentKey = key;
    this.current = report && {
      state: report.state,
      kind: report.kind ?? details[report.state]?.kind,
      message: sanitise(report.message || (details[report.state]?.message ?? '')),
      since: this.lastSince,
    };
    if (JSON.stringify(before) !== JSON.stringify(this.current)) this.changed();
  }
}

/** A blocked record wins. Otherwise the program's own record takes precedence over its children. */
function summarise(records: Map<string, StatusReport>): StatusReport | null {
  const latestIn = (wanted: ProgramState): StatusReport | undefined =>
    [...records.values()].findLast(({ state }) => state === wanted);
  return latestIn('blocked') ?? records.get('') ?? STATE_PRIORITY.map(latestIn).find(Boolean) ?? null;
}
