import { MullionError } from '../../shared/errors';
import type { KeeperOptions, PaneReport, ProgramCopy, SpawnSpec } from '../port';
import { resolveProgram } from '../pty/program';
import { Pane } from './pane';
import { RecentExits } from './recent-exits';
import { SaveSchedule } from './save-schedule';
import type { EndedPane, SavedText } from './saved-text';
import { TypingTracker } from './typing-tracker';

const MAX_PANES = 2000;

interface PanesEvents {
  created(pane: Pane): void;
  changed(report: PaneReport): void;
  copied(copy: ProgramCopy): void;
  /** A pane's exit was confirmed or found to be an interruption, or a closed pane's last process ended. */
  ended(): void;
}

/** Every pane that the keeper holds. */
export class Panes {
  readonly typing = new TypingTracker();
  readonly exits = new RecentExits<Pane>({
    confirmed: (pane) => {
      this.ended.add(pane);
      this.saveEnded();
      this.events.ended();
    },
    interrupted: (pane) => {
      pane.markInterrupted();
      this.events.ended();
    },
  });
  /** Those whose exit is confirmed. The next keeper restores them as ended, and all others as interrupted. */
  private readonly ended = new Set<Pane>();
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

  /** A recent exit counts, since a signal to the keeper may still show that it was a logout. */
  get hasProcesses(): boolean {
    if (!this.exits.isEmpty) return true;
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
      const report = pane.start(resolved, spec);
      this.forgetExit(pane);
      return report;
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

  configure(changes: Partial<KeeperOptions>): void {
    this.options = { ...this.options, ...changes };
    for (const pane of this.panes.values()) pane.screen.configure(this.options);
  }

  /** Restores the panes that had ended when the last keeper exited. */
  restoreEnded(): void {
    for (const ended of this.saved.loadEnded()) {
      this.ended.add(this.create({ ...ended, command: [ended.program], env: {}, cols: 80, rows: 24 }, ended));
    }
  }

  saveAll(): void {
    this.saves.flush();
    this.saveEnded();
    this.saved.finish();
  }

  private saveEnded(): void {
    const hasEnded = (report: PaneReport): report is PaneReport & EndedPane => report.exitCode !== null;
    this.saved.saveEnded([...this.ended].map((pane) => pane.inspect()).filter(hasEnded));
  }

  private forgetExit(pane: Pane): void {
    this.exits.remove(pane);
    if (this.ended.delete(pane)) this.saveEnded();
  }

  private create(spec: SpawnSpec, ended?: EndedPane): Pane {
    if (this.panes.size >= MAX_PANES) {
      throw new MullionError('too-many', `The limit of ${MAX_PANES} panes is reached. Close some first.`);
    }
    const saved = this.saved.load(spec.id);
    const pane: Pane = new Pane(spec, this.options, saved, this.typing, {
      changed: (report) => this.events.changed(report),
      copied: (text) => this.events.copied({ pane: spec.id, text }),
      textChanged: () => this.markUnsaved(pane),
      conversationChanged: () => this.saves.saveNow(pane),
      ended: (exitCode) => this.exits.add(pane, exitCode),
    });
    if (ended) pane.restoreExit(ended);
    else if (saved) pane.drawDivider(saved.savedAt);
    pane.setFocus(spec.id === this.focused);
    this.panes.set(spec.id, pane);
    this.events.created(pane);
    return pane;
  }

  private drop(pane: Pane): void {
    this.panes.delete(pane.id);
    this.saves.remove(pane);
    this.forgetExit(pane);
    pane.dispose();
  }

  private markUnsaved(pane: Pane): void {
    if (this.find(pane.id) === pane) this.saves.add(pane);
  }

  private save(pane: Pane): void {
    this.saved.save(pane.id, pane.toSaved(), () => this.markUnsaved(pane));
  }
}
