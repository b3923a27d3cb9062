import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseInput } from '../../src-main/commands/define';
import { layoutCommands } from '../../src-main/commands/windows/layout';
import { findCommand } from '../../src-main/commands/registry';
import type { State } from '../../src-main/model/state';
import { resolvePaths } from '../../src-main/shared/paths';
import { Simulation, type Setup } from '../model/support/simulation';
import { scratch } from '../support/scratch';

/** A program that exists wherever the tests run. */
export const PROGRAM = process.execPath;

/** The real layout commands and real files, over a simulated desktop. */
export class LayoutHarness {
  readonly sim: Simulation;

  constructor(
    setup: Setup = {},
    readonly folder = scratch(),
  ) {
    this.sim = new Simulation(setup);
  }

  get state() {
    return this.sim.state;
  }

  spec(command: string[] | null = null, cwd = this.folder) {
    return { command, resume: null, cwd, project: cwd };
  }

  /** Moves the first shell, which starts in a folder that does not exist, out of the way. */
  withOwnShell(): this {
    const [tab] = Object.keys(this.state.tabs);
    this.sim.openTab({ splits: { leaf: this.spec() } });
    this.sim.dispatch({ kind: 'closeTab', tab });
    this.sim.run();
    this.sim.effects = [];
    return this;
  }

  write(path: string, content: string | Buffer | object): string {
    const file = join(this.folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(
      file,
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 1),
    );
    return file;
  }

  async run(verb: string, input: object = {}): Promise<any> {
    const { sim } = this;
    const command = findCommand(`layout.${verb}`, layoutCommands as never);
    const store = {
      get state() {
        return sim.state;
      },
      dispatch: sim.dispatch.bind(sim),
      until: async (holds: (state: State) => boolean) => holds(sim.state) || (sim.run(), holds(sim.state)),
    };
    const paths = resolvePaths({ MULLION_HOME: join(this.folder, 'home') });
    const context = {
      store,
      paths,
      pane: null,
      caller: { cwd: this.folder },
      environment: process.env,
      loginEnvironment: async () => process.env,
      keeper: () => null,
    };
    return command.run(parseInput(command, input), context as never);
  }
}
