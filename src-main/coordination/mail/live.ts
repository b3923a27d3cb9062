import { findAgent, nameOf } from '../identity/agents';
import type { Project } from '../scopes';
import { readSettings } from '../stored-settings';
import { retryWhileBusy, type CoordinationStore } from '../store';
import { listWindows } from '../identity/windows';
import { allows } from './contacts';
import { clearPoke, type Message } from './messages';

/** `deferred` and `failed` messages are still in the inbox. */
export type Delivery = 'async' | 'deferred' | 'injected' | 'failed';

export interface LiveRoute {
  /** Types one line into a pane and presses Enter. Absent when the sender may not drive the desktop. */
  type?: (pane: string, text: string) => Promise<unknown>;
  /** Only this one of the recipient's windows. */
  windowKey?: string;
  fromOperator?: boolean;
}

const MAX_TYPED_CHARACTERS = 2000;

export function isOccupied(store: CoordinationStore, project: Project, agent: string): boolean {
  return ['thinking', 'tool-use'].includes(findAgent(store, project.id, agent)?.focusState ?? '');
}

/** Types a message into each recipient's pane, where the operator and the recipient both allow it. */
export async function deliverLive(
  store: CoordinationStore,
  project: Project,
  message: Message,
  route: LiveRoute,
): Promise<Map<string, Delivery>> {
  const outcomes = new Map<string, Delivery>();
  for (const recipient of message.to) {
    const pane = await retryWhileBusy(() => paneToTypeIn(store, project, message, recipient, route));
    let outcome: Delivery = 'deferred';
    if (pane && route.type) {
      outcome = await route.type(pane, asOneLine(nameOf(store, project.id, message.from), message.body)).then(
        () => 'injected' as const,
        () => 'failed' as const,
      );
    }
    if (outcome === 'injected') store.writeUnlessBusy(() => clearPoke(store, message, recipient));
    outcomes.set(recipient, outcome);
  }
  return outcomes;
}

function paneToTypeIn(
  store: CoordinationStore,
  project: Project,
  message: Message,
  recipient: string,
  route: LiveRoute,
): string | undefined {
  const to = findAgent(store, project.id, recipient);
  if (!to || !readSettings(store).liveDelivery || isOccupied(store, project, recipient)) return undefined;
  if (!route.fromOperator && !allows(store, project, to.livePolicy, { ...message, to })) return undefined;
  return listWindows(store, project).find(
    ({ agentId, isPane, windowKey }) =>
      isPane && agentId === recipient && windowKey === (route.windowKey || windowKey),
  )?.windowKey;
}

/**
 * The pane may have dropped to a shell, where typed text would run. So it starts with a plain word that is no
 * command, and has no key presses and nothing that a shell would substitute, redirect or end a command at.
 */
function asOneLine(sender: string, body: string): string {
  const inert = `${sender}: ${body.slice(0, MAX_TYPED_CHARACTERS)}`
    .replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')
    .replace(/[$`;&|<>()!%{}]/g, toFullWidth);
  return `Mail-from ${inert}`;
}

function toFullWidth(character: string): string {
  return String.fromCharCode(character.charCodeAt(0) + 0xfee0);
}
