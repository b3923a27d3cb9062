import { MullionError } from '../../shared/errors';
import type { KeeperOptions, PaneReport, SpawnSpec } from '../port';
import { resolveProgram } from '../pty/program';
import { Pane } from './pane';
import { SaveSchedule } from './save-schedule';
import type { EndedPane, SavedText } from './saved-text';
import { TypingTracker } from './typing-tracker';

const MAX_PANES = 2000;
/** SIGHUP and SIGTERM, which is how panes end in a shutdown. Those are restored as after any reboot. */
const SHUTDOWN_EXIT_CODES = [129, 143];

interface PanesEvents {
  created(pane: Pane): void;
  changed(report: PaneReport): void;
  /** A pane's program ended, or a closed pane's last process did. */
  ended(): void;
}

/** Every pane that the keeper holds. */
export class Panes {
  readonly typing = new TypingTracker();
  private readonly panes = new Map<string, Pane>();
  private readonly saves = new SaveSchedule((pane) => this.save(pane));
  private readonly closing = new Map<Pane, Promise<void>>();
  private focused: string | null = null;
  private options: KeeperOptions = {
    scrollback: 10_000,
    colours: { foreground: '#ffffff', background: '#000000', palette: [] },
  };

  constructor(
    private readonly saved: SavedText,
    private readonly events: PanesEvents,
  ) {}

  get hasProcesses(): boolean {
    return this.closing.size > 0 || [...this.panes.values()].some((pane) => pane.isRunning);
  }

  list(): PaneReport[] {
    return [...this.panes.values()].map((pane) => pane.inspect());
  }

  find(id: string): Pane | undefined {
    return this.panes.get(id);
  }

  get(id: string): Pane {
    const pane = this.find(id);
    if (!pane) throw new MullionError('unknown-pane', `The keeper holds no pane "${id}".`);
    return pane;
  }

  spawn(spec: SpawnSpec): PaneReport {
    const known = this.find(spec.id);
    if (known?.isRunning) return known.inspect();
    const resolved = resolveProgram(spec);
    const pane = known ?? this.create(spec);
    try {
      return pane.start(resolved, spec);
    } catch (error) {
      if (!known) this.drop(pane);
      throw error;
    }
  }

  revive(spec: SpawnSpec): PaneReport {
    return (this.find(spec.id) ?? this.create(spec)).inspect();
  }

  /** Resolves once its processes are gone, also if it is being closed already. */
  async close(id: string): Promise<void> {
    const pane = this.find(id);
    this.saved.forget(id);
    if (pane) {
      this.drop(pane);
      const ended = pane.endProcesses().finally(() => {
        this.closing.delete(pane);
        this.events.ended();
      });
      this.closing.set(pane, ended);
    }
    await Promise.all([...this.closing].flatMap(([closed, ended]) => (closed.id === id ? ended : [])));
  }

  focus(id: string | null): void {
    this.focused = id;
    for (const pane of this.panes.values()) pane.setFocus(pane.id === id);
  }

  configure(options: KeeperOptions): void {
    this.options = options;
    for (const pane of this.panes.values()) pane.screen.configure(options);
  }

  /** Restores the panes that had ended when the last keeper exited. */
  restoreEnded(): void {
    for (const ended of this.saved.takeEnded()) {
      this.create({ ...ended, command: [ended.program], env: {}, cols: 80, rows: 24 }).restoreExit(ended);
    }
  }

  saveAll(): void {
    this.saves.flush();
    const hasEnded = (report: PaneReport): report is PaneReport & EndedPane =>
      report.exitCode !== null && !SHUTDOWN_EXIT_CODES.includes(report.exitCode);
    this.saved.saveEnded(this.list().filter(hasEnded));
    this.saved.finish();
  }

  private create(spec: SpawnSpec): Pane {
    if (this.panes.size >= MAX_PANES) {
      throw new MullionError('too-many', `The limit of ${MAX_PANES} panes is reached. Close some first.`);
    }
    const pane: Pane = new Pane(spec, this.options, this.saved.load(spec.id), this.typing, {
      changed: (report) => this.events.changed(report),
      textChanged: () => this.markUnsaved(pane),
      conversationChanged: () => this.saves.saveNow(pane),
      ended: () => this.events.ended(),
    });
    pane.setFocus(spec.id === this.focused);
    this.panes.set(spec.id, pane);
    this.events.created(pane);
    return pane;
  }

  private drop(pane: Pane): void {
    this.panes.delete(pane.id);
    this.saves.remove(pane);
    pane.dispose();
  }

  private markUnsaved(pane: Pane): void {
    if (this.find(pane.id) === pane) this.saves.add(pane);
  }

  private save(pane: Pane): void {
    this.saved.save(pane.id, pane.toSaved(), () => this.markUnsaved(pane));
  }
}
