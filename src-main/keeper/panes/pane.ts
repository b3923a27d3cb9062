import { basename } from 'node:path';
import { dividerFor, isDivider } from '../../shared/divider';
import { MullionError } from '../../shared/errors';
import type { AgentSignal } from '../../shared/program-status';
import type { KeeperOptions, PaneReport, SpawnSpec } from '../port';
import type { Size } from '../protocol';
import type { Chunk } from '../pty/input-queue';
import type { ResolvedProgram } from '../pty/program';
import { Pty } from '../pty/pty';
import { sanitise } from '../screen/osc-handlers';
import { Screen } from '../screen/screen';
import { StatusTracker } from '../status/tracker';
import { Throttle } from '../throttle';
import { keyChunks, typeChunks } from './input';
import { OutputLog } from './output-log';
import { Prompter } from './prompter';
import type { EndedPane, SavedPane } from './saved-text';
import { LastJob, readJob } from './shell-job';
import type { TypingTracker } from './typing-tracker';

const REPORT_MS = 250;
const ACTIVE_MS = 3000;
const STATUS_REPORT_MS = 40;
/** A program that ends within this time of a key was ended by that key. */
const RECENT_INPUT_MS = 1000;
/** Lets the operator select the text of a program that died with mouse reporting on. */
const MOUSE_OFF = '\x18\x1b[?1000l';
const KEYBOARD_OFF = '\x18\x1b[<99u';

const [FOCUS_IN, FOCUS_OUT] = ['\x1b[I', '\x1b[O'];
export const FOCUS_REPORTS = [FOCUS_IN, FOCUS_OUT];

interface PaneEvents {
  changed(report: PaneReport): void;
  copied(text: string | null): void;
  textChanged(): void;
  conversationChanged(): void;
  ended(exitCode: number): void;
}

let lastSequence = 0;

/** A screen, and the program that runs on it, if any. */
export class Pane {
  readonly id: string;
  readonly screen: Screen;
  readonly prompter: Prompter;
  readonly log = new OutputLog();
  private readonly state: PaneReport;
  private readonly reports = new Throttle(REPORT_MS, () => this.inspect());
  private readonly statusReports = new Throttle(STATUS_REPORT_MS, () => this.publish());
  private readonly copies = new Throttle(REPORT_MS, () => this.events.copied(this.copiedText));
  private copiedText: string | null = null;
  private lastReport = '';
  private readonly tracker: StatusTracker;
  /** The shell's foreground job, and whether it has been checked since the last output arrived. */
  private job = { id: null as number | null, isCurrent: false };
  /** The job that last changed the kitty keyboard flags. */
  private keyboardJob: number | null = null;
  private readonly lastJob: LastJob;
  private inputAt = -Infinity;
  private hasFocus = false;
  /** One for each start, since an earlier program may have left processes behind. */
  private readonly ptys: Pty[] = [];
  private hasGoneQuiet = false;
  private activeTimer: NodeJS.Timeout | undefined;
  private isDisposed = false;

  constructor(
    spec: SpawnSpec,
    options: KeeperOptions,
    saved: SavedPane | undefined,
    private readonly typing: TypingTracker,
    private readonly events: PaneEvents,
  ) {
    this.id = spec.id;
    this.state = {
      id: spec.id,
      pid: null,
      exitCode: null,
      title: saved?.title ?? '',
      cwd: spec.cwd,
      program: basename(spec.command[0] ?? ''),
      busy: false,
      active: false,
      attention: null,
      memo: spec.memo,
    };
    const conversation = saved?.conversation ?? { session: null, turns: 0 };
    this.tracker = new StatusTracker(conversation, () => {
      this.state.sequence = ++lastSequence;
      this.statusReports.now();
    });
    this.lastJob = new LastJob(saved?.job, () => events.textChanged());
    this.screen = new Screen(saved ?? spec, options, {
      reply: (text) => this.write(Buffer.from(text)),
      title: (title) => {
        this.state.title = title;
        this.trackerOfJob().title(title);
      },
      cwd: (cwd) => (this.state.cwd = cwd),
      attention: (message) => this.markAttention(message),
      status: (change) => this.trackerOfJob().record(change),
      programEnded: () => this.tracker.programEnded(),
      focusReportsEnabled: () => this.hasFocus || this.write(Buffer.from(FOCUS_OUT)),
      keyboardChanged: () => {
        if (!this.job.isCurrent) this.checkJob();
        this.keyboardJob = this.job.id;
      },
      progress: (progress) => (this.trackerOfJob().progress = progress),
      copy: (text) => {
        if (!this.hasFocus) return;
        this.copiedText = text;
        this.copies.now();
      },
    });
    this.prompter = new Prompter(this.screen, this.tracker, (chunks) => this.runningPty().input.send(chunks));
    if (saved) this.screen.replace(saved.text);
  }

