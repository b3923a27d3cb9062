import { hasUserManager, isInLoginSession, isLingering, ownScope, unitOf } from '../../shared/scopes';
import type { Check } from './doctor-agents';

/** Says where the kernel has the keeper and the running panes, whatever was asked for. */
export function checkScopes(keeper: number, panes: number[]): Check[] {
  if (process.platform !== 'linux') return [];
  const check = (status: Check['status'], detail: string): Check[] => [{ name: 'scopes', status, detail }];
  const keeperScope = ownScope('keeper', keeper);
  const scoped = panes.filter((pid) => ownScope('pane', pid)).length;
  if (!hasUserManager() && !keeperScope && scoped === 0)
    return check(
      'ok',
      'none, as there is no systemd user manager: panes share the control group of the keeper',
    );

  const isKeeperPlaced = keeperScope !== undefined || isInLoginSession(keeper);
  const isComplete = isKeeperPlaced && scoped === panes.length;
  const sentences = [
    `systemd: the keeper is in ${unitOf(keeper) ?? 'no unit'}, and ${scoped} of ${panes.length} running panes have a scope of their own.`,
    scoped < panes.length && 'An out-of-memory kill may end the others together.',
    !isKeeperPlaced && 'A logout may end the keeper.',
    !isComplete && 'The keeper is older than the app, or keeper.log says why the manager gave no scope.',
    keeperScope && !isLingering() && 'To keep them past your last logout: loginctl enable-linger',
  ];
  return check(isComplete ? 'ok' : 'limited', sentences.filter(Boolean).join(' '));
}
