// What the commands that start panes must ask a remote host first.
import { identifyProject } from '../../git/project-identity';
import { isRemote } from '../../shared/is-remote';
import type { Pane, PaneSpec } from '../../model/state';
import { errorBody } from '../../shared/errors';
import { preflight, remoteFolder } from '../../remote';
import { INTERACTIVE_ERROR_CODES } from '../../remote/failures';
import type { AppContext } from '../app-context';

/** Refuses a host or folder that is unreachable, and makes the folder's address canonical. */
export async function checkedOnHost(context: AppContext, spec: PaneSpec): Promise<PaneSpec> {
  if (!isRemote(spec.cwd)) return spec;
  const neighbour = Object.values(context.store.state.panes).find(({ cwd }) => cwd === spec.cwd);
  if (neighbour?.status === 'running') return { ...spec, project: neighbour.project };
  try {
    const { root } = await preflight(spec.cwd, context);
    return { ...spec, cwd: root, project: identifyProject(root).root };
  } catch (error) {
    // ssh can show its prompts in the pane.
    if (INTERACTIVE_ERROR_CODES.includes(errorBody(error).code)) return spec;
    throw error;
  }
}

/** Starts in the folder that a remote pane has moved to, as part of the same project. */
export async function besideRemote(context: AppContext, spec: PaneSpec, pane: Pane): Promise<PaneSpec> {
  return { ...spec, cwd: await remoteFolder(pane, context), project: pane.project };
}
