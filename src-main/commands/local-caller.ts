// Who a process outside the app is. It asks the keeper, so it works with the app closed.
import { hasIdentity } from '../coordination/identity/caller';
import { paneVariables } from '../coordination/identity/panes';
import { requestOnce } from '../keeper/client/request';
import type { RecoveryInfo } from '../model/recovery-info';
import type { TaskId } from '../model/state';
import { callingPane, type Credentials } from '../permissions/calling-pane';
import { PaneTokens } from '../permissions/pane-tokens';
import type { Paths } from '../shared/paths';
import type { ClientContext, Context } from './define';

/** If the keeper hangs, the token alone decides. */
const KEEPER_TIMEOUT_MS = 1000;

export async function localPaneOf(
  paths: Paths,
  credentials: Credentials,
): Promise<{ pane: string | null; memo?: string }> {
  const panes =
    (await requestOnce(paths, 'list', {}, AbortSignal.timeout(KEEPER_TIMEOUT_MS)).catch(() => [])) ?? [];
  const pane = await callingPane(credentials, panes, () => new PaneTokens(paths));
  return { pane, memo: panes.find(({ id }) => id === pane)?.memo };
}

export async function identifyLocalCaller(client: ClientContext): Promise<Context & { task?: TaskId }> {
  const { paths, caller } = client;
  const { pane, memo } = await localPaneOf(paths, { pid: process.pid, token: caller.env.MULLION_TOKEN });
  if (pane === null || !memo) return { ...client, pane };

  // Release 0.1.0 recorded no task id, so only the pane's own grants count.
  const { name, project: projectRoot, taskId: task = pane } = JSON.parse(memo) as RecoveryInfo;
  // A program that has lost its environment is still the pane's agent.
  const identity = hasIdentity(caller.env)
    ? {}
    : paneVariables({ pane, name, projectRoot, httpSocket: paths.socket('http') });
  return { ...client, pane, task, caller: { ...caller, env: { ...identity, ...caller.env } } };
}
