/** One thing that the model does in answer to a request. */
export type ModelAction =
  | { say: string }
  /** With `escalate`, an agent that has a sandbox asks to leave it. */
  | { run: string; escalate?: boolean }
  | { write: string; content: string }
  | { tool: string; input: object }
  /** A question for the user, through the agent's own tool. */
  | { ask: string };

export interface Message {
  from: 'user' | 'tool';
  text: string;
}

/** One vendor's wire format. */
export interface ModelApi {
  serves(path: string): boolean;
  /** What the user and the tools have fromUser, oldest first. */
  messages(body: any): Message[];
  /** A request for a title or the like, which is not part of the conversation. */
  isSideRequest(body: any): boolean;
  answer(action: ModelAction, request: { path: string; id: string }): { type: string; text: string };
}

export const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** Server-sent events. One that has a `type` is named by it. */
export function eventStream(events: (string | { type?: string; [field: string]: unknown })[]) {
  const frames = events.map((event) =>
    typeof event !== 'string' && event.type
      ? `event: ${event.type}\ndata: ${asText(event)}`
      : `data: ${asText(event)}`,
  );
  return { type: 'text/event-stream', text: `${frames.join('\n\n')}\n\n` };
}

export const questionOf = (question: string) => ({
  question,
  header: 'Choice',
  options: ['Yes', 'No'].map((label) => ({ label, description: label })),
});
