import { gitFolderAt } from '../../git/checkouts';
import { entriesOf, git, type GitOptions } from '../../git/run';
import { emptySubmodulesOf } from '../../git/submodules';
import { joinAt, pathOnHost } from '../../remote/files';
import { errorBody } from '../../shared/errors';

/**
 * Checks out every submodule, at any depth. `source` is the project's own checkout, whose copies are cloned where
 * it has them: that needs no network or password, and finds commits that were never pushed. Returns notes on failures.
 */
export async function fillSubmodules(
  checkout: string,
  source: string | null,
  options: GitOptions,
  prefix = '',
): Promise<string[]> {
  const notes: string[] = [];
  for (const path of await emptySubmodulesOf(checkout)) {
    const twin = source && (await gitFolderAt(joinAt(source, path))) ? joinAt(source, path) : null;
    try {
      await fill(checkout, path, twin, options);
      notes.push(...(await fillSubmodules(joinAt(checkout, path), twin, options, `${prefix}${path}/`)));
    } catch (error) {
      const { code, message } = errorBody(error);
      if (code === 'cancelled') throw error;
      const reason = /fatal: (.*)/.exec(message)?.[1] ?? message;
      notes.push(
        `The submodule ${prefix}${path} is not checked out: ${reason}. To try again, run in the worktree: git submodule update --init --recursive`,
      );
    }
  }
  return notes;
}

async function fill(checkout: string, path: string, twin: string | null, options: GitOptions): Promise<void> {
  const submodule = (verb: string[], config: Record<string, string> = {}): Promise<string> => {
    // Not `-c`, which cannot take a key with an equals sign.
    const entries = Object.entries(config).flatMap(([key, value], index): [string, string][] => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
      ['GIT_CONFIG_COUNT', `${index + 1}`],
    ]);
    const variables = { GIT_TERMINAL_PROMPT: '0', ...Object.fromEntries(entries) };
    return git(checkout, ['submodule', ...verb, '--', `:(literal)${path}`], { ...options, variables });
  };
  await submodule(['init']);
  if (twin) {
    const key = await urlKeyOf(checkout, path);
    const url = (await git(checkout, ['config', '--get', key])).trimEnd();
    const redirect = { [key]: pathOnHost(twin), 'protocol.file.allow': 'always' };
    // The project's copy may lack the commit that this branch pins, which the second update then fetches.
    await submodule(['update', '--no-recommend-shallow'], redirect).catch(() => undefined);
    const own = joinAt(checkout, path);
    if (await gitFolderAt(own)) {
      // The clone took the copy's own branches for the remote's, and so would count them as pushed.
      const remoteBranches = '+refs/remotes/origin/*:refs/remotes/origin/*';
      await git(own, ['config', 'remote.origin.url', url]);
      await git(
        own,
        ['fetch', '--prune', '--no-recurse-submodules', pathOnHost(twin), remoteBranches],
        options,
      );
    }
  }
  await submodule(['update']);
}

async function urlKeyOf(checkout: string, path: string): Promise<string> {
  const args = ['config', '-z', '--file', '.gitmodules', '--get-regexp', String.raw`^submodule\..*\.path$`];
  const entry = entriesOf(await git(checkout, args)).find((each) => each.endsWith(`.path\n${path}`)) ?? '';
  return entry.replace(/\.path\n.*$/s, '.url');
}
