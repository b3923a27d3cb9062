import { MullionError } from '../../shared/errors';
import { NotOwnerError, type Actor } from '../actor';
import { OPERATOR, resolveAgentId } from '../identity/agents';
import type { Project } from '../scopes';
import { readSettings } from '../stored-settings';
import { retryWhileBusy, type CoordinationStore } from '../store';
import { deliverLive, isOccupied, type Delivery, type LiveRoute } from './live';
import type { Message } from './messages';
import { sendMessage, unknownRecipients, type Draft } from './send';

export interface Outgoing {
  project: Project;
  actor: Actor;
  draft: Omit<Draft, 'kind' | 'fromOperator'>;
  /** Also type it into the recipients' panes. With `or-fail`, nothing is sent while one of them is working. */
  live?: boolean | 'or-fail';
}

export interface Receipt {
  message: Message;
  /** By recipient. */
  delivery: Record<string, Delivery>;
  denied: string[];
  /** Recipients that have not registered. The message waits for them. */
  unknown: string[];
}

/** Sends mail for the command line, MCP and HTTP. `compose` runs in the transaction that stores the message. */
export async function sendMail(
  store: CoordinationStore,
  compose: () => Outgoing,
  route: Omit<LiveRoute, 'fromOperator'> = {},
): Promise<Receipt> {
  const { project, live, fromOperator, message, denied, repeated, unknown } = await retryWhileBusy(() =>
    store.write(() => {
      const { project, actor, draft, live } = compose();
      if (draft.from === OPERATOR && actor.role === 'pane')
        throw new NotOwnerError('A pane writes under its own name. The operator uses the Reservations view.');
      const isBusy = (to: string): boolean => isOccupied(store, project, resolveAgentId(store, project, to));
      if (live === 'or-fail' && readSettings(store).liveDelivery && draft.to.some(isBusy))
        throw new MullionError('recipient-busy', 'recipient_busy');
      const fromOperator = draft.from === OPERATOR && actor.role === 'operator';
      const sent = sendMessage(store, project, { ...draft, kind: live ? 'live' : 'direct', fromOperator });
      return { ...sent, project, live, fromOperator, unknown: unknownRecipients(store, sent.message) };
    }),
  );
  const typed =
    live && !repeated ? await deliverLive(store, project, message, { ...route, fromOperator }) : undefined;
  const delivery = Object.fromEntries(message.to.map((to) => [to, typed?.get(to) ?? 'async']));
  return { message, delivery, denied, unknown };
}
