import { execFile } from 'node:child_process';
import { chownSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PNG } from 'pngjs';
import { expect, onTestFinished } from 'vitest';
import { isAlive, killAll, processesUsing } from '../../../e2e/support/processes';

export async function sh(file: string, args: string[], options = {}): Promise<string> {
  return (await promisify(execFile)(file, args, { maxBuffer: 2 ** 26, ...options })).stdout.toString().trim();
}

/** A folder with every program of the system except Node. */
export function pathWithoutNode(scratch: string): string {
  const folder = mkdtempSync(join(scratch, 'bin-'));
  for (const name of readdirSync('/usr/bin')) {
    if (!/^(node|nodejs|npm|npx|corepack)$/.test(name))
      symlinkSync(join('/usr/bin', name), join(folder, name));
  }
  return folder;
}

/** Someone at a shell with a new home and no display, who has `program` for `mullion`. */
export class Operator {
  readonly home: string;
  private readonly options: { cwd: string; env: Record<string, string>; uid?: number; gid?: number };

  constructor(
    public program: string,
    scratch: string,
    env: Record<string, string | undefined>,
    uid?: number,
  ) {
    this.home = mkdtempSync(join(scratch, 'home-'));
    mkdirSync(join(this.home, 'work'));
    if (uid) for (const folder of [this.home, join(this.home, 'work')]) chownSync(folder, uid, uid);
    const own = { HOME: this.home, SHELL: '/bin/bash', LANG: 'C.UTF-8' };
    this.options = { cwd: join(this.home, 'work'), env: { ...env, ...own }, uid, gid: uid };
    onTestFinished(() => this.cleanUp());
  }

  private display = '';
  private keeper?: number;

  run(file: string, ...args: unknown[]): Promise<string> {
    const env = {
      ...this.options.env,
      ...(['xdotool', 'xwininfo'].includes(file) && { DISPLAY: this.display }),
    };
    return sh(file, args.map(String), { ...this.options, env });
  }

  async mullion(...args: unknown[]): Promise<any> {
    const output = await this.run(this.program, '--json', ...args).catch((error) => {
      throw new Error(`${error.message}${error.stdout}`);
    });
    return output && JSON.parse(output);
  }

  async start(): Promise<any> {
    this.display = (await this.mullion('start', '--focus')).virtualDisplay;
    return this.mullion('state');
  }

  /** Types a line into a pane, and waits for what it should print. */
  async expectOutput(pane: string, line: string, output: string): Promise<void> {
    await this.mullion('pane', 'send', pane, line, '--enter');
    await this.expectText(pane, output);
  }

  async expectText(pane: string, text: string): Promise<void> {
    await expect.poll(async () => (await this.mullion('pane', 'read', pane)).text).toContain(text);
  }

  /** Opens a shell, drags its tab into a new window, kills the app, and finds everything still there. */
  async doMainJob(): Promise<void> {
    await this.start();
    const { tab, pane } = await this.mullion('tab', 'new');
    await this.expectOutput(pane, 'echo sum=$((6*7)) leak=[$ELECTRON_RUN_AS_NODE]', 'sum=42 leak=[]');
    await this.expectOutput(pane, 'mullion state > /dev/null; echo reached=$?', 'reached=0');

    const window = await this.dragOut(tab);
    await this.run('xdotool', 'type', 'echo typed=$((7*8))\n');
    await this.expectText(pane, 'typed=56');
    const picture = join(this.home, 'window.png');
    await this.mullion('window', 'screenshot', window.id, picture);
    const { data } = PNG.sync.read(readFileSync(picture));
    expect(new Set(new Uint32Array(new Uint8Array(data).buffer)).size).toBeGreaterThan(20);

    const before = await this.mullion('state');
    this.keeper = before.pids.keeper;
    process.kill(before.pids.main, 'SIGKILL');
    await expect.poll(() => isAlive(before.pids.main)).toBe(false);
    expect(panesByWindow(await this.start())).toEqual(panesByWindow(before));
    await this.expectText(pane, 'typed=56');

    const lock = ['--owner', 'a', '--scope', 'demo', '--pattern', 'src/**'];
    expect((await this.mullion('coordination', 'reserve', ...lock)).lock.pattern).toBe('src/**');
  }

  private async dragOut(tab: string): Promise<any> {
    const locate = async () => {
      const { windows } = await this.mullion('state');
      const window = windows.find(({ tabs }) => tabs.some(({ id }) => id === tab));
      return { window, rect: window.tabs.find(({ id }) => id === tab).rect };
    };
    await expect.poll(async () => (await locate()).rect?.width).toBeGreaterThan(0);
    const { window: source, rect } = await locate();
    const [x, y] = [Math.round(rect.x + rect.width / 3), Math.round(rect.y + rect.height / 2)];
    await this.run('xdotool', 'mousemove', x, y, 'mousedown', 1);
    for (const down of [10, 80, 160, 240]) await this.run('xdotool', 'mousemove', x, y + down);

    await expect.poll(async () => (await locate()).window.id).not.toBe(source.id);
    const { window } = await locate();
    // What is under the pointer is the window manager's frame around our window.
    const underPointer = async () => {
      const [, frame] = /window:(\d+)/.exec(await this.run('xdotool', 'getmouselocation'))!;
      return this.run('xwininfo', '-tree', '-id', frame);
    };
    await expect.poll(underPointer).toContain(`0x${window.nativeId.toString(16)} `);
    await this.run('xdotool', 'mouseup', 1);
    await expect.poll(() => this.run('xdotool', 'getactivewindow')).toBe(String(window.nativeId));
    return window;
  }

  async quit(): Promise<void> {
    await this.mullion('quit', '--end-panes');
    await expect.poll(() => this.keeper && isAlive(this.keeper)).toBeFalsy();
  }

  private async cleanUp(): Promise<void> {
    await this.mullion('quit', '--end-panes').catch(() => undefined);
    if (this.keeper && isAlive(this.keeper)) process.kill(this.keeper);
    // The HTTP server outlives the keeper for a moment, and would make its socket's folder again.
    await killAll(processesUsing(this.home));
  }
}

export function panesByWindow({ windows }): object {
  const pids = (tabs) => tabs.flatMap(({ panes }) => panes.map(({ pid }) => pid));
  return Object.fromEntries(windows.map(({ id, tabs }) => [id, pids(tabs)]));
}
