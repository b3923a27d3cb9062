// Questions about a repository's working trees, on either kind of machine.
import { existsSync } from 'node:fs';
import { joinAt, onSameHost, pathOnHost } from '../remote/files';
import { isRemote } from '../shared/is-remote';
import { gitFolderOf, identifyProject } from './project-identity';
import { git, runGit } from './run';

/** The git folder of the working tree whose top is `checkout`, if git can find it. */
export async function gitFolderAt(checkout: string): Promise<string | undefined> {
  if (!isRemote(checkout)) {
    const folder = gitFolderOf(checkout);
    return folder && existsSync(folder) ? folder : undefined;
  }
  const args = ['rev-parse', '--resolve-git-dir', pathOnHost(joinAt(checkout, '.git'))];
  const { code, stdout } = await runGit(onSameHost(checkout, '/'), args);
  return code === 0 ? onSameHost(checkout, stdout.toString().trimEnd()) : undefined;
}

/** Whether a project's root is a repository. A remote root is any folder, and only the top of a repository counts. */
export async function isRepositoryAt(root: string): Promise<boolean> {
  if (!isRemote(root)) return identifyProject(root).isRepository;
  const { code, stdout } = await runGit(root, ['rev-parse', '--show-prefix']);
  return code === 0 && stdout.toString().trim() === '';
}

/** The working tree that stands for the project: its root or, in a bare repository, the one on the default branch. */
export async function ownCheckoutOf(root: string): Promise<string | null> {
  if ((await git(root, ['rev-parse', '--is-bare-repository'])).trim() === 'false') return root;
  const head = (await runGit(root, ['symbolic-ref', '--quiet', 'HEAD'])).stdout.toString().trim();
  const path = head && (await git(root, ['for-each-ref', '--format=%(worktreepath)', head])).trimEnd();
  const checkout = path && onSameHost(root, path);
  // Some versions of git give the bare repository itself.
  return checkout && checkout !== root && (await gitFolderAt(checkout)) ? checkout : null;
}
