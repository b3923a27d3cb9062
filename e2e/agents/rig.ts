import { readFileSync, readlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TaskSummary } from '../../src-main/commands/projects/task-row';
import { requestOnce } from '../../src-main/keeper/client/request';
import { resolvePaths } from '../../src-main/shared/paths';
import { createRepository } from '../../test/projects/repository';
import type { App } from '../support/app';
import { killAll, orElse, processTree } from '../support/processes';
import { until } from '../support/wait';
import { pointAgentsAt } from './home';
import { MockModel, type Script, type Step } from './mock/model';

export const AGENTS = ['claude', 'codex', 'gemini', 'opencode'] as const;
export type AgentId = (typeof AGENTS)[number];

export interface Task {
  name: string;
  pane: string;
  tab: string;
  cwd: string;
}

/** An agent takes several seconds to start, and far more while others start beside it. */
export const SLOW = { timeoutMs: 45_000, intervalMs: 100 };
/** Claude Code drops the keys that come just after a dialog opens, and shows no sign of when it stops. */
export const READING_MS = 1000;
const KEPT_VARIABLES = [
  'HOME',
  'SHELL',
  'LANG',
  'DISPLAY',
  'DBUS_SESSION_BUS_ADDRESS',
  'MULLION_HOME',
  'ELECTRON_OVERRIDE_DIST_PATH',
];

/** For each dialog that an agent opens with: text that is drawn last, and the keys that accept. */
const DIALOGS: [text: RegExp, keys: string[]][] = [
  [/Yes, I trust this/, ['Down', 'Enter']],
  [/Trust all and continue/, ['2', 'Enter']],
  [/Trust and continue|Trust folder \(/, ['Enter']],
];

/** An app whose agents are the real ones, and whose model is the mock. */
export class Rig {
  readonly shop: string;
  private prompts = 0;

  private constructor(
    readonly app: App,
    readonly model: MockModel,
    files: Record<string, string>,
  ) {
    const bin = process.env.MULLION_TEST_AGENTS;
    const isOffline = Object.keys(networkInterfaces()).every((name) => name === 'lo');
    if (!bin || !isOffline) throw new Error('Real agents run only with no network. Use: npm run test:agents');
    for (const name of Object.keys(app.env)) if (!KEPT_VARIABLES.includes(name)) delete app.env[name];
    Object.assign(app.env, pointAgentsAt(model.url, app.userHome), { PATH: `${bin}:/usr/bin:/bin` });
    this.shop = createRepository(join(app.userHome, 'code', 'shop'), files);
  }

  /** The app must not have been started yet. */
  static async around(app: App, files: Record<string, string> = {}): Promise<Rig> {
    return new Rig(app, await MockModel.start(), files);
  }

  script(...steps: Step[]): Script {
    return this.model.script(`Please do job ${++this.prompts}.`, ...steps);
  }

  /** Starts a task in a background tab, and answers none of its dialogs. */
  async launch(preset: string, name: string, more: object = {}): Promise<Task> {
    return this.app.run('task.new', { name, preset, project: this.shop, worktree: true, ...more });
  }

  /** Starts a task, and accepts its dialogs as the operator would. */
  async start(preset: string, name: string, more: object = {}): Promise<Task> {
    const task = await this.launch(preset, name, more);
    await this.acceptDialogs(task);
    return task;
  }

  async acceptDialogs(task: Task): Promise<void> {
    for (;;) {
      const row = await until(
        `${task.name} to report`,
        async () => {
          const { reported } = await this.app.run('pane.inspect', { id: task.pane });
          const found = await this.row(task);
          return (reported === 'blocked' ? found.reason : reported) && found;
        },
        SLOW,
      );
      if (!/^trust/i.test(row.lastLine ?? '')) return;
      await this.acceptDialog(task);
      await until('the dialog to close', async () => (await this.row(task)).since !== row.since, SLOW);
    }
  }

  async acceptDialog(task: Task): Promise<void> {
    const [, key] = await until(
      'the dialog to be drawn',
      async () => {
        const text = await this.app.read(task.pane);
        const dialog = DIALOGS.find(([words]) => words.test(text));
        if (dialog) return dialog;
        throw new Error(text);
      },
      SLOW,
    );
    await this.answer(task, ...key);
  }

  /** Presses keys in a dialog that has just been drawn. */
  async answer(task: Task, ...key: string[]): Promise<void> {
    await sleep(READING_MS);
    await this.press(task, ...key);
  }

  async press({ pane }: Task, ...key: string[]): Promise<void> {
    await this.app.run('pane.send', { id: pane, key });
  }

  async row({ name }: Pick<Task, 'name'>): Promise<TaskSummary> {
    return (await this.app.run<TaskSummary[]>('task.list')).find((row) => row.name === name)!;
  }

  /** Waits until the task's row has these fields, and returns it. */
  rowWith(task: Pick<Task, 'name'>, wanted: Partial<Record<keyof TaskSummary, string | RegExp | null>>) {
    return until(
      `the row of ${task.name} to have ${Object.values(wanted).join(', ')}`,
      async () => {
        const row = await this.row(task);
        const matches = Object.entries(wanted).every(([key, value]) =>
          value instanceof RegExp ? value.test(row[key] ?? '') : row[key] === value,
        );
        if (matches) return row;
        throw new Error(
          `${JSON.stringify(row)}\n${await this.app.run('pane.read', { id: row.panes[0], lines: 40 }).then(({ text }) => text)}`,
        );
      },
      SLOW,
    );
  }

  /** Runs a turn to its end, and allows whatever the agent asks permission for. */
  async turn(task: Task, ...steps: Step[]): Promise<Script> {
    const script = this.script(...steps);
    let row = await this.app.run('task.prompt', {
      id: task.name,
      text: script.prompt,
      wait: true,
      timeout: 60,
    });
    while (row.reason === 'permission') {
      await this.allow(task);
      row = await this.app.run('task.wait', { id: task.name, until: 'needs-you', timeout: 60 });
    }
    if (row.reason !== 'done') throw new Error(`${JSON.stringify(row)}\n${await this.app.read(task.pane)}`);
    return script;
  }

  async allow(task: Task): Promise<void> {
    const { since } = await this.rowWith(task, { reason: 'permission' });
    await this.app.waitForText(task.pane, /1\. (Yes|Allow)|Allow once/);
    await this.answer(task, 'Enter');
    await until('the agent to continue', async () => (await this.row(task)).since !== since, SLOW);
  }

  /** The command lines of this instance's processes that work in a folder. */
  processesIn(folder: string): string[] {
    const isInFolder = (pid: number) => orElse(() => readlinkSync(`/proc/${pid}/cwd`) === folder, false);
    return this.app
      .processes()
      .filter(isInFolder)
      .map((pid) => orElse(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'), ''));
  }

  /** Reads from the keeper directly, so it works while the app is closed. */
  async untilKeeperShows({ pane }: Task, text: string): Promise<void> {
    const read = () => requestOnce(resolvePaths(this.app.env), 'read', { pane });
    await until(`the keeper to show ${text}`, async () => (await read())?.includes(text), SLOW);
  }

  /** Ends every process with no warning, as a power cut does, and starts the app again. */
  async reboot(): Promise<void> {
    const { pids } = await this.app.state();
    await this.app.kill('main');
    await killAll(processTree(pids.keeper!));
    await killAll(this.app.processes());
    await this.app.start();
  }
}
