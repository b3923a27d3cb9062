import { asText, eventStream, type Dialect, type Message, type Move } from './dialect';

function callOf(move: Exclude<Move, { say: string }>): [name: string, input: unknown] {
  if ('run' in move) {
    const escalation = { sandbox_permissions: 'require_escalated', justification: 'May I run this?' };
    return ['exec_command', { cmd: move.run, ...(move.escalate && escalation) }];
  }
  if ('write' in move) {
    return ['apply_patch', `*** Begin Patch\n*** Add File: ${move.write}\n+${move.content}\n*** End Patch\n`];
  }
  if ('ask' in move) throw new Error('Codex has no tool for questions in its default mode.');
  return [`mcp__mullion__${move.tool}`, move.input];
}

function itemOf(move: Move, id: string): object {
  if ('say' in move) {
    return { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: move.say }] };
  }
  // Codex's default model reaches its tools through JavaScript.
  const [name, input] = callOf(move);
  const code = `text(await tools.${name}(${JSON.stringify(input)}))`;
  return { type: 'custom_tool_call', name: 'exec', call_id: id, input: code };
}

/** OpenAI's Responses API, as Codex uses it. */
export const responses: Dialect = {
  serves: (path) => path === '/v1/responses',
  isSideRequest: (body) => Boolean(body.text?.format),
  messages: (body) =>
    body.input.flatMap((item): Message[] => {
      if (item.type?.endsWith('_output')) return [{ from: 'tool', text: asText(item.output) }];
      return item.role === 'user' ? item.content.map(({ text = '' }) => ({ from: 'user', text })) : [];
    }),
  answer: (move, { id }) =>
    eventStream([
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: itemOf(move, `item_${id}`) },
      {
        type: 'response.completed',
        response: { id, usage: { input_tokens: 10, output_tokens: 10, total_tokens: 20 } },
      },
    ]),
};
