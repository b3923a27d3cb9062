// Pushing a task's branch, and opening its pull request.
import which from 'which';
import type { Base } from '../git/base';
import type { Repository } from '../git/repository';
import { execute } from '../remote/execute';
import type { Environment } from '../shared/environment';
import { MullionError } from '../shared/errors';
import { isRemote } from '../shared/is-remote';

/** There is no terminal to answer on. */
const NO_PROMPTS = { GIT_TERMINAL_PROMPT: '0', GH_PROMPT_DISABLED: '1' };

/** Where git would push a branch, or else `origin`, or else the only remote. */
export async function pushRemoteOf(repository: Repository, branch: string): Promise<string | null> {
  const format = '--format=%(push:remotename)';
  const configured = await repository.line(['for-each-ref', format, `refs/heads/${branch}`]);
  const remotes = (await repository.line(['remote'])).split('\n').filter(Boolean);
  const candidates = [configured, 'origin', ...(remotes.length === 1 ? remotes : [])];
  return candidates.find((name) => remotes.includes(name)) ?? null;
}

/** Never by force. Returns the remote's name. */
export async function push(repository: Repository, branch: string): Promise<string> {
  const remote = await pushRemoteOf(repository, branch);
  if (!remote) throw new MullionError('no-remote', `${repository.folder} has no remote "origin" to push to.`);
  const ref = `refs/heads/${branch}`;
  await repository.output(['push', '--quiet', '--set-upstream', '--', remote, `${ref}:${ref}`], {
    variables: NO_PROMPTS,
  });
  return remote;
}

/** GitHub's command line, on the machine that the folder is on. */
export async function findGh(folder: string, searchPath: string): Promise<string | null> {
  if (!isRemote(folder)) return which('gh', { path: searchPath, nothrow: true });
  const { stdout } = await execute(folder, ['sh', '-c', 'command -v gh']);
  return stdout.toString().trim() || null;
}

/** Returns the address of the branch's open pull request, which it makes if there is none. */
export async function openPullRequest(
  gh: string,
  folder: string,
  { branch, base, title }: { branch: string; base: Base; title: string },
  options: { environment: Environment; signal: AbortSignal },
): Promise<string> {
  const run = async (...args: string[]): Promise<string> => {
    const { code, stdout, stderr } = await execute(folder, [gh, 'pr', ...args], {
      ...options,
      variables: NO_PROMPTS,
    });
    if (code === 0) return stdout.toString().trim().split('\n').at(-1) ?? '';
    throw new MullionError(
      'gh-failed',
      `The branch is pushed, but gh failed: ${stderr.trim() || `exit ${code}`}`,
    );
  };
  const into = base.ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');
  return (
    (await run('list', `--head=${branch}`, '--json=url', '--jq=.[].url')) ||
    run('create', `--base=${into}`, `--title=${title}`, '--fill')
  );
}
