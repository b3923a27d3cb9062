import { git } from './run';

export interface Branch {
  /** As git shortens it, such as `main` or `origin/main`. */
  name: string;
  /** The local branch that work on it would be on. */
  local: string;
  isCurrent: boolean;
  /** A working tree is on it, so no other can be. */
  isCheckedOut: boolean;
}

const MAX_BRANCHES = 500;

/** Local branches and then remote ones, each with the latest commit first. */
export async function branchesOf(checkout: string): Promise<Branch[]> {
  const list = async (prefix: string, strip: number): Promise<Branch[]> => {
    const fields = ['refname:lstrip=2', `refname:lstrip=${strip}`, 'HEAD', 'worktreepath', 'symref'];
    const format = `--format=${fields.map((field) => `%(${field})`).join('%00')}`;
    const args = ['for-each-ref', '--sort=-committerdate', `--count=${MAX_BRANCHES}`, format, prefix];
    return (await git(checkout, args)).split('\n').flatMap((line) => {
      const [name, local = '', head, worktree, target] = line.split('\0');
      return name && !target ? { name, local, isCurrent: head === '*', isCheckedOut: Boolean(worktree) } : [];
    });
  };
  return (await Promise.all([list('refs/heads', 2), list('refs/remotes', 3)])).flat();
}
