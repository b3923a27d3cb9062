import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheRoot } from '../../src-main/shared/paths';
import { outputOf } from '../../src-main/runtime/programs';
import { logProgress } from '../../src-main/runtime/progress';

// better-sqlite3 needs 22.14 or later.
const NODE = 'nodejs=22';
const TIMEOUT_MS = 15 * 60_000;

/** A Windows 10 of our own in the cache, with conda-forge's Windows build of Node. */
export class Wine {
  private readonly folder = join(cacheRoot(), 'wine');
  private readonly nodeExe = join(this.folder, 'node', 'node.exe');
  private readonly env: NodeJS.ProcessEnv;

  constructor(display: Record<string, string>) {
    this.env = {
      ...display,
      PATH: process.env.PATH,
      HOME: this.folder,
      LANG: 'C.UTF-8',
      WINEPREFIX: join(this.folder, 'prefix'),
      WINEDEBUG: '-all',
      // Or Wine would offer to download .NET and a browser, and would write menu entries.
      WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
    };
  }

  version(): string {
    return outputOf('wine', ['--version'], { env: this.env }).trim();
  }

  async prepare(): Promise<void> {
    const stamp = join(this.folder, 'ready');
    if (existsSync(stamp)) return;
    mkdirSync(this.folder, { recursive: true });
    logProgress('Downloading Node for Windows from conda-forge');
    const target = ['--prefix', join(this.folder, 'node'), '--platform', 'win-64'];
    outputOf('micromamba', ['create', '--yes', ...target, '--no-deps', '-c', 'conda-forge', NODE], {
      env: { ...process.env, MAMBA_REGISTER_ENVS: 'false' },
    });
    logProgress('Setting Wine up');
    if ((await this.run(this.folder, 'winecfg', '-v', 'win10')) !== 0) throw new Error('Wine did not start.');
    writeFileSync(stamp, '');
  }

  node(cwd: string, ...args: string[]): Promise<number> {
    return this.run(cwd, this.nodeExe, ...args);
  }

  /** Ends the programs of this prefix, and no others. */
  stop(): void {
    for (const flag of ['--kill', '--wait']) spawnSync('wineserver', [flag], { env: this.env });
  }

  /** Under Wine, Node cannot write to a Linux pipe or terminal, so its output comes by way of a file. */
  private async run(cwd: string, ...words: string[]): Promise<number> {
    const file = join(this.folder, 'output.log');
    const log = openSync(file, 'w');
    const child = spawn('wine', words, {
      cwd,
      env: this.env,
      stdio: ['ignore', log, log],
      timeout: TIMEOUT_MS,
    });
    closeSync(log);
    let shown = 0;
    const show = () => {
      const fresh = readFileSync(file).subarray(shown);
      shown += fresh.length;
      process.stdout.write(fresh);
    };
    const timer = setInterval(show, 500);
    const [code] = await once(child, 'exit').finally(() => clearInterval(timer));
    show();
    return code ?? 1;
  }
}
