import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { tsImport } from 'tsx/esm/api';
import { callApp } from '../../src-main/commands/app-client';
import { sandboxFlags } from '../../src-main/runtime/sandbox';
import { resolvePaths } from '../../src-main/shared/paths';
import { type CliResult, runCli } from './cli';
import type { Desktop } from './desktop';
import { CHECKOUT, createInstance, type Environment, PACKAGE, PROMPT } from './instance';
import { Pages } from './pages';
import { isAlive, killAll, processesUsing, processTree } from './processes';
import { type PaneState, panesOf, type State, type TabState, tabsOf, type WindowState } from './state';
import { until } from './wait';

export interface AppOptions {
  /** Written to settings.json, over `{ welcome: false }`. */
  settings?: object;
  env?: Environment;
  /** Where MULLION_HOME is, beside `user`, which is HOME. */
  homeName?: string;
  /** More flags for Electron, such as `--force-device-scale-factor=2`. */
  args?: string[];
  /** Whether the first window takes focus. It does by default. */
  focus?: boolean;
  /** Whether `page` can be used. It can by default; benchmarks leave the debugging port shut. */
  pages?: boolean;
}

// Playwright's loader refuses this module's import of package.json.
const { appInvocation } = await tsImport('../../src-main/runtime/launch.ts', import.meta.url);

/** Enough for twenty windows on a machine that is overloaded. */
const START_TIMEOUT_MS = 120_000;

function packagedInvocation(folder: string) {
  const file = join(folder, 'mullion-desktop');
  return { file, args: sandboxFlags(file) };
}

/** One instance of the built app on a desktop. Creating it starts nothing. */
export class App {
  /** MULLION_HOME. */
  readonly home: string;
  /** HOME, where shells start and the CLI runs. */
  readonly userHome: string;
  readonly env: Environment;
  private readonly folder: string;
  private readonly disposed = new AbortController();
  private pids: Partial<State['pids']> = {};
  private pages: Promise<Pages> | undefined;

  constructor(
    desktop: Pick<Desktop, 'env'>,
    private readonly options: AppOptions = {},
  ) {
    const instance = createInstance(options.settings ?? {}, options.homeName);
    ({ folder: this.folder, home: this.home, userHome: this.userHome } = instance);
    this.env = { ...instance.env, ...desktop.env, ...options.env };
  }

  /** Starts main, and returns once every window has painted. */
  async start(overrides: Omit<AppOptions, 'settings'> = {}): Promise<State> {
    const pid = await this.launch(overrides);
    const painted = await until(
      'the app to paint',
      async () => {
        if (!isAlive(pid)) return 'exited';
        const state = await this.state();
        return state.windows.length > 0 && state.windows.every((window) => window.painted) && state;
      },
      { timeoutMs: START_TIMEOUT_MS },
    );
    if (painted === 'exited') throw new Error(`The app exited as it started:\n${this.output()}`);
    return painted;
  }