  get isRunning(): boolean {
    return this.state.pid !== null;
  }

  /** It has focus, or has just had input, as from the wheel. */
  get isInUse(): boolean {
    return this.hasFocus || this.typing.isTypingIn(this.id);
  }

  get mustYield(): boolean {
    return this.typing.isTypingElsewhere(this.id);
  }

  private get pty(): Pty | undefined {
    return this.ptys.at(-1);
  }

  start(resolved: ResolvedProgram, { memo, session, question }: SpawnSpec): PaneReport {
    const pty = new Pty(resolved, this.screen.size, this.screen.cell, {
      output: (text) => this.receive(text),
      exit: (exitCode) => this.finish(exitCode),
      mustYield: () => this.mustYield,
    });
    if (this.ptys.push(pty) > 1) {
      this.screen.replace(this.screen.history());
      this.log.invalidate();
    }
    const lostJob = this.state.exitCode === null ? this.lastJob.job : undefined;
    this.lastJob.set(undefined);
    const { cwd, name: program } = resolved;
    Object.assign(this.state, { pid: pty.pid, exitCode: null, title: '', cwd, program, memo });
    delete this.state.exitedWithoutInput;
    this.job.id = null;
    this.hasGoneQuiet = false;
    this.tracker.start(session ?? null, question);
    return { ...this.publish(), lostJob };
  }

  /** Its exit was part of a logout. It becomes what a new keeper would make of its saved text. */
  markInterrupted(): void {
    this.state.exitCode = null;
    this.screen.replace(this.screen.history());
    this.drawDivider(new Date());
    this.log.invalidate();
    this.publish();
  }

  /** Without it, a dead server or editor would look as if it were running. */
  drawDivider(endedAt: Date): void {
    const lastLine = this.screen.read(1);
    if (lastLine && !isDivider(lastLine)) this.screen.write(`\x1b[0;7m${dividerFor(endedAt)}\x1b[0m\r\n`);
  }

  restoreExit({ exitCode, attention, exitedWithoutInput }: EndedPane): void {
    Object.assign(this.state, { exitCode, attention, exitedWithoutInput });
    // The real value is unknown, and false would mean that the agent rejected its injected configuration.
    this.tracker.hasReported = true;
  }

  /** Re-reads the foreground program, and notifies every client of any change. */
  inspect(): PaneReport {
    if (this.isRunning) Object.assign(this.state, this.pty?.foreground(this.state.cwd));
    this.checkJob();
    this.releaseKeyboard();
    this.recordJob();
    return this.publish();
  }

  notify(message: string): void {
    this.markAttention(sanitise(message));
    this.reports.now();
  }

  clearAttention(): void {
    this.state.attention = null;
    this.publish();
  }

  setMemo(memo: string): void {
    this.state.memo = memo;
    this.publish();
  }

  signal(signal: AgentSignal): void {
    // A hook may outlive its agent.
    if (!this.isRunning) return;
    this.checkJob();
    const { session } = this.tracker.conversation;
    this.tracker.signal(signal);
    if (session !== this.tracker.conversation.session) this.events.conversationChanged();
    this.publish();
  }

  markSeen(since: number): void {
    this.tracker.markSeen(since);
  }

  setFocus(hasFocus: boolean): void {
    if (hasFocus === this.hasFocus) return;
    this.hasFocus = hasFocus;
    if (this.screen.modes.sendFocusMode) this.write(Buffer.from(hasFocus ? FOCUS_IN : FOCUS_OUT));
  }

  /** Fire-and-forget input. It is dropped when no program is running. */
  type(bytes: Buffer): void {
    this.recordInput();
    this.write(bytes);
  }

  async send(text: string, enter: boolean): Promise<void> {
    await this.sendInput(typeChunks(text, enter));
  }

  async press(key: string): Promise<void> {
    await this.sendInput(keyChunks(key, this.screen.modes));
  }

