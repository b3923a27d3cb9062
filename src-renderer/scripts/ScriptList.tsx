import type { ReactNode } from 'react';
import type { ProjectScripts } from '../../src-main/projects/scripts';
import { showInvisible } from '../../src-main/shared/show-invisible';
import './scripts.css';

const WHEN: Record<keyof ProjectScripts['scripts'], string> = {
  setup: 'in each new worktree',
  run: 'when you press Run',
  check: 'before a merge',
  teardown: 'before a removal',
};

/** Every command in full, since the operator must see all that would run. */
export function ScriptList({ scripts, unapproved }: ProjectScripts): ReactNode {
  const isPartlyApproved = unapproved.length < Object.keys(scripts).length;
  return (
    <dl className="script-list" aria-label="Commands" tabIndex={0}>
      {Object.entries(scripts).map(([name, commands]) => (
        <div key={name}>
          <dt>
            {name}
            {isPartlyApproved && unapproved.some((each) => each === name) && <mark>changed</mark>}
            <small>{WHEN[name as keyof typeof WHEN]}</small>
          </dt>
          <dd>
            {commands.map((command, index) => (
              <code key={index}>{showInvisible(command)}</code>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}
