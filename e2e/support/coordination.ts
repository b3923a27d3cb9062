import { resolvePaths } from '../../src-main/shared/paths';
import { clientOf } from '../../test/coordination/http-client';
import { type App, until } from './index';

/** Opens a shell for a task, and waits until it has an identity. */
export async function openAgent(app: App, task: string, cwd: string) {
  const { tab, pane } = await app.run('tab.new', { task, cwd });
  const identity = await until('an identity', () => app.run('identity.lookup', { window: pane, scope: cwd }));
  return { tab, pane, id: identity.agent_id as string, name: identity.display_name as string };
}

export const overHttp = (app: App) => clientOf({ socketPath: resolvePaths(app.env).socket('http') });
