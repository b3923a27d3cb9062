import type { Execution } from '../remote/execute';
import { git, runGit, type GitOptions } from './run';

/** Runs git in one folder, with the same options each time. */
export class Repository {
  constructor(
    readonly folder: string,
    private readonly options: GitOptions = {},
  ) {}

  with(options: GitOptions): Repository {
    return new Repository(this.folder, this.merged(options));
  }

  /** Resolves whatever the exit code is. */
  run(args: string[], options: GitOptions = {}): Promise<Execution> {
    return runGit(this.folder, args, this.merged(options));
  }

  output(args: string[], options: GitOptions = {}): Promise<string> {
    return git(this.folder, args, this.merged(options));
  }

  async line(args: string[], options?: GitOptions): Promise<string> {
    return (await this.output(args, options)).replace(/\n$/, '');
  }

  /** For a question that git answers with a failure when the answer is "none". */
  async lineOrNull(args: string[]): Promise<string | null> {
    const { code, stdout } = await this.run(args);
    return code === 0 ? stdout.toString().replace(/\n$/, '') : null;
  }

  /** The object that each name stands for, or null, from one process. */
  async resolve(names: string[]): Promise<(string | null)[]> {
    const input = names.map((name) => `${name}\n`).join('');
    const lines = await this.line(['cat-file', '--batch-check=%(objectname)'], { input });
    return lines.split('\n').map((line) => (/^[0-9a-f]+$/.test(line) ? line : null));
  }

  private merged(options: GitOptions): GitOptions {
    return { ...this.options, ...options, variables: { ...this.options.variables, ...options.variables } };
  }
}
