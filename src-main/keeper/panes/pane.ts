import { basename } from 'node:path';
import { MullionError } from '../../shared/errors';
import type { KeeperOptions, PaneReport, SpawnSpec } from '../port';
import type { Size } from '../protocol';
import type { Launch } from '../pty/program';
import { Pty } from '../pty/pty';
import { clean } from '../screen/announcements';
import { Screen } from '../screen/screen';
import { Throttle } from '../throttle';
import { OutputLog } from './output-log';
import type { EndedPane, SavedPane } from './saved-text';
import type { Typing } from './typing';

const REPORT_MS = 250;
const ACTIVE_MS = 3000;
/** Agents take an Enter that arrives together with text for part of a paste. */
const ENTER_PAUSE_MS = 30;
/** Lets the operator select the text of a program that died with mouse reporting on. */
const MOUSE_OFF = '\x18\x1b[?1000l';

interface PaneEvents {
  changed(report: PaneReport): void;
  textChanged(): void;
  ended(): void;
}

/** A screen, and the program that runs on it, if any. */
export class Pane {
  readonly id: string;
  readonly screen: Screen;
  readonly log = new OutputLog();
  private readonly state: PaneReport;
  private readonly reports = new Throttle(REPORT_MS, () => this.inspect());
  private lastReport = '';
  /** One for each start. An earlier program may have left processes behind. */
  private readonly ptys: Pty[] = [];
  private activeTimer: NodeJS.Timeout | undefined;
  private isDisposed = false;

  constructor(
    spec: SpawnSpec,
    options: KeeperOptions,
    saved: SavedPane | undefined,
    private readonly typing: Typing,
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
    this.screen = new Screen(saved ?? spec, options, {
      reply: (text) => this.type(Buffer.from(text)),
      title: (title) => (this.state.title = title),
      cwd: (cwd) => (this.state.cwd = cwd),
      attention: (message) => this.markAttention(message),
    });
    if (saved) this.screen.replace(saved.text);
  }

  get isRunning(): boolean {
    return this.state.pid !== null;
  }

  get mustYield(): boolean {
    return this.typing.isOutside(this.id);
  }

  private get pty(): Pty | undefined {
    return this.ptys.at(-1);
  }

  start(launch: Launch, memo: string): PaneReport {
    const pty = new Pty(launch, this.screen.size, {
      output: (text) => this.receive(text),
      exit: (exitCode) => this.finish(exitCode),
      mustYield: () => this.mustYield,
    });
    if (this.ptys.push(pty) > 1) {
      this.screen.replace(this.screen.history());
      this.log.invalidate();
    }
    const { cwd, name: program } = launch;
    Object.assign(this.state, { pid: pty.pid, exitCode: null, title: '', cwd, program, memo });
    return this.publish();
  }

  restoreExit({ exitCode, attention }: EndedPane): void {
    Object.assign(this.state, { exitCode, attention });
  }

  /** Looks at the foreground program, and tells every client what has changed. */
  inspect(): PaneReport {
    if (this.isRunning) Object.assign(this.state, this.pty?.foreground(this.state.cwd));
    return this.publish();
  }

  notify(message: string): void {
    this.markAttention(clean(message));
    this.reports.now();
  }

  clearAttention(): void {
    this.state.attention = null;
    this.publish();
  }

  /** Input that nobody waits for. It is dropped when nothing runs. */
  type(bytes: Buffer): void {
    if (this.isRunning) this.pty?.input.type(bytes);
  }

  async send(text: string, enter: boolean): Promise<void> {
    if (!this.isRunning || !this.pty) throw new MullionError('pane-ended', `Pane "${this.id}" has ended.`);
    const pieces = [{ bytes: Buffer.from(text), pauseMs: 0 }];
    if (enter) pieces.push({ bytes: Buffer.from('\r'), pauseMs: text ? ENTER_PAUSE_MS : 0 });
    await this.pty.input.send(pieces);
  }

  resize(wanted: Size): void {
    if (!this.screen.resize(wanted)) return;
    this.pty?.resize(this.screen.size);
    this.log.append(this.screen.size);
  }

  toSaved(): SavedPane {
    return { ...this.screen.size, title: this.state.title, text: this.screen.history() };
  }

  dispose(): void {
    this.isDisposed = true;
    this.reports.cancel();
    clearTimeout(this.activeTimer);
  }

  async endProcesses(): Promise<void> {
    await Promise.all(this.ptys.map((pty) => pty.end()));
  }

  private markAttention(message: string): void {
    const first = this.state.attention;
    this.state.attention = { at: first?.at ?? Date.now(), message: message || (first?.message ?? '') };
  }

  private receive(text: string): void {
    if (this.isDisposed) return;
    this.screen.write(text);
    this.log.append(text);
    this.events.textChanged();
    this.state.active = true;
    this.activeTimer ??= setTimeout(() => {
      this.state.active = false;
      this.inspect();
    }, ACTIVE_MS);
    this.activeTimer.refresh();
    this.reports.now();
  }

  private finish(exitCode: number): void {
    if (this.isDisposed) return;
    this.screen.write(MOUSE_OFF);
    this.log.append(MOUSE_OFF);
    Object.assign(this.state, { pid: null, exitCode, busy: false, active: false });
    this.publish();
    this.events.ended();
  }

  private publish(): PaneReport {
    const report = { ...this.state };
    const json = JSON.stringify(report);
    if (json !== this.lastReport) this.events.changed(report);
    this.lastReport = json;
    return report;
  }
}
