import { useEffect, useState, type ReactNode } from 'react';
import type { LauncherProject } from '../../src-main/commands/projects/launcher-data';
import type { Branch } from '../../src-main/git/branches';
import { run } from '../host/commands';
import { useDraft, type BranchFlags } from './draft';

const option = (flags: BranchFlags, text: string): ReactNode => (
  <option key={text} value={JSON.stringify(flags)}>
    {text}
  </option>
);

/** Chooses the branch that a task's new branch starts from, or an existing one to work on. */
export function BranchChoice({ project: { root, branch, kept } }: { project: LauncherProject }): ReactNode {
  const chosen = useDraft((draft) => draft.branch);
  const [branches, setBranches] = useState<Branch[]>([]);
  const [visits, setVisits] = useState(0);
  useEffect(() => {
    // Without the list a task can still start from the current branch, and git's failure is reported then.
    run('project.branches', { project: root }).then(setBranches, () => undefined);
  }, [root, branch, kept.length, visits]);

  const current = branches.find(({ isCurrent }) => isCurrent)?.name ?? branch ?? 'HEAD';
  // A remote's branch is offered only if there is no local one of its name.
  const free = branches.filter(
    (each) => !each.isCheckedOut && branches.find(({ local }) => local === each.local) === each,
  );
  return (
    <select
      className="input launcher-branch"
      aria-label="Branch"
      value={JSON.stringify(chosen)}
      onPointerEnter={() => setVisits(visits + 1)}
      onFocus={() => setVisits(visits + 1)}
      onChange={({ target }) => useDraft.setState({ branch: JSON.parse(target.value) as BranchFlags })}
    >
      <optgroup label="A new branch">
        {option({}, `From ${current}`)}
        {branches.map(({ name, isCurrent }) => !isCurrent && option({ base: name }, `From ${name}`))}
      </optgroup>
      {free.length > 0 && (
        <optgroup label="An existing branch">
          {free.map(({ name, local }) => option({ branch: local, reuse: true }, `On ${name}`))}
        </optgroup>
      )}
    </select>
  );
}