  resize(wanted: Size): void {
    const outcome = this.screen.resize(wanted);
    if (outcome === 'unchanged') return;
    this.pty?.resize(this.screen.size, this.screen.cell);
    if (outcome === 'rebuilt') this.log.invalidate();
    else this.log.append(this.screen.size);
  }

  toSaved(): SavedPane {
    const { conversation } = this.tracker;
    const { job } = this.lastJob;
    return { ...this.screen.size, title: this.state.title, text: this.screen.history(), conversation, job };
  }

  dispose(): void {
    this.isDisposed = true;
    this.lastJob.keep();
    this.reports.cancel();
    this.statusReports.cancel();
    this.copies.cancel();
    clearTimeout(this.activeTimer);
  }

  async endProcesses(): Promise<void> {
    const withChildren = this.tracker.status !== null;
    await Promise.all(this.ptys.map((pty) => pty.end({ withChildren })));
  }

  private get hasRecentInput(): boolean {
    return performance.now() - this.inputAt < RECENT_INPUT_MS;
  }

  private write(bytes: Buffer): void {
    if (this.isRunning) this.pty?.input.type(bytes);
  }

  private async sendInput(chunks: Chunk[]): Promise<void> {
    this.recordInput();
    await this.runningPty().input.send(chunks);
  }

  private recordInput(): void {
    this.inputAt = performance.now();
    this.screen.promptRedraw.beforeInput();
  }

  /** A job that was killed leaves its flags set, and the shell would not understand Ctrl+C. */
  private releaseKeyboard(): void {
    if (this.keyboardJob === null || this.job.id !== null) return;
    this.keyboardJob = null;
    if (this.screen.usesKittyKeyboard) this.output(KEYBOARD_OFF);
  }

  private output(text: string): void {
    if (!text) return;
    this.screen.write(text);
    this.log.append(text);
  }

  private recordJob(): void {
    const { pid } = this.state;
    if (pid === null) return;
    const job = this.job.id === null ? undefined : readJob(pid, this.job.id);
    this.state.job = job;
    if (job || this.hasRecentInput) this.lastJob.set(job);
    else this.lastJob.forgetSoon();
  }

  private runningPty(): Pty {
    if (this.isRunning && this.pty) return this.pty;
    throw new MullionError('pane-ended', `Pane "${this.id}" has ended.`);
  }

  /** Drops the status of a job that has left the foreground, for whatever reason. */
  private checkJob(): void {
    const [before, id] = [this.job.id, this.isRunning ? (this.pty?.job() ?? null) : null];
    this.job = { id, isCurrent: true };
    if (before !== null && before !== id) this.tracker.programEnded();
  }

  private trackerOfJob(): StatusTracker {
    if (!this.job.isCurrent) this.checkJob();
    return this.tracker;
  }

  private markAttention(message: string): void {
    const first = this.state.attention;
    if (!first) this.state.sequence = ++lastSequence;
    this.state.attention = { at: first?.at ?? Date.now(), message: message || (first?.message ?? '') };
  }

  private receive(text: string): void {
    if (this.isDisposed) return;
    this.job.isCurrent = false;
    this.screen.promptRedraw.adjust(text, (adjusted) => this.output(adjusted));
    this.prompter.recordOutput();
    this.events.textChanged();
    this.state.active = true;
    this.activeTimer ??= setTimeout(() => {
      this.state.active = false;
      this.hasGoneQuiet = true;
      this.inspect();
    }, ACTIVE_MS);
    this.activeTimer.refresh();
    this.reports.now();
  }

  private finish(exitCode: number): void {
    if (this.isDisposed) return;
    this.output(MOUSE_OFF);
    Object.assign(this.state, { pid: null, exitCode, busy: false, active: false, job: undefined });
    this.state.exitedWithoutInput = !this.hasRecentInput;
    this.lastJob.keep();
    this.tracker.programEnded();
    this.publish();
    this.events.ended(exitCode);
  }

  private publish(): PaneReport {
    const { status: programStatus, conversation, hasReported, progress } = this.tracker;
    const awaitsReport = this.isRunning && !hasReported && !this.hasGoneQuiet;
    const report = { ...this.state, programStatus, conversation, hasReported, awaitsReport, progress };
    const json = JSON.stringify(report);
    if (json !== this.lastReport) this.events.changed(report);
    this.lastReport = json;
    return report;
  }
}
