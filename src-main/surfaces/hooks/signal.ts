import type { Environment, HookEvent } from '../../agents/adapter';
import { resolvePaths } from '../../shared/paths';
import { SESSION_ID, type AgentSignal } from '../../shared/program-status';

/** More than the keeper keeps, and far less than it would refuse. */
const MAX_MESSAGE_LENGTH = 2000;

function signalOf(event: HookEvent, session: string | undefined): AgentSignal | null {
  switch (event.kind) {
    case 'start':
      // A new session cannot be resumed until it has had a prompt.
      return { status: { state: 'idle' }, session: event.resumed ? session : undefined };
    case 'prompt':
      return { status: { state: 'working', message: event.text }, session };
    case 'edit':
      return null;
    case 'status':
    case 'stop':
      return { status: event.status, session };
  }
}

/** Tells the keeper what the agent in this pane is doing, so that it is known with the app closed too. */
export async function signalKeeper(env: Environment, event: HookEvent, session: string): Promise<void> {
  const signal = signalOf(event, SESSION_ID.test(session) ? session : undefined);
  if (!signal || !env.MULLION_PANE) return;
  const status = { ...signal.status, message: signal.status.message?.slice(0, MAX_MESSAGE_LENGTH) };
  // Not loaded before an edit, which an agent waits for most often.
  const { requestOnce } = await import('../../keeper/client/request');
  // The pane may be another instance's, or its keeper older than this request. The agent goes on either way.
  await requestOnce(resolvePaths(), 'signal', { pane: env.MULLION_PANE, ...signal, status }).catch(
    () => undefined,
  );
}