  /** Starts main without waiting for it, and returns its pid. */
  async launch(overrides: Omit<AppOptions, 'settings'> = {}): Promise<number> {
    const { args = [], focus = true, pages = true } = { ...this.options, ...overrides };
    const invocation = PACKAGE ? packagedInvocation(PACKAGE) : await appInvocation(CHECKOUT);
    const flags = [
      ...args,
      '--from-cli',
      ...(focus ? [] : ['--background']),
      ...(pages ? ['--remote-debugging-port=0'] : []),
    ];
    await this.detach();
    const log = openSync(this.outputFile, 'a');
    const main = spawn(invocation.file, [...invocation.args, ...flags], {
      cwd: this.userHome,
      env: { ...this.env, ...overrides.env },
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    this.pids.main = main.pid;
    return main.pid!;
  }

  /** Runs a command straight over the socket, as the operator or with a pane's token. A refusal throws. */
  run<Result = any>(
    command: string,
    input: object = {},
    { token }: { token?: string } = {},
  ): Promise<Result> {
    const caller = { cwd: this.userHome, env: { MULLION_TOKEN: token } };
    const context = { paths: resolvePaths(this.env), caller, signal: this.disposed.signal };
    return callApp(command, input, context) as Promise<Result>;
  }

  /** The real CLI. Add `--json` to get `.json`. */
  cli(...words: (string | number)[]): Promise<CliResult> {
    return runCli(words, this.userHome, this.env);
  }

  async state(): Promise<State> {
    const state = await this.run<State>('state');
    this.pids = { ...state.pids };
    return state;
  }

  /** Waits until `pick` finds something in the state, and returns it. */
  until<Found>(what: string, pick: (state: State) => Found) {
    return until(what, async () => pick(await this.state()));
  }

  /** That window, or the first, once it has painted. */
  window(id?: string): Promise<WindowState> {
    return this.until(`window ${id ?? 'one'} to paint`, ({ windows }) => {
      const window = id ? windows.find((each) => each.id === id) : windows[0];
      return window?.painted && window;
    });
  }

  /** The window that holds this tab, once it has painted. */
  windowOf(tab: string): Promise<WindowState> {
    return this.until(`the window of tab ${tab} to paint`, ({ windows }) =>
      windows.find((window) => window.painted && window.tabs.some(({ id }) => id === tab)),
    );
  }

  /** That tab, or the first, once its handle has been drawn. */
  tab(id?: string): Promise<TabState> {
    return this.until(`tab ${id ?? 'one'} to be drawn`, (state) => {
      const tab = id ? tabsOf(state).find((each) => each.id === id) : tabsOf(state)[0];
      return tab?.rect?.width ? tab : undefined;
    });
  }

  /** That pane, or the first, once it has a process. */
  pane(id?: string): Promise<PaneState> {
    return this.until(`pane ${id ?? 'one'} to run`, (state) => {
      const pane = id ? panesOf(state).find((each) => each.id === id) : panesOf(state)[0];
      return pane?.pid ? pane : undefined;
    });
  }

  async read(pane: string): Promise<string> {
    return (await this.run('pane.read', { id: pane })).text;
  }

  /** Waits for text in a pane, by default the shell's prompt, and returns all of the pane's text. */
  waitForText(pane: string, wanted: string | RegExp = PROMPT): Promise<string> {
    return until(`${wanted} in pane ${pane}`, async () => {
      const text = await this.read(pane);
      if (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text)) return text;
      throw new Error(`it ends with\n${text.trimEnd().slice(-600)}`);
    });
  }

  /** Types a line into a pane without the keyboard. */
  async send(pane: string, text: string): Promise<void> {
    await this.run('pane.send', { id: pane, text, enter: true });
  }

  /** A window's DOM, or the first window's. */
  async page(windowId?: string): Promise<Page> {
    this.pages ??= until('the debugging port', () =>
      this.output()
        .match(/ws:\/\/\S+/g)
        ?.at(-1),
    ).then((endpoint) => new Pages(endpoint));
    return (await this.pages).find((await this.window(windowId)).id);
  }

  /** SIGKILL, returning the pid once it is gone. Pages must be asked for again after main or the renderer. */
  async kill(which: keyof State['pids']): Promise<number> {
    const pid = await this.until(`the ${which} process`, ({ pids }) => pids[which]);
    if (which !== 'keeper') await this.detach();
    await killAll([pid]);
    return pid;
  }

  /** Returns once main has exited. */
  async quit({ endPanes = false } = {}): Promise<void> {
    const { main } = (await this.state()).pids;
    await this.detach();
    await this.run('app.quit', { endPanes });
    await until('main to exit', () => !isAlive(main));
  }

  /** What main has printed, over all its starts. */
  output(): string {
    return existsSync(this.outputFile) ? readFileSync(this.outputFile, 'utf8') : '';
  }

  /** Every live process of this instance: main and its helpers, the keeper, servers and panes. */
  processes(): number[] {
    const known = [this.pids.main, this.pids.keeper].flatMap((pid) => pid || []);
    return processTree(...known, ...processesUsing(this.home));
  }

  /** Ends all its processes and deletes its folders. */
  async dispose(): Promise<void> {
    this.disposed.abort();
    // One may start another between the listing and the kill.
    for (let left; (left = this.processes()).length > 0;) await killAll(left);
    await this.detach();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private get outputFile(): string {
    return join(this.folder, 'output.log');
  }

  private async detach(): Promise<void> {
    const attached = this.pages;
    this.pages = undefined;
    await attached?.then((pages) => pages.close()).catch(() => {});
  }
}
