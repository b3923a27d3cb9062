import { questionOf, stateOfTitle } from '../../agents';
import {
  isInTurn,
  isResult,
  type AgentSignal,
  type Conversation,
  type ProgramState,
  type ProgramStatus,
  type StatusReport,
} from '../../shared/program-status';
import { clean } from '../screen/osc-handlers';
import type { RecordChange } from './osc-7501';

const MAX_RECORDS = 256;
const MOST_PRESSING_FIRST: ProgramState[] = ['working', 'error', 'done', 'idle'];

/** What has been heard from the program that is in the foreground now. */
class Sources {
  /** OSC 7501, the least recently updated first. Null until the program has used it. */
  records: Map<string, StatusReport> | null = null;
  title: StatusReport | null = null;
  hook: StatusReport | null = null;
  /** What hooks said about each state. They run just before the title or the record changes. */
  details: Partial<Record<ProgramState, StatusReport>> = {};
  /** A dialog that the program opens with, and does not report. */
  startupDialog: StatusReport | null = null;
}

/**
 * Works out one pane's status. The best source that the program has decides the state: OSC 7501, else its title,
 * else its hooks, which miss interrupts. Hooks add the words in any case.
 */
export class StatusTracker {
  /** The program has said something about itself, so it did start. */
  hasReported = false;
  private sources = new Sources();
  private current: ProgramStatus | null = null;
  private currentKey = '';
  /** An unseen result whose program no longer reports. */
  private leftover: StatusReport | null = null;
  private seenSince = 0;
  private lastSince = 0;
  private turnSession: string | undefined;
  /** The id that the command line gave. There is nothing to resume by it before the first turn. */
  private namedSession: string | null = null;

  constructor(
    public conversation: Conversation,
    private readonly changed: () => void,
  ) {}

  get status(): ProgramStatus | null {
    const { current } = this;
    return current?.since === this.seenSince ? { ...current, state: 'idle' } : current;
  }

  get hasHeardHook(): boolean {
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
    this.heard();
  }

  title(title: string): void {
    const { sources } = this;
    const state = stateOfTitle(title);
    const endsTurn = isInTurn(sources.title);
    // Until a title has shown work, one that only shows none may never change.
    if (sources.records || (!sources.title && (!state || state === 'stopped'))) return;
    if (!state) {
      // Some agents mark their title only during a turn.
      this.leftover = endsTurn ? { state: 'done' } : this.unseenResult();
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
    this.heard();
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
    this.heard();
  }

  seen(since: number): void {
    if (this.current?.since !== since || !isResult(this.current)) return;
    this.seenSince = since;
    this.leftover = null;
    this.update();
    this.changed();
  }

  /** What a program said about itself ends with it, except a result that nobody has seen. */
  programEnded(): void {
    this.reset(this.unseenResult());
  }

  private reset(leftover: StatusReport | null = null): void {
    this.sources = new Sources();
    this.leftover = leftover;
    this.turnSession = undefined;
    this.update();
  }

  private unseenResult(): StatusReport | null {
    return isResult(this.status) ? this.status : null;
  }

  private heard(): void {
    this.hasReported = true;
    this.leftover = null;
    this.update();
  }

  private deciding(): StatusReport | null {
    const { startupDialog, records, title, hook } = this.sources;
    return this.leftover ?? startupDialog ?? (records ? summarise(records) : (title ?? hook));
  }

  private update(): void {
    const [before, report] = [this.current, this.deciding()];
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

    // Another question or result is news. Another step of the same work is not.
    const key = report?.state === 'working' ? 'working' : `${report?.state} ${report?.message ?? ''}`;
    const isSame = key === this.currentKey || (report === this.leftover && report?.state === before?.state);
    if (!isSame) this.lastSince = Math.max(Date.now(), this.lastSince + 1);
    this.currentKey = key;
    this.current = report && {
      state: report.state,
      kind: report.kind ?? details[report.state]?.kind,
      message: clean(report.message || (details[report.state]?.message ?? '')),
      since: this.lastSince,
    };
    if (JSON.stringify(before) !== JSON.stringify(this.current)) this.changed();
  }
}

/** Any part of a program may be blocked. Otherwise the program's own record speaks for its parts. */
function summarise(records: Map<string, StatusReport>): StatusReport | null {
  const latestIn = (wanted: ProgramState): StatusReport | undefined =>
    [...records.values()].findLast(({ state }) => state === wanted);
  return latestIn('blocked') ?? records.get('') ?? MOST_PRESSING_FIRST.map(latestIn).find(Boolean) ?? null;
}
