import { z } from 'zod';
import { findAgent } from '../../coordination/identity/agents';
import { expireWindow, listWindows, upsertWindow } from '../../coordination/identity/windows';
import { wireWindow } from '../../coordination/wire';
import { MullionError } from '../../shared/errors';
import { Filled, Text, optional, route, type Api, type Call } from './call';
import { sameSecret } from './keys';

const TmuxTarget = z
  .string()
  .max(256)
  .regex(/^([\w.-]+(:[\w.-]+)?)?$/, 'must be name[:window][.pane]');

export function addWindowRoutes(api: Api): void {
  api.post('/api/windows', route(upsert));
  api.get('/api/windows', route(list));
  api.delete('/api/windows/:key', route(expire));
}

function upsert(call: Call): object {
  const body = call.body({
    project: Text,
    window_uuid: Filled,
    agent_id: Filled,
    display_name: Text,
    tmux_target: optional(TmuxTarget),
    registration_token: Text,
  });
  return call.writeIn(body.project, body.agent_id, (project) => {
    const token = findAgent(call.store, project.id, body.agent_id)?.token;
    const allowed = body.registration_token
      ? token && sameSecret(token, body.registration_token)
      : call.access.local;
    if (!allowed) throw new MullionError('forbidden', 'agent_token_mismatch');
    const window = upsertWindow(call.store, project, {
      windowKey: body.window_uuid,
      agentId: body.agent_id,
      displayName: body.display_name,
      tmuxTarget: body.tmux_target,
    });
    return wireWindow(window, body.project || project.name);
  });
}

function list(call: Call): object {
  const named = call.query({ project: Text }).project;
  const project = call.project(named);
  return {
    windows: listWindows(call.store, project).map((window) => wireWindow(window, named ?? project.name)),
  };
}

function expire(call: Call): object {
  expireWindow(call.store, call.project(call.query({ project: Text }).project).id, call.param('key'));
  return { status: 'expired' };
}
